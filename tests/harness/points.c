// The reader of points files: random tables in every dialect, faults, then damaged files.
#include "../unit/check.h"
#include "harness/kit/points_file.h"

// `*error` is NULL if it was read.
static struct points points_in(const char *bytes, size_t length, const char **error) {
    FILE *const file = tmpfile();
    CHECK(file && fwrite(bytes, 1, length, file) == length && fseek(file, 0, SEEK_SET) == 0);
    struct points points;
    *error = NULL;
    const bool read = points_read(file, 1e6, &points, error);
    CHECK(read == !*error);
    fclose(file);
    return points;
}

struct dialect {
    const char *separator, *point, *quote;
};

static const struct dialect dialects[] = {
    {",", ".", ""},  {", ", ".", ""}, {",", ".", "\""}, {",", ",", "\""},
    {";", ".", ""},  {";", ",", ""},  {";", ",", "\""}, {"\t", ".", ""},
    {"\t", ",", ""}, {" ", ".", ""},  {"   ", ",", ""}, {" ; ", ",", ""},
};

// The cell at `fault` is a word. Each value is its index, less 7, in quarters.
static char *write_table(size_t rows, size_t columns, size_t fault, size_t *fault_line) {
    static const char *const ends[] = {"\n", "\r\n", "\r"}, *const words[] = {"NaN", "abc", "1.2.3",
                                                                              "-inf"};
    static const char *const titles[] = {"Points", "Survey of 2024, second try", "sep=;",
                                         "# 1 2 3"};
    const struct dialect dialect = ANY(dialects);
    const char *const end = ANY(ends), *const trailing = below(3) ? "" : dialect.separator;
    struct text text = {0};
    size_t line = 1;
    text_printf(&text, "%s", below(3) ? "" : "\xEF\xBB\xBF");
    if (below(2)) {
        text_printf(&text, "%s%s", ANY(titles), end);
        line++;
    }
    if (below(2)) {
        for (size_t i = 0; i < columns; i++)
            text_printf(&text, "%sx%zu", i ? dialect.separator : "", i);
        text_printf(&text, "%s", end);
        line++;
    }
    for (size_t i = 0; i < rows * columns; i++) {
        if (i % columns == 0 && below(5) == 0) {
            text_printf(&text, "%s%s", trailing, end);
            line++;
        }
        const size_t size = i < 7 ? 7 - i : i - 7;
        if (i == fault) {
            text_printf(&text, "%s", ANY(words));
            *fault_line = line;
        } else {
            text_printf(&text, "%s%s%zu%s%02zu%s", dialect.quote, i < 7 ? "-" : "", size / 4,
                        dialect.point, size % 4 * 25, dialect.quote);
        }
        const bool last = (i + 1) % columns == 0;
        text_printf(&text, "%s%s", last ? trailing : dialect.separator, last ? end : "");
        line += last;
    }
    return text_take(&text);
}

static void check_error(const char *text, const char *wanted) {
    const char *error;
    struct points points = points_in(text, strlen(text), &error);
    if (!error || !strstr(error, wanted))
        fprintf(stderr, "%s\nwanted: %s\ngot: %s\n", text, wanted, error ? error : "");
    CHECK(error && strstr(error, wanted) && points.rows == 0);
}

static void check_random_table(void) {
    const size_t rows = 1 + below(below(50) ? 6 : 3000), columns = 2 + below(6);
    size_t line = 0;
    char *text = write_table(rows, columns, SIZE_MAX, &line);
    const char *error;
    struct points points = points_in(text, strlen(text), &error);
    if (points.rows != rows || points.columns != columns)
        fprintf(stderr, "%.300s\n%s\n", text, error ? error : "");
    CHECK(points.rows == rows && points.columns == columns && !points.warning);
    for (size_t i = 0; i < rows * columns; i++)
        CHECK(points.values[i] == ((double)i - 7) / 4);

    char *const damaged = mutate(text);
    points = points_in(damaged, strlen(damaged), &error);
    CHECK(!error != !points.rows);
    for (size_t i = 0; i < points.rows * points.columns; i++)
        CHECK(isfinite(points.values[i]));

    const size_t fault = below((rows + 1) * columns);
    text = write_table(rows + 1, columns, fault, &line);
    char *const place = format_string("line %zu, column %zu:", line, fault % columns + 1);
    check_error(text, place);
}

static void check_pair(const char *bytes, size_t length, double first, double second) {
    const char *error;
    struct points points = points_in(bytes, length, &error);
    CHECK(points.rows * points.columns == 2);
    CHECK(points.values[0] == first && points.values[1] == second);
}

#define CHECK_PAIR(literal, first, second) check_pair(literal, sizeof(literal) - 1, first, second)

int main(void) {
    for (int i = 0; i < 1000; i++) {
        struct arena arena = {0};
        arena_enter(&arena);
        check_random_table();
        arena_release(&arena);
    }
    CHECK_PAIR("\xFF\xFE"
               "1\0,\0"
               "2\0\r\0\n\0",
               1, 2);
    CHECK_PAIR("\xFE\xFF\0"
               "1\0\t\0"
               "2",
               1, 2);
    CHECK_PAIR("\"1,234.5\",\u22122E-1", 1234.5, -0.2);
    CHECK_PAIR("1.234,5;1\u00A0000", 1234.5, 1000);
    CHECK_PAIR(",x,y\n,.5,+2.\n", 0.5, 2);
    CHECK_PAIR("height\n3\n4\n", 3, 4);
    check_error("1,2,3\n4,5\n", "line 2, column 3: the row has 2 columns, but line 1 has 3");
    check_error("1,2\n\n4,5,6\n", "line 3, column 3: the row has 3 columns");
    check_error("1,2,3\n4,,6\n", "line 2, column 2: the cell is empty");
    check_error("1,,3\n4,5,6\n", "line 1, column 2: the cell is empty");
    check_error(",2,3\n4,5,6\n", "line 1, column 1: the cell is empty");
    check_error("1,5;2\n1.234;3\n", "line 2, column 1: '1.234' has '.' as its decimal mark");
    check_error("1,2\n0x10,1\n", "line 2, column 1: '0x10'");
    check_error("1,2\n3,1e999\n", "line 2, column 2: '1e999' is too large");
    check_error("nan,nan\n1,2\n", "line 1, column 1: 'nan'");
    check_error("1,2,red\n3,4,blue\n", "line 1, column 3: 'red'");
    struct text labelled = {0};
    for (int row = 0; row < 100; row++)
        text_printf(&labelled, "%d.5,2,oak\n", row);
    check_error(labelled.chars, "line 1, column 3: 'oak'");
    check_error(",x,y\n0,1.5,2\n", "line 1, column 1: it has no heading");
    check_error("x,y\n", "no row of numbers");
    check_error("", "no row of numbers");
    return 0;
}
