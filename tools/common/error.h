// Errors and exit statuses. A message gives the cause and the remedy, in one line on stderr.
//
// An error that ends the program goes to `fail`. A function whose caller may go on returns false or
// NULL, and has a last parameter `const char **error`, which it fills with text.h's `set_error`:
//
//     const char *error;
//     const char *const text = read_text(path, &error);
//     if (!text)
//         fail(STATUS_FAILED, "cannot read %s: %s", path, error);
#ifndef ERROR_H
#define ERROR_H

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define VPRINTF_LIKE(at) __attribute__((format(printf, at, 0)))

enum status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

// The name that starts every message.
void set_program_name(const char *name);

// Each prints one line, even when an argument holds a newline or an escape sequence.
PRINTF_LIKE(1) void complain(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void fail(enum status status, const char *format, ...);
VPRINTF_LIKE(2) _Noreturn void fail_with(enum status status, const char *format, va_list values);

// If stdin, stdout or stderr is closed, the next file to be opened takes its number and is mistaken
// for it. This fills such a gap with a file that cannot be written.
void hold_standard_streams(void);
// Returns `status`, or STATUS_FAILED with a message when stdout could not be written.
enum status finish_output(enum status status);

#endif
