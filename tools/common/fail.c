#include "common/fail.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program = "lab";

void set_program_name(const char *name) {
    program = name;
}

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ' || *c == '\x7f')
            *c = ' ';
    fflush(stdout); // Keeps the order when both streams go to one file.
    fprintf(stderr, "%s: %s\n", program, line);
}

void complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_line(format, values);
    va_end(values);
}

void fail_with(enum status status, const char *format, va_list values) {
    print_line(format, values);
    exit((int)status);
}

void fail(enum status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    fail_with(status, format, values);
}

void hold_standard_streams(void) {
    for (int stream = 0; stream <= 2; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", O_RDONLY);
}

enum status finish_output(enum status status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    complain("cannot write the output: %s; send it somewhere with room", strerror(errno));
    return STATUS_FAILED;
}

void *reallocate(void *items, size_t count, size_t size) {
    void *const moved = count < SIZE_MAX / size ? realloc(items, count * size + 1) : NULL;
    if (!moved)
        fail(STATUS_FAILED, "out of memory; close other programs, or raise `ulimit -v`");
    return moved;
}

void *allocate(size_t count, size_t size) {
    return memset(reallocate(NULL, count, size), 0, count * size);
}
