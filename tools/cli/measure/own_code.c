#include "cli/measure/own_code.h"

#include "asm/annotate.h"
#include "cli/course.h"
#include "cli/model/compile.h"
#include "common/files.h"
#include "common/process.h"
#include "common/table.h"
#include "common/temporary.h"
#include "harness/lab.h"

static const char example[] =
    "    #include <stdint.h>\n"
    "    #include <stdlib.h>\n"
    "    static int *a;\n"
    "    void lab_setup(size_t n) { a = calloc(n, sizeof *a); }\n"
    "    uint64_t measure_sum(size_t n) { uint64_t s = 0; while (n--) s += a[n]; return s; }\n";

char *name_in_c(const char *symbol) {
#ifdef __APPLE__
    symbol += *symbol == '_';
#endif
    return copy_span(symbol, strcspn(symbol, "@"));
}

static const struct function *find_in_file(const struct own_file *file, const char *name) {
    for (size_t i = 0; i < file->functions.count; i++)
        if (strstr(file->functions.items[i].label, name) &&
            same(name_in_c(file->functions.items[i].label), name))
            return &file->functions.items[i];
    return NULL;
}

struct own_function own_code_find(const struct own_code *code, const char *name,
                                  const struct own_file *near) {
    struct own_function found = {0};
    for (const struct own_file *file = code->files; file < code->files + code->count; file++) {
        const struct function *const function = find_in_file(file, name);
        if (function && (!found.file || file == near))
            found = (struct own_function){file, function->range};
    }
    return found;
}

// A function that the harness calls: a measure_NAME, lab_setup or lab_reset.
struct entry {
    const char *name;
    size_t offset; // Of its first mention in the source.
};

static int compare_entries(const void *left, const void *right) {
    const struct entry *const a = left, *const b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

// Where `name` first stands before a bracket; the end when a macro makes it.
static size_t first_mention(const char *source, const char *name) {
    const char *at = source;
    while ((at = strstr(at, name)) && *skip_spaces(at + strlen(name)) != '(')
        at++;
    return at ? (size_t)(at - source) : strlen(source);
}

static void add_entry(struct own_code *code, const struct own_file *file, const char *name) {
    const struct own_file *const first = own_code_find(code, name, NULL).file;
    const char *const variant = name + strlen(MEASURED_PREFIX);
    if (first && first != file)
        fail(STATUS_FAILED, "both %s and %s define %s; rename or remove one", first->path,
             file->path, name);
    if (!starts_with(name, MEASURED_PREFIX))
        *(same(name, "lab_setup") ? &code->has_setup : &code->has_reset) = true;
    else if (!*variant || strlen(variant) >= NAME_LIMIT)
        fail(STATUS_FAILED, "%s has %s; give it 1 to %d characters after " MEASURED_PREFIX,
             file->path, name, NAME_LIMIT - 1);
    else
        strings_add(&code->variants, variant);
}

// A compiler may emit functions in any order, and the first is the baseline, so they are put back
// in the order of the source.
static void add_entries(struct own_code *code, const struct own_file *file) {
    const char *const source = read_text(file->path, NULL);
    struct entry *const entries = NEW(struct entry, file->listing.count);
    size_t count = 0;
    for (size_t i = 0; i < file->listing.count; i++) {
        const struct statement *const statement = &file->listing.items[i];
        const char *const name =
            same(statement->name, ".globl") ? name_in_c(statement->operands) : "";
        if ((starts_with(name, MEASURED_PREFIX) || is_one_of(name, "lab_setup lab_reset")) &&
            find_in_file(file, name))
            entries[count++] = (struct entry){name, first_mention(source ? source : "", name)};
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        add_entry(code, file, entries[i].name);
}

static void compile_file(struct own_code *code, const char *path) {
    // Alignment keeps a function's speed from depending on the length of the code before it. A
    // program's own main gets another name, since the harness has one.
    struct strings flags = split_words("-falign-functions=64");
    strings_keep(&flags, format_string("-Dmain=own_main%zu", code->count));
    add_arguments(&flags, &code->flags);
    struct own_file *const file = &code->files[code->count++];
    file->path = path;
    file->assembly = compile_to_assembly(&code->compiler, path, &flags);
    file->listing = listing_parse(file->assembly);
    attach_sources(&file->listing);
    file->functions = find_functions(&file->listing);
    add_entries(code, file);
}

static char *scratch_path(const struct own_code *code, const char *name) {
    return format_string("%s/%s", code->scratch, name);
}

// Returns the file's path.
static char *write_scratch_file(const struct own_code *code, const char *name, const char *text) {
    char *const path = scratch_path(code, name);
    FILE *const file = fopen(path, "w");
    if (!file || fputs(text, file) == EOF || fclose(file) != 0)
        fail(STATUS_FAILED, "cannot write %s: %s; make room there", path, strerror(errno));
    return path;
}

// The compiler and `words`, to be followed by more.
static struct strings compiler_with(const struct own_code *code, const char *words) {
    return split_words(format_string("%s %s", strings_join(&code->compiler, " "), words));
}

// Runs `COMPILER WORDS PATH FILE FLAGS` on one of the user's files.
static struct finished compile_alone(const struct own_code *code, const char *words,
                                     const char *path, const struct own_file *file) {
    struct strings command = compiler_with(code, words);
    strings_add(&command, path);
    strings_add(&command, file->path);
    add_compile_flags(&command, &code->flags);
    return run_program(command_of(&command), "");
}

// Assembly does not show a function's type. So the compiler is told what the harness will assume,
// and objects if the user's function differs. It needs no header for these two names.
static void check_types(const struct own_code *code) {
    struct text declared = {0};
    text_printf(&declared, "void lab_setup(__SIZE_TYPE__), lab_reset(__SIZE_TYPE__);\n");
    for (size_t i = 0; i < code->variants.count; i++)
        text_printf(&declared, "__UINT64_TYPE__ " MEASURED_PREFIX "%s(__SIZE_TYPE__);\n",
                    code->variants.items[i]);
    const char *const header = write_scratch_file(code, "declared.h", declared.chars);
    for (size_t i = 0; i < code->count; i++) {
        const struct finished run =
            compile_alone(code, "-O2 -w -fsyntax-only -include", header, &code->files[i]);
        const char *const name = after(run.err, "conflicting types for '");
        if (name)
            print_paragraph(
                stderr, "warning: ",
                "%s: %.*s is called as `%s(size_t n)`, and has another type. It may get "
                "a wrong n, or its result may be misread.",
                code->files[i].path, (int)symbol_length(name), name,
                starts_with(name, MEASURED_PREFIX) ? "uint64_t f" : "void f");
    }
}

// The assembly of a `struct lab` whose variants are the user's functions.
static char *compile_descriptor(const struct own_code *code) {
    struct text source = {0};
    text_printf(&source, "#define OWN_TITLE \"");
    for (size_t i = 0; i < code->count; i++) {
        text_printf(&source, "%s", i ? ", " : "");
        for (const char *c = base_name(code->files[i].path); *c; c++)
            text_printf(&source, "\\%03o", iscntrl((unsigned char)*c) ? ' ' : (unsigned char)*c);
    }
    text_printf(&source, "\"\n#define OWN_FUNCTIONS(EACH)");
    for (size_t i = 0; i < code->variants.count; i++)
        text_printf(&source, " EACH(%s)", code->variants.items[i]);
    text_printf(&source, "\n%s%s#include \"harness/kit/own_code.h\"\n",
                code->has_setup ? "#define OWN_SETUP\n" : "",
                code->has_reset ? "#define OWN_RESET\n" : "");
    const char *const path = write_scratch_file(code, "descriptor.c", source.chars);
    struct strings flags = split_words("-std=c11"); // Without GNU's macros, such as `linux`.
    strings_keep(&flags, format_string("-I%s/tools", course_root()));
    return compile_to_assembly(&code->compiler, path, &flags);
}

// As for a lab, the marker joins all files into one, in which only the descriptor is public.
static char *write_listing(const struct own_code *code) {
    struct strings parts = {0};
    strings_keep(&parts, compile_descriptor(code));
    for (size_t i = 0; i < code->count; i++)
        strings_add(&parts, code->files[i].assembly);
    return write_scratch_file(code, "listing.s", annotate(&parts, code->compiler.items[0]));
}

// make names the course's files from its root, and the linker runs in the user's folder.
static void add_harness(struct strings *command) {
    const struct finished run =
        run_program((const char *[]){"make", "-s", "-j4", "-C", course_root(), "-f",
                                     "tools/build/measure.mk", NULL},
                    "");
    fputs(run.err, stderr);
    if (!run.succeeded)
        fail(STATUS_FAILED, "the harness does not build; mend the error above");
    const struct strings words = split_lines(run.out);
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        const bool ours = starts_with(word, "tools") || starts_with(word, "bin/.build/");
        strings_add(command, ours ? format_string("%s/%s", course_root(), word) : word);
    }
}

// gcc does not check inline assembly. Compiled alone, a file has its error at its own line.
static _Noreturn void explain_failure(const struct own_code *code, const char *errors) {
    for (size_t i = 0; i < code->count; i++) {
        const struct finished run =
            compile_alone(code, "-O2 -w -c -o", scratch_path(code, "alone.o"), &code->files[i]);
        if (!run.succeeded) {
            fputs(run.err, stderr);
            fail(STATUS_FAILED, "%s does not compile; mend the error above", code->files[i].path);
        }
    }
    fputs(errors, stderr);
    fail(STATUS_FAILED, "the code does not link; name each of its .c files, define each name "
                        "once, and give its libraries after --, as in `-- -lz`");
}

static void link_with_harness(const struct own_code *code) {
    struct strings command = compiler_with(code, "-w -DLAB_NUMBER=\"\" -o");
    strings_add(&command, code->binary);
    strings_add(&command, "-xassembler");
    strings_keep(&command, write_listing(code));
    strings_add(&command, "-xnone");
    add_harness(&command);
    // The user's flags come last, where a library must. The harness's file keeps its -std.
    for (size_t i = 0; i < code->flags.count; i++)
        if (!starts_with(code->flags.items[i], "-std=") && !same(code->flags.items[i], "-ansi"))
            strings_add(&command, code->flags.items[i]);
    strings_add(&command, "-lm");
    const struct finished run = run_program(command_of(&command), "");
    if (!run.succeeded)
        explain_failure(code, run.err);
}

struct own_code own_code_build(const struct strings *paths, const struct strings *flags) {
    const char *const usual = getenv("CFLAGS");
    struct own_code code = {.compiler = own_compiler(),
                            .flags = split_words(usual ? usual : ""),
                            .files = NEW(struct own_file, paths->count)};
    add_arguments(&code.flags, flags);
    for (size_t i = 0; i < paths->count; i++)
        compile_file(&code, paths->items[i]);
    if (code.variants.count == 0) {
        complain("%s has no function named " MEASURED_PREFIX
                 "NAME that is not static; add one, as in:",
                 strings_join(paths, ", "));
        fputs(example, stderr);
        exit(STATUS_FAILED);
    }
    if (code.variants.count > LAB_MAX_VARIANTS)
        fail(STATUS_FAILED,
             "there are %zu " MEASURED_PREFIX " functions, and the limit is %d; make some static",
             code.variants.count, LAB_MAX_VARIANTS);
    // Not in /tmp, which may forbid running programs.
    const char *const parent = format_string("%s/bin/.build", course_root()), *error;
    code.scratch = scratch_folder(parent, &error);
    if (!code.scratch)
        fail(STATUS_FAILED,
             "cannot make a folder in %s: %s; use a copy of the course that you can write to",
             parent, error);
    code.binary = scratch_path(&code, "measure");
    check_types(&code);
    link_with_harness(&code);
    return code;
}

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

static bool build_sanitized(const struct own_code *code, const struct variant_fault *fault,
                            const char *binary) {
    const char *const source =
        format_string("#define FUNCTION " MEASURED_PREFIX "%s\n#define N %zuU\n#define SETUP %d\n"
                      "#define RESET %d\n#define SECONDS %d\n%s",
                      fault->variant, fault->n, code->has_setup, code->has_reset,
                      fault->kind == FAULT_HUNG ? 1 : 10, caller);
    struct strings command = compiler_with(code, "-Dmain=own_main -o");
    strings_add(&command, binary);
    strings_keep(&command, write_scratch_file(code, "caller.c", source));
    for (size_t i = 0; i < code->count; i++)
        strings_add(&command, code->files[i].path);
    const struct strings last = split_words("-w -g -O0 -fsanitize=address -lm -pthread");
    add_arguments(&command, &code->flags);
    add_arguments(&command, &last);
    return run_program(command_of(&command), "").succeeded;
}

// Names the innermost frame that is in one of the user's files. locate_fault sets their format.
static void report_frame(const struct own_code *code, const struct variant_fault *fault,
                         const char *report) {
    const char *const kind = after(report, "ERROR: AddressSanitizer:");
    for (const char *at = kind; kind && (at = after(at, "frame\t"));) {
        char *const frame = copy_span(at, strcspn(at, "\n"));
        const char *const function = strtok(frame, "\t"), *const line = strtok(NULL, "\t"),
                          *const path = strtok(NULL, "\t");
        for (const struct own_file *file = code->files; path && file < code->files + code->count;
             file++) {
            if (!same(base_name(path), base_name(file->path)))
                continue;
            fprintf(stderr, "%s:%s: in %s: ", file->path, line, function);
            if (fault->kind == FAULT_HUNG)
                fprintf(stderr, "it was still running here\n");
            else
                fprintf(stderr, "AddressSanitizer finds %.*s here\n", (int)strcspn(kind, " \n"),
                        kind);
            return;
        }
    }
}

void locate_fault(const struct own_code *code, const struct variant_fault *fault) {
    static const char options[] = "ASAN_OPTIONS=detect_leaks=0:handle_abort=1:handle_sigill=1:"
                                  "stack_trace_format='frame\t%f\t%l\t%s'";
    const char *const binary = scratch_path(code, "sanitized");
    if (fault->kind != FAULT_EXITED && build_sanitized(code, fault, binary))
        report_frame(code, fault,
                     run_program((const char *[]){"env", options, binary, NULL}, "").err);
}
