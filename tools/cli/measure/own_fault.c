#include "cli/measure/own_fault.h"

#include "base/process.h"
#include "cli/measure/workshop.h"

// The alarm turns a hang into an abort, for which the sanitizer prints the stack.
static const char caller[] = "#undef main\n"
                             "#include <signal.h>\n#include <stdlib.h>\n#include <unistd.h>\n"
                             "void lab_setup(size_t), lab_reset(size_t), FUNCTION(size_t);\n"
                             "static void stop(int number) { (void)number; abort(); }\n"
                             "int main(void) {\n"
                             "    signal(SIGALRM, stop);\n"
                             "    alarm(20);\n"
                             "    if (SETUP) lab_setup(N);\n"
                             "    alarm(SECONDS);\n"
                             "    for (int call = 0; call < 3; call++) {\n"
                             "        if (RESET) lab_reset(N);\n"
                             "        FUNCTION(N);\n"
                             "    }\n"
                             "}\n";

static bool build(const struct own_code *code, const struct variant_fault *fault,
                  const char *binary) {
    struct text source = {0};
    text_printf(&source,
                "#define FUNCTION " MEASURED_PREFIX "%s\n#define N %zuU\n#define SETUP %d\n"
                "#define RESET %d\n#define SECONDS %d\n%s",
                fault->variant, fault->n, code->has_setup, code->has_reset,
                fault->kind == FAULT_HUNG ? 1 : 10, caller);
    struct strings command = own_command(code, "-Dmain=own_main -o");
    strings_add(&command, binary);
    strings_keep(&command, workshop_write("caller.c", source.chars));
    for (size_t i = 0; i < code->count; i++)
        strings_add(&command, code->files[i].path);
    struct strings last = split_words("-w -g -O0 -fsanitize=address -lm -pthread");
    add_arguments(&command, &code->flags);
    add_arguments(&command, &last);
    strings_keep(&command, NULL);
    struct finished run = run_program((const char *const *)command.items, "");
    finished_free(&run);
    strings_free(&last);
    strings_free(&command);
    free(source.chars);
    return run.succeeded;
}

// Names the innermost frame that is in one of the user's files. locate_fault sets their format.
static void report_frame(const struct own_code *code, const struct variant_fault *fault,
                         const char *report) {
    const char *const kind = after(report, "ERROR: AddressSanitizer:");
    for (const char *at = kind; kind && (at = after(at, "frame\t"));) {
        char *const frame = copy_span(at, strcspn(at, "\n"));
        const char *const function = strtok(frame, "\t"), *const line = strtok(NULL, "\t"),
                          *const path = strtok(NULL, "\t");
        const struct own_file *file = code->files;
        while (file < code->files + code->count &&
               !(path && same(base_name(path), base_name(file->path))))
            file++;
        const bool found = file < code->files + code->count;
        if (found && fault->kind == FAULT_HUNG)
            fprintf(stderr, "%s:%s: in %s: it was still running here\n", file->path, line,
                    function);
        else if (found)
            fprintf(stderr, "%s:%s: in %s: AddressSanitizer finds %.*s here\n", file->path, line,
                    function, (int)strcspn(kind, " \n"), kind);
        free(frame);
        if (found)
            return;
    }
}

void locate_fault(const struct own_code *code, const struct variant_fault *fault) {
    static const char options[] = "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:"
                                  "stack_trace_format='frame\t%f\t%l\t%s'";
    char *const binary = workshop_path("sanitized");
    if (fault->kind != FAULT_EXITED && build(code, fault, binary)) {
        struct finished run = run_program((const char *[]){"env", options, binary, NULL}, "");
        report_frame(code, fault, run.err);
        finished_free(&run);
    }
    free(binary);
}
