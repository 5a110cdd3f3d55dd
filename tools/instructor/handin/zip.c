// Runs unzip, with its output and its time limited.
#include "instructor/handin/zip.h"

#include "base/process.h"
#include "base/temporary.h"

// The zip goes in as stdin, as unzip would take [1] in its name for a pattern. The output goes to a
// file of ours, as a note in UTF-16 has zero bytes and is no string.
static const char script[] = "ulimit -c 0 -f 1024 -t 10; exec unzip \"${@:3}\" <\"$1\" >&\"$2\"";

// Lists the members when `pattern` is NULL.
static const char *unzip(const char *zip, const char *pattern, struct text *bytes) {
    FILE *const output = temporary_file();
    char *const number = format_string("%d", fileno(output)), block[4096];
    struct finished run =
        run_program(pattern ? (const char *[]){"bash", "-c", script, "bash", zip, number, "-P", "",
                                               "-p", "/dev/stdin", pattern, NULL}
                            : (const char *[]){"bash", "-c", script, "bash", zip, number, "-Z1",
                                               "/dev/stdin", NULL},
                    "");
    rewind(output);
    text_add(bytes, "", 0);
    for (size_t got; (got = fread(block, 1, sizeof block, output)) > 0;)
        text_add(bytes, block, got);
    fclose(output);
    free(number);
    const int status = run.status;
    finished_free(&run);
    if (status == 127)
        return "unzip is not installed; install it (Debian: sudo apt-get install unzip)";
    // 1 is a warning, as for the backslashes of a zip that was made on Windows.
    return status == 0 || status == 1
               ? NULL
               : "unzip finds it damaged, locked or too large; ask for the files themselves";
}

const char *zip_list(const char *zip, struct strings *members) {
    struct text listing = {0};
    const char *const fault = unzip(zip, NULL, &listing);
    *members = split_lines(fault ? "" : listing.chars);
    free(listing.chars);
    return fault;
}

const char *zip_read(const char *zip, const char *member, struct text *bytes) {
    // unzip takes a pattern, in which ? matches any of the characters that it treats specially.
    char *const pattern = copy_string(member);
    for (char *at = pattern; *at; at++)
        if (strchr("[]*\\", *at) || (at == pattern && *at == '-'))
            *at = '?';
    const char *const fault = unzip(zip, pattern, bytes);
    free(pattern);
    return fault;
}
