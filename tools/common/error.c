#include "common/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *program = "lab";

void set_program_name(const char *name) {
    program = name;
}

VPRINTF_LIKE(1) static void print_line(const char *format, va_list values) {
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
