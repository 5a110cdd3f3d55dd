// Messages on stderr, exit statuses, and allocation that cannot return NULL.
#ifndef FAIL_H
#define FAIL_H

#include <stdarg.h>
#include <stddef.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 };

// The name that starts every message.
void set_program_name(const char *name);

// Each prints one line, even when an argument holds a newline or an escape sequence.
PRINTF_LIKE(1) void complain(const char *format, ...);
PRINTF_LIKE(2) _Noreturn void fail(enum status status, const char *format, ...);
__attribute__((format(printf, 2, 0))) _Noreturn void fail_with(enum status status,
                                                               const char *format, va_list values);

// If stdin, stdout or stderr is closed, the next file to be opened takes its number and is mistaken
// for it. This fills such a gap with a file that cannot be written.
void hold_standard_streams(void);
// Returns `status`, or STATUS_FAILED with a message when stdout could not be written.
enum status finish_output(enum status status);

// NEW gives zeroed items. RESIZE keeps the old items and leaves the added ones unset.
#define NEW(type, count) ((type *)allocate(count, sizeof(type)))
#define RESIZE(type, items, count) ((type *)reallocate(items, count, sizeof(type)))
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *reallocate(void *items, size_t count, size_t size);

// Adds a value to any struct that has `items`, `count` and `capacity`.
#define APPEND(type, list, ...)                                            \
    do {                                                                   \
        if ((list)->count == (list)->capacity) {                           \
            (list)->capacity = 2 * (list)->capacity + 8;                   \
            (list)->items = RESIZE(type, (list)->items, (list)->capacity); \
        }                                                                  \
        (list)->items[(list)->count] = __VA_ARGS__;                        \
        (list)->count++;                                                   \
    } while (0)

#endif
