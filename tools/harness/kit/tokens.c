// Splits a row of a table that a person or a spreadsheet saved, into tokens, one for each column,
// and reads the numbers among them.
#include "harness/kit/tokens.h"

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// A comma between digits may be a decimal mark, so it parts the tokens only when nothing else does.
char guess_separator(const char *line) {
    bool quoted = false, comma = false, space = false, tab = false, bare_comma = false;
    line = skip_spaces(line);
    for (const char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (quoted)
            continue;
        if (*at == ';' || *at == '|')
            return *at;
        comma |= *at == ',';
        bare_comma |= *at == ',' && !(at > line && is_digit(at[-1]) && is_digit(at[1]));
        tab |= *at == '\t';
        space |= *at == ' ' && *skip_spaces(at);
    }
    return (char)(bare_comma ? ',' : tab ? '\t' : comma && !space ? ',' : ' ');
}

static struct token bare(const char *start, const char *end) {
    for (int pass = 0; pass < 2; pass++) {
        while (start < end && isspace((unsigned char)*start))
            start++;
        while (start < end && isspace((unsigned char)end[-1]))
            end--;
        if (pass == 0 && end - start >= 2 && (*start == '"' || *start == '\'') &&
            end[-1] == *start) {
            start++;
            end--;
        }
    }
    return (struct token){start, (size_t)(end - start)};
}

void split_tokens(const char *line, char separator, struct tokens *tokens) {
    tokens->count = 0;
    const int other = separator == ' ' ? '\t' : separator;
    for (const char *at = line; *(at = separator == ' ' ? skip_spaces(at) : at); at += *at != 0) {
        const char *const start = at;
        for (bool quoted = false; *at && (quoted || (*at != separator && *at != other)); at++)
            quoted ^= *at == '"';
        APPEND(struct token, tokens, bare(start, at));
    }
    while (tokens->count > 0 && tokens->items[tokens->count - 1].length == 0)
        tokens->count--;
}

// The sign that groups the thousands, where the token leaves no doubt: 1,234.5 or 1.234.567.
static char group_mark(const char *at) {
    const size_t lead = strspn(at, "0123456789");
    const char mark = at[lead];
    if (lead == 0 || lead > 3 || !mark || !strchr(".,' ", mark))
        return 0;
    size_t groups = 0;
    for (at += lead; *at == mark && strspn(at + 1, "0123456789") == 3; at += 4)
        groups++;
    const bool sure = groups > 1 || mark == ' ' || mark == '\'' || *at == '.' || *at == ',';
    return (char)(groups > 0 && *at != mark && sure ? mark : 0);
}

bool read_token(struct token token, double *value, char *mark) {
    char text[400];
    static const char minus[] = "\xE2\x88\x92";
    if (token.length == 0 || token.length >= sizeof text)
        return false;
    const size_t skipped = token.length > 3 && starts_with(token.start, minus) ? 2 : 0;
    memcpy(text, token.start + skipped, token.length - skipped);
    text[token.length - skipped] = '\0';
    if (skipped)
        text[0] = '-';

    char *to = text + (*text == '-' || *text == '+');
    const char group = group_mark(to);
    *mark = (char)(group == '.' ? ',' : group == ',' ? '.' : 0);
    bool whole_part = true;
    for (const char *from = to; *from; from++) {
        if (*from == group && whole_part)
            continue;
        whole_part &= is_digit(*from);
        if (*from == '.' || *from == ',')
            *mark = *from;
        else if (!is_digit(*from) && !strchr("eE+-", *from))
            return false;
        *to++ = (char)(*from == ',' ? '.' : *from);
    }
    *to = '\0';
    char *end;
    *value = strtod(text, &end);
    return end > text && !*end;
}
