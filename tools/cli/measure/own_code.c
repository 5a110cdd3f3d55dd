#include "cli/measure/own_code.h"

#include "asm/sources.h"
#include "base/files.h"
#include "base/results.h"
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

struct own_function own_code_find(const struct own_code *code, const char *name,
                                  const struct own_file *near) {
    struct own_function found = {0};
    for (const struct own_file *file = code->files; file < code->files + code->count; file++) {
        for (size_t i = 0; i < file->functions.count; i++) {
            char *const own = name_in_c(file->functions.items[i].label);
            if (same(own, name) && (!found.file || file == near))
                found = (struct own_function){file, file->functions.items[i].range};
            free(own);
        }
    }
    return found;
}

struct strings own_command(const struct own_code *code, const char *words) {
    struct strings command = {0}, more = split_words(words);
    add_arguments(&command, &code->compiler);
    add_arguments(&command, &more);
    strings_free(&more);
    return command;
}

struct place {
    char *name;
    const char *at; // Its first mention in the source.
};

static int compare_places(const void *a, const void *b) {
    const char *const first = ((const struct place *)a)->at, *const second =
                                                                 ((const struct place *)b)->at;
    return (first > second) - (first < second);
}

// Where `name` first stands as a whole word before a bracket; the end when a macro makes it.
static const char *find_mention(const char *source, const char *name) {
    const char *at = source;
    while ((at = strstr(at, name)) && *skip_spaces(at + strlen(name)) != '(')
        at++;
    return at ? at : source + strlen(source);
}

// The functions of ours that a file lets other files call. A compiler may emit them in any order,
// and the first is the baseline, so they are put back in the order of the source.
static struct strings find_entries(const struct own_file *file) {
    char *const source = read_text(file->path, NULL);
    struct place *const places = NEW(struct place, file->listing.count);
    size_t count = 0;
    for (size_t i = 0; i < file->listing.count; i++) {
        const struct statement *const statement = &file->listing.items[i];
        char *const name = same(statement->name, ".globl") ? name_in_c(statement->operands) : NULL;
        const struct own_code alone = {.files = (struct own_file *)file, .count = 1};
        if (name &&
            (starts_with(name, MEASURED_PREFIX) || is_one_of(name, "lab_setup lab_reset")) &&
            own_code_find(&alone, name, NULL).file)
            places[count++] = (struct place){name, source ? find_mention(source, name) : NULL};
        else
            free(name);
    }
    qsort(places, count, sizeof *places, compare_places);
    struct strings names = {0};
    for (size_t i = 0; i < count; i++)
        strings_keep(&names, places[i].name);
    free(places);
    free(source);
    return names;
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
    struct strings entries = find_entries(file);
    for (size_t i = 0; i < entries.count; i++)
        add_entry(code, file, entries.items[i]);
    strings_free(&entries);
    strings_free(&flags);
}

struct own_code own_code_compile(const struct strings *paths, const struct strings *flags) {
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
    return code;
}

void own_code_free(struct own_code *code) {
    for (struct own_file *file = code->files; file < code->files + code->count; file++) {
        free(file->assembly);
        free(file->functions.items);
        listing_free(&file->listing);
    }
    free(code->files);
    strings_free(&code->compiler);
    strings_free(&code->flags);
    strings_free(&code->variants);
}
