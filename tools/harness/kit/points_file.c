// Reads a file of points, a row of numbers for each, as people and spreadsheets save it.
// Memory is the numbers and one line.
#include "harness/kit/points_file.h"

#include "base/files.h"
#include "base/number.h"
#include "harness/kit/tokens.h"

enum { LINE_LIMIT_MIB = 4, HEADING_LIMIT = 32, QUOTE_LIMIT = 40 };

// Beyond this, a sum of squares overflows.
static const double LARGEST = 1e150;

struct heading {
    char *text;
    size_t line;
};

struct reader {
    struct points points;
    size_t capacity;
    double room;
    struct tokens tokens;
    char separator, mark;
    size_t first_line, mark_line;
    size_t margin; // Empty tokens before each row's first number.
    struct heading headings[HEADING_LIMIT];
    size_t heading_count;
};

#define refuse(reader, line, column, format, ...)                                            \
    ((reader)->points.error = format_string("line %zu, column %zu: " format, (size_t)(line), \
                                            (size_t)(column) + 1, __VA_ARGS__))

static int quoted_length(struct token token) {
    return token.length < QUOTE_LIMIT ? (int)token.length : QUOTE_LIMIT;
}

static bool is_number(struct token token) {
    double value;
    char mark;
    return read_token(token, &value, &mark);
}

// What programs write for a missing value is not a heading.
static bool is_gap(struct token token) {
    char *const word = copy_span(token.start, token.length);
    const bool gap =
        is_one_of(word + (*word == '-' || *word == '+'),
                  "NaN nan NAN NA N/A #N/A #NUM! #DIV/0! #VALUE! inf Inf INF Infinity");
    free(word);
    return gap;
}

static void refuse_token(struct reader *reader, size_t line, size_t column) {
    const struct token token = reader->tokens.items[column];
    if (token.length == 0)
        refuse(reader, line, column, "%s; fill it in, or remove the row", "the cell is empty");
    else
        refuse(reader, line, column,
               "'%.*s' is not a number; correct it, or remove its row or column",
               quoted_length(token), token.start);
}

struct census {
    size_t margin, numbers, gaps, first_word;
};

static struct census take_census(const struct tokens *tokens) {
    struct census census = {.first_word = tokens->count};
    while (census.margin < tokens->count && tokens->items[census.margin].length == 0)
        census.margin++;
    for (size_t i = tokens->count; i-- > census.margin;)
        if (is_number(tokens->items[i])) {
            census.numbers++;
        } else {
            census.gaps += is_gap(tokens->items[i]);
            census.first_word = i;
        }
    return census;
}

// A line above the first row of numbers may be a title or a header, or a row with a fault in it.
static void check_heading(struct reader *reader, const struct heading *heading) {
    split_tokens(heading->text, reader->separator, &reader->tokens);
    const struct census census = take_census(&reader->tokens);
    const size_t filled = reader->tokens.count - census.margin, like = census.numbers + census.gaps;
    const bool as_wide = reader->tokens.count == reader->margin + reader->points.columns;
    // Spaces part a title's words too, so there a row must look more like one.
    const bool prose = reader->separator == ' ' && census.first_word == 0 && 2 * like < filled;
    if (census.first_word < reader->tokens.count &&
        ((as_wide && like && !prose) || 2 * like > filled))
        refuse_token(reader, heading->line, census.first_word);
    else if (as_wide && census.margin == reader->margin + 1 && filled > 0)
        refuse(reader, heading->line, reader->margin,
               "it has no heading, so it may hold row numbers; %s",
               "remove the column, or name it");
}

// With no row of numbers in sight, the fault is in the first line that has any.
static void explain_no_rows(struct reader *reader) {
    for (size_t i = 0; i < reader->heading_count; i++) {
        const char *const text = reader->headings[i].text;
        split_tokens(text, guess_separator(text), &reader->tokens);
        const struct census census = take_census(&reader->tokens);
        if (census.numbers + census.gaps > 0) {
            refuse_token(reader, reader->headings[i].line, census.first_word);
            return;
        }
    }
    reader->points.error = copy_string("it has no row of numbers; write one point on each line");
}

// Returns whether the line is the first row of numbers.
static bool find_first_row(struct reader *reader, const char *line, size_t number) {
    reader->separator = guess_separator(line);
    split_tokens(line, reader->separator, &reader->tokens);
    const struct census census = take_census(&reader->tokens);
    if (reader->tokens.count == 0)
        return false;
    if (census.first_word < reader->tokens.count) {
        if (reader->heading_count < HEADING_LIMIT)
            reader->headings[reader->heading_count++] = (struct heading){copy_string(line), number};
        else
            explain_no_rows(reader);
        return false;
    }
    reader->first_line = number;
    reader->margin = census.margin;
    reader->points.columns = census.numbers;
    for (size_t i = 0; i < reader->heading_count && !reader->points.error; i++)
        check_heading(reader, &reader->headings[i]);
    return !reader->points.error;
}

static double *new_row(struct reader *reader, size_t line) {
    struct points *const points = &reader->points;
    const size_t used = points->rows * points->columns;
    if ((double)(used + points->columns) * sizeof(double) > reader->room) {
        refuse(reader, line, 0, "the points so far fill the %s of memory that is free; use fewer",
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

static void read_value(struct reader *reader, size_t line, size_t column, double *value) {
    const struct token token = reader->tokens.items[column];
    char mark;
    if (!read_token(token, value, &mark)) {
        refuse_token(reader, line, column);
    } else if (fabs(*value) > LARGEST) {
        refuse(reader, line, column, "'%.*s' is too large to square; scale the points down",
               quoted_length(token), token.start);
    } else if (mark && reader->mark && mark != reader->mark) {
        refuse(reader, line, column,
               "'%.*s' has '%c' as its decimal mark, but line %zu has '%c'; use one mark, and "
               "none for thousands",
               quoted_length(token), token.start, mark, reader->mark_line, reader->mark);
    } else if (mark && !reader->mark) {
        reader->mark = mark;
        reader->mark_line = line;
    }
}

static void read_row(struct reader *reader, const char *line, size_t number) {
    split_tokens(line, reader->separator, &reader->tokens);
    const size_t count = reader->tokens.count, wanted = reader->margin + reader->points.columns;
    double *const row = count ? new_row(reader, number) : NULL;
    for (size_t i = 0; row && i < count && i < wanted && !reader->points.error; i++)
        if (i >= reader->margin)
            read_value(reader, number, i, &row[i - reader->margin]);
        else if (reader->tokens.items[i].length > 0)
            refuse(reader, reader->first_line, i,
                   "the cell is empty, but not in line %zu; fill it in, or remove the row", number);
    if (row && count != wanted && !reader->points.error)
        refuse(reader, number, count < wanted ? count : wanted,
               "the row has %zu column%s, but line %zu has %zu; give every row the same columns",
               count, count == 1 ? "" : "s", reader->first_line, wanted);
}

// No-break spaces become spaces. An old editor's end-of-file mark goes.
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

// A table saved with no names for its columns may get their numbers as a header.
static void doubt_first_row(struct reader *reader) {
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

struct points points_read(FILE *file, double room) {
    struct reader reader = {.room = room};
    struct points *const points = &reader.points;
    struct line_reader lines = {.file = file, .limit = (size_t)LINE_LIMIT_MIB << 20};
    while (!points->error && next_line(&lines)) {
        char *const line = lines.line.chars;
        tidy(line);
        if (lines.binary)
            points->error = copy_string("it is a binary file, not text; save it as CSV");
        else if (lines.too_long)
            points->error = format_string("line %zu is over %d MiB; write one point on each line",
                                          lines.number, LINE_LIMIT_MIB);
        else if (!is_comment(line) &&
                 (points->columns || find_first_row(&reader, line, lines.number)))
            read_row(&reader, line, lines.number);
    }
    if (!points->error && ferror(file))
        points->error = format_string("%s; give a text file", strerror(errno));
    if (!points->error && points->rows == 0)
        explain_no_rows(&reader);
    if (points->error)
        points->rows = 0;
    else
        doubt_first_row(&reader);
    for (size_t i = 0; i < reader.heading_count; i++)
        free(reader.headings[i].text);
    free(reader.tokens.items);
    line_reader_free(&lines);
    return *points;
}

void points_free(struct points *points) {
    free(points->values);
    free(points->error);
    free(points->warning);
    *points = (struct points){0};
}
