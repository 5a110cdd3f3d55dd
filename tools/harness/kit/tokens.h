// Splits a row of a saved table, and reads its numbers.
#ifndef TOKENS_H
#define TOKENS_H

#include "base/base.h"

// One of `;`, tab, `|`, `,` and space.
char guess_separator(const char *line);

struct token {
    const char *start; // Without its quotes and outer spaces.
    size_t length;
};

struct tokens {
    struct token *items;
    size_t count, capacity;
};

// Replaces what `tokens` held. Empty tokens at the end are left off, so a blank row has none.
void split_tokens(const char *line, char separator, struct tokens *tokens);

// False unless the whole token is a number in decimal digits. `*mark` is the decimal mark that its
// spelling implies, or 0 when it implies none.
bool read_token(struct token token, double *value, char *mark);

#endif
