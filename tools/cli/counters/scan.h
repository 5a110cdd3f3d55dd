// strstr and strspn for short lines. The C library's build a table on every call, which took half
// of the time that a long log needs.
#ifndef COUNTERS_SCAN_H
#define COUNTERS_SCAN_H

#include "base/base.h"

// Quickest when `part` starts with a rare character.
static inline const char *find(const char *line, const char *part) {
    for (; (line = strchr(line, *part)); line++)
        if (line[1] == part[1] && strncmp(line, part, strlen(part)) == 0)
            return line;
    return NULL;
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline size_t count_digits(const char *at) {
    size_t count = 0;
    while (is_digit(at[count]))
        count++;
    return count;
}

#endif
