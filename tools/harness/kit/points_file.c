// Reads a file of points, a row of numbers for each, as people and spreadsheets save it. It holds
// the numbers and one line in memory.
//
// Rows are not split by common/csv.h. Here runs of spaces separate cells too, and a file may have
// millions of them, so each is a *token* that points into the line, and no copy is made.
#include "harness/kit/points_file.h"

#include "common/files.h"
#include "common/number.h"

#include <math.h>

enum { LINE_LIMIT_MIB = 4, HEADING_LIMIT = 32, QUOTE_LIMIT = 40 };

// Beyond this, a sum of squares overflows.
static const double largest = 1e150;

struct token {
    const char *start; // Without its quotes and outer spaces.
    size_t length;
};

struct tokens {
    struct token *items;
    size_t count, capacity;
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

// One of `;`, tab, `|`, `,` and space. A comma between digits may be a decimal mark, so it
// separates the cells only when nothing else does.
static char guess_separator(const char *line) {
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

static struct token unquoted(const char *start, const char *end) {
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

// Replaces what `tokens` held. Empty tokens at the end are left off, so a blank row has none.
static void split_tokens(const char *line, char separator, struct tokens *tokens) {
    tokens->count = 0;
    const int other = separator == ' ' ? '\t' : separator;
    for (const char *at = line; *(at = separator == ' ' ? skip_spaces(at) : at); at += *at != 0) {
        const char *const start = at;
        for (bool quoted = false; *at && (quoted || (*at != separator && *at != other)); at++)
            quoted ^= *at == '"';
        APPEND(struct token, tokens, unquoted(start, at));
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

// False unless the whole token is a number in decimal digits. `*mark` is the decimal mark that its
// spelling implies, or 0 when it implies none.
static bool read_token(struct token token, double *value, char *mark) {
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

// A line above the first row of numbers.
struct heading {
    const char *text;
    size_t line;
};

struct reader {
    struct points points;
    size_t capacity;
    double room;
    struct tokens tokens;
    char separator;
    char mark;                    // The decimal mark, once a number has shown it.
    size_t first_line, mark_line; // The lines of the first row, and of that number.
    size_t margin;                // Empty tokens before each row's first number.
    struct heading headings[HEADING_LIMIT];
    size_t heading_count;
};

// As set_error, after the place of the cell. `column` counts from 0.
PRINTF_LIKE(4)
static bool bad_cell(const char **error, size_t line, size_t column, const char *format, ...) {
    struct text message = {0};
    va_list values;
    va_start(values, format);
    text_vprintf(&message, format, values);
    va_end(values);
    return set_error(error, "line %zu, column %zu: %s", line, column + 1, message.chars);
}

static int quoted_length(struct token token) {
    return token.length < QUOTE_LIMIT ? (int)token.length : QUOTE_LIMIT;
}

static bool is_number(struct token token) {
    double value;
    char mark;
    return read_token(token, &value, &mark);
}

// What programs write for a missing value is not a heading.
static bool is_missing_value(struct token token) {
    char word[QUOTE_LIMIT + 1];
    snprintf(word, sizeof word, "%.*s", quoted_length(token), token.start);
    return is_one_of(word + (*word == '-' || *word == '+'),
                     "NaN nan NAN NA N/A #N/A #NUM! #DIV/0! #VALUE! inf Inf INF Infinity");
}

static bool not_a_number(const struct tokens *tokens, size_t line, size_t column,
                         const char **error) {
    const struct token token = tokens->items[column];
    if (token.length == 0)
        return bad_cell(error, line, column, "the cell is empty; fill it in, or remove the row");
    return bad_cell(error, line, column,
                    "'%.*s' is not a number; correct it, or remove its row or column",
                    quoted_length(token), token.start);
}

// What kinds of token a line has.
struct summary {
    size_t margin;     // Empty ones at the start.
    size_t numeric;    // Numbers, and missing values such as NaN.
    size_t first_word; // The column of the first that is no number; the count if there is none.
};

static struct summary summarise(const char *line, char separator, struct tokens *tokens) {
    split_tokens(line, separator, tokens);
    struct summary summary = {.first_word = tokens->count};
    while (summary.margin < tokens->count && tokens->items[summary.margin].length == 0)
        summary.margin++;
    for (size_t i = tokens->count; i-- > summary.margin;) {
        const bool number = is_number(tokens->items[i]);
        summary.numeric += number || is_missing_value(tokens->items[i]);
        summary.first_word = number ? summary.first_word : i;
    }
    return summary;
}

// A line above the first row of numbers may be a title or a header, or a row with a fault in it.
static bool check_heading(struct reader *reader, struct heading heading, const char **error) {
    const struct summary summary = summarise(heading.text, reader->separator, &reader->tokens);
    const size_t count = reader->tokens.count, filled = count - summary.margin;
    const bool as_wide = count == reader->margin + reader->points.columns;
    // Spaces separate words too, and the title "Survey of 2024" is not a row with two faults.
    const bool prose =
        reader->separator == ' ' && summary.first_word == 0 && 2 * summary.numeric < filled;
    if (summary.first_word < count &&
        ((as_wide && summary.numeric > 0 && !prose) || 2 * summary.numeric > filled))
        return not_a_number(&reader->tokens, heading.line, summary.first_word, error);
    if (as_wide && summary.margin == reader->margin + 1 && filled > 0)
        return bad_cell(error, heading.line, reader->margin,
                        "it has no heading, so it may hold row numbers; remove the column, or "
                        "name it");
    return true;
}

// With no row of numbers in sight, the fault is in the first line that has any.
static bool no_rows(struct reader *reader, const char **error) {
    for (size_t i = 0; i < reader->heading_count; i++) {
        const struct heading heading = reader->headings[i];
        const struct summary summary =
            summarise(heading.text, guess_separator(heading.text), &reader->tokens);
        if (summary.numeric > 0)
            return not_a_number(&reader->tokens, heading.line, summary.first_word, error);
    }
    return set_error(error, "it has no row of numbers; write one point on each line");
}

// Keeps the line as a heading, unless it is the first row of numbers, which sets the columns.
static bool look_for_first_row(struct reader *reader, const char *line, size_t number,
                               const char **error) {
    reader->separator = guess_separator(line);
    const struct summary summary = summarise(line, reader->separator, &reader->tokens);
    if (reader->tokens.count == 0)
        return true;
    if (summary.first_word < reader->tokens.count) {
        if (reader->heading_count == HEADING_LIMIT)
            return no_rows(reader, error);
        reader->headings[reader->heading_count++] = (struct heading){copy_string(line), number};
        return true;
    }
    reader->first_line = number;
    reader->margin = summary.margin;
    reader->points.columns = summary.numeric;
    for (size_t i = 0; i < reader->heading_count; i++)
        if (!check_heading(reader, reader->headings[i], error))
            return false;
    return true;
}

static double *new_row(struct reader *reader, size_t line, const char **error) {
    struct points *const points = &reader->points;
    const size_t used = points->rows * points->columns;
    if ((double)(used + points->columns) * sizeof(double) > reader->room) {
        bad_cell(error, line, 0, "the points so far fill the %s of memory that is free; use fewer",
                 format_bytes(reader->room).text);
        return NULL;
    }
    if (used + points->columns > reader->capacity) {
        reader->capacity = used + used / 8 + 64 * points->columns;
        points->values = RESIZE(double, points->values, reader->capacity);
    }
    points->rows++;
    return points->values + used;
}

static bool read_value(struct reader *reader, size_t line, size_t column, double *value,
                       const char **error) {
    const struct token token = reader->tokens.items[column];
    char mark;
    if (!read_token(token, value, &mark))
        return not_a_number(&reader->tokens, line, column, error);
    if (fabs(*value) > largest)
        return bad_cell(error, line, column, "'%.*s' is too large to square; scale the points down",
                        quoted_length(token), token.start);
    if (mark && reader->mark && mark != reader->mark)
        return bad_cell(error, line, column,
                        "'%.*s' has '%c' as its decimal mark, but line %zu has '%c'; use one mark, "
                        "and none for thousands",
                        quoted_length(token), token.start, mark, reader->mark_line, reader->mark);
    if (mark && !reader->mark) {
        reader->mark = mark;
        reader->mark_line = line;
    }
    return true;
}

static bool read_row(struct reader *reader, const char *line, size_t number, const char **error) {
    split_tokens(line, reader->separator, &reader->tokens);
    const size_t count = reader->tokens.count, wanted = reader->margin + reader->points.columns;
    if (count == 0)
        return true;
    double *const row = new_row(reader, number, error);
    if (!row)
        return false;
    for (size_t i = 0; i < count && i < wanted; i++) {
        if (i < reader->margin && reader->tokens.items[i].length > 0)
            return bad_cell(error, reader->first_line, i,
                            "the cell is empty, but not in line %zu; fill it in, or remove the row",
                            number);
        if (i >= reader->margin && !read_value(reader, number, i, &row[i - reader->margin], error))
            return false;
    }
    return count == wanted ||
           bad_cell(
               error, number, count < wanted ? count : wanted,
               "the row has %zu column%s, but line %zu has %zu; give every row the same columns",
               count, count == 1 ? "" : "s", reader->first_line, wanted);
}

// No-break spaces become spaces, and so does the Ctrl-Z with which old editors end a file.
static void tidy(char *line) {
    char *to = strpbrk(line, "\xC2\xE2\x1A");
    for (const char *from = to; to && (*to = *from); to++) {
        const size_t wide = starts_with(from, "\xC2\xA0")       ? 2
                            : starts_with(from, "\xE2\x80\xAF") ? 3
                                                                : 0;
        if (wide || *from == '\x1A')
            *to = ' ';
        from += wide ? wide : 1;
    }
}

// A program that saves a table with no names for its columns may write 0,1,2 as the header.
static void warn_of_numbered_header(struct reader *reader) {
    struct points *const points = &reader->points;
    bool counts_up = points->columns > 2 && reader->mark && reader->mark_line > reader->first_line;
    for (size_t i = 0; counts_up && i < points->columns; i++)
        counts_up = points->values[i] == (double)i;
    if (counts_up)
        points->warning =
            format_string("line %zu counts up from 0, and was read as a point; remove "
                          "it if it is a header",
                          reader->first_line);
}

static bool is_comment(const char *line) {
    line = skip_spaces(line);
    if (starts_with(line, "```")) // Copied from a web page.
        return true;
    return *line == '#' && !starts_with(line, "#N") && !starts_with(line, "#DIV") &&
           !starts_with(line, "#VALUE") && !starts_with(line, "#REF");
}

static bool read_line(struct reader *reader, const struct line_reader *lines, const char **error) {
    char *const line = lines->line.chars;
    tidy(line);
    if (lines->binary)
        return set_error(error, "it is a binary file, not text; save it as CSV");
    if (lines->too_long)
        return set_error(error, "line %zu is over %d MiB; write one point on each line",
                         lines->number, LINE_LIMIT_MIB);
    if (is_comment(line))
        return true;
    if (reader->points.columns == 0 && !look_for_first_row(reader, line, lines->number, error))
        return false;
    return reader->points.columns == 0 || read_row(reader, line, lines->number, error);
}

bool points_read(FILE *file, double room, struct points *points, const char **error) {
    struct reader reader = {.room = room};
    struct line_reader lines = {.file = file, .limit = (size_t)LINE_LIMIT_MIB << 20};
    *points = (struct points){0};
    while (next_line(&lines))
        if (!read_line(&reader, &lines, error))
            return false;
    if (ferror(file))
        return set_error(error, "%s; give a text file", strerror(errno));
    if (reader.points.rows == 0)
        return no_rows(&reader, error);
    warn_of_numbered_header(&reader);
    *points = reader.points;
    return true;
}
