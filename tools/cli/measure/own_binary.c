#include "cli/measure/own_binary.h"

#include "asm/annotate.h"
#include "base/process.h"
#include "base/table.h"
#include "cli/course.h"
#include "cli/measure/workshop.h"

// Runs a command with the user's flags, or only those of them that are not for the linker, and
// frees it.
static struct finished run_compiler(struct strings *command, const struct own_code *code,
                                    bool links) {
    for (size_t i = 0; i < code->flags.count; i++)
        if (links || !is_for_linker(code->flags.items[i]))
            strings_add(command, code->flags.items[i]);
    strings_keep(command, NULL);
    const struct finished run = run_program((const char *const *)command->items, "");
    strings_free(command);
    return run;
}

// Assembly does not show a function's type. So the compiler is told what the harness will assume,
// and objects if the user's function differs. It needs no header for these two names.
static void check_types(const struct own_code *code) {
    struct text declared = {0};
    text_printf(&declared, "void lab_setup(__SIZE_TYPE__), lab_reset(__SIZE_TYPE__);\n");
    for (size_t i = 0; i < code->variants.count; i++)
        text_printf(&declared, "__UINT64_TYPE__ " MEASURED_PREFIX "%s(__SIZE_TYPE__);\n",
                    code->variants.items[i]);
    for (size_t i = 0; i < code->count; i++) {
        struct strings command = own_command(code, "-O2 -w -fsyntax-only -include");
        strings_keep(&command, workshop_write("declared.h", declared.chars));
        strings_add(&command, code->files[i].path);
        struct finished run = run_compiler(&command, code, false);
        const char *const name = after(run.err, "conflicting types for '");
        if (name)
            print_paragraph(
                stderr, "warning: ",
                "%s: %.*s is called as `%s(size_t n)`, and has another type. It may get "
                "a wrong n, or its result may be misread.",
                code->files[i].path, (int)symbol_length(name), name,
                starts_with(name, MEASURED_PREFIX) ? "uint64_t f" : "void f");
        finished_free(&run);
    }
    free(declared.chars);
}

// The caller frees the assembly.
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
    char *const path = workshop_write("descriptor.c", source.chars);
    struct strings flags = split_words("-std=c11"); // Without GNU's macros, such as `linux`.
    strings_keep(&flags, format_string("-I%s/tools", course_root()));
    char *const assembly = compile_to_assembly(&code->compiler, path, &flags);
    strings_free(&flags);
    free(path);
    free(source.chars);
    return assembly;
}

// As for a lab, the marker joins all files into one, in which only the descriptor is public.
static char *write_listing(const struct own_code *code) {
    struct strings parts = {0};
    strings_keep(&parts, compile_descriptor(code));
    for (size_t i = 0; i < code->count; i++)
        strings_add(&parts, code->files[i].assembly);
    char *const listing = annotate(&parts, code->compiler.items[0]);
    char *const path = workshop_write("listing.s", listing);
    free(listing);
    strings_free(&parts);
    return path;
}

// make names the course's files from its root, and the linker runs in the user's folder.
static void add_harness(struct strings *command) {
    struct finished run = run_program((const char *[]){"make", "-s", "-j4", "-C", course_root(),
                                                       "-f", "tools/build/measure.mk", NULL},
                                      "");
    fputs(run.err, stderr);
    if (!run.succeeded)
        fail(STATUS_FAILED, "the harness does not build; mend the error above");
    struct strings words = split_lines(run.out);
    for (size_t i = 0; i < words.count; i++) {
        const char *const word = words.items[i];
        const bool ours = starts_with(word, "tools") || starts_with(word, "bin/.build/");
        strings_keep(command,
                     ours ? format_string("%s/%s", course_root(), word) : copy_string(word));
    }
    strings_free(&words);
    finished_free(&run);
}

// gcc does not check inline assembly. Compiled alone, a file has its error at its own line.
static _Noreturn void explain_failure(const struct own_code *code, const char *errors) {
    for (size_t i = 0; i < code->count; i++) {
        struct strings command = own_command(code, "-O2 -w -c -o");
        strings_keep(&command, workshop_path("alone.o"));
        strings_add(&command, code->files[i].path);
        struct finished run = run_compiler(&command, code, false);
        if (!run.succeeded) {
            fputs(run.err, stderr);
            fail(STATUS_FAILED, "%s does not compile; mend the error above", code->files[i].path);
        }
        finished_free(&run);
    }
    fputs(errors, stderr);
    fail(STATUS_FAILED, "the code does not link; name each of its .c files, define each name "
                        "once, and give its libraries after --, as in `-- -lz`");
}

char *own_binary_build(const struct own_code *code) {
    check_types(code);
    char *const binary = workshop_path("measure");
    // The user's flags come last, where a library must. The harness's file keeps its -std.
    struct strings command = own_command(code, "-w -DLAB_NUMBER=\"\" -o");
    strings_add(&command, binary);
    strings_add(&command, "-xassembler");
    strings_keep(&command, write_listing(code));
    strings_add(&command, "-xnone");
    add_harness(&command);
    struct own_code for_linking = *code;
    for_linking.flags = (struct strings){0};
    for (size_t i = 0; i < code->flags.count; i++)
        if (!starts_with(code->flags.items[i], "-std=") && !same(code->flags.items[i], "-ansi"))
            strings_add(&for_linking.flags, code->flags.items[i]);
    strings_add(&for_linking.flags, "-lm");
    struct finished run = run_compiler(&command, &for_linking, true);
    if (!run.succeeded)
        explain_failure(code, run.err);
    finished_free(&run);
    strings_free(&for_linking.flags);
    return binary;
}
