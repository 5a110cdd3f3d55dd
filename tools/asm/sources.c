#include "asm/sources.h"

#include "base/files.h"

enum { MOST_SOURCE_FILES = 256 };

struct source_file {
    char *path;
    struct strings lines;
};

static char *unquote(const char *quoted) {
    return copy_span(quoted + 1, strcspn(quoted + 1, "\""));
}

// .file NUMBER ["FOLDER"] "PATH" ...
static struct source_file read_source(const char *first) {
    const char *const second = skip_spaces(first + quoted_length(first));
    char *const folder = unquote(first), *const path = unquote(*second == '"' ? second : first);
    char *const joined = format_string("%s/%s", folder, path);
    // A header that is not under the working folder is the system's, and of no interest.
    char *text = *path == '/' && !ends_with(path, ".c") ? NULL : read_text(path, NULL);
    text = text || !ends_with(path, ".c") ? text : read_text(joined, NULL);
    const struct source_file file = {path, split_lines(text ? text : "")};
    free(text);
    free(joined);
    free(folder);
    return file;
}

static bool is_named_hot(const struct strings *lines, size_t line) {
    const char *const above = line > 1 ? skip_spaces(lines->items[line - 2]) : "";
    return strstr(lines->items[line - 1], HOT_LOOP_COMMENT) ||
           (*above == '/' && strstr(above, HOT_LOOP_COMMENT));
}

void attach_sources(struct listing *listing) {
    struct source_file files[MOST_SOURCE_FILES] = {0};
    const struct source_file *file = files;
    size_t line = 0;
    for (size_t i = 0; i < listing->count; i++) {
        struct statement *const statement = &listing->items[i];
        char *rest;
        const size_t number = strtoul(statement->operands, &rest, 10) % MOST_SOURCE_FILES;
        if (statement->kind == STATEMENT_INSTRUCTION && line > 0 && line <= file->lines.count) {
            statement->source = format_string("%s:%zu  %s", base_name(file->path), line,
                                              trim(file->lines.items[line - 1]));
            statement->named_hot = is_named_hot(&file->lines, line);
        } else if (same(statement->name, ".loc")) {
            file = &files[number];
            line = strtoul(rest, NULL, 10);
        } else if (same(statement->name, ".file") && rest != statement->operands &&
                   strchr(rest, '"') && !files[number].path) {
            files[number] = read_source(strchr(rest, '"'));
        }
    }
    for (size_t i = 0; i < MOST_SOURCE_FILES; i++) {
        free(files[i].path);
        strings_free(&files[i].lines);
    }
}
