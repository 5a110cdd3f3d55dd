// Properties of the parsers behind grade: sheets, rubrics, names, dates, code and Markdown.
#include "../unit/check.h"
#include "instructor/grade/copies.h"
#include "instructor/grade/marks.h"
#include "instructor/handin/dates.h"
#include "instructor/handin/file_names.h"
#include "instructor/pages/html.h"

static void sheets_round_trip(void) {
    static const char *const cells[] = {"=1+1", "'=x", "a \"b\", c;\nd", "", " 1,5", "-", "'tis"};
    struct sheet sheet = {.separator = ",;\t"[below(3)]};
    for (size_t rows = 1 + below(3); rows > 0; rows--) {
        struct strings *const row = sheet_add_row(&sheet);
        for (size_t left = 1 + below(4); left > 0; left--)
            strings_keep(row, mutate(ANY(cells)));
    }
    char text[8192] = "";
    FILE *const file = fmemopen(text, sizeof text, "w");
    sheet_write(&sheet, file);
    fclose(file);
    const struct sheet read = sheet_parse(text, sheet.separator);
    CHECK(!read.unclosed && read.count == sheet.count && !strchr("=+-@", text[0]));
    for (size_t i = 0; i < sheet.count; i++) {
        CHECK(read.items[i].count == sheet.items[i].count);
        for (size_t j = 0; j < sheet.items[i].count; j++)
            CHECK(same(read.items[i].items[j], sheet.items[i].items[j]));
    }
    sheet_parse(mutate(text), sheet.separator);
    const char *const key = mutate("v1-ab-cd-3e8");
    CHECK(key_parse(key).version == 0 || *skip_spaces(key) == 'v');
}

static void rubrics_add_up(void) {
    const char *const text =
        mutate("# Why.\nrecord: 2\nstyle: 1,5 by hand\nchallenge: 2 extra\nlate: 10% a "
               "day\n[lab 02-04, 09]\ndue: 2031-01-19 17:00\nexercise: 4 points\n");
    const bool exists[LAB_NUMBERS] = {[2] = true, [4] = true, [9] = true};
    struct rubric rubric;
    const bool parsed = rubric_parse(text, exists, &rubric, NULL);
    for (int lab = 0; parsed && lab < 10; lab++) {
        const struct scheme scheme = scheme_for(&rubric, lab, lab % 2);
        double total = 0;
        for (size_t i = 0; i < scheme.count; i++) {
            total += scheme.items[i].extra ? 0 : scheme.items[i].points;
            CHECK(scheme.items[i].kind != ITEM_CHALLENGE || lab % 2);
        }
        CHECK(total >= 0 && total == scheme.total && !(scheme.penalty.amount < 0));
    }
}

static const struct {
    const char *name, *student, *id, *rest, *date;
} downloads[] = {
    {"one_101_9001_03.md", "one", "101", "03.md", NULL},
    {"one_two_LATE_101_9001_03_1.md", "one_two", "101", "03_1.md", NULL},
    {"LATE_anon_aB3x9_9001_03.md", "anon_aB3x9", "", "03.md", NULL},
    {"Student One_77_assignsubmission_file_03.md", "Student One", "77", "03.md", NULL},
    {"Participant_77_assignsubmission_file", "Participant", "77", "", NULL},
    {"Week 4 notes_s_01_attempt_2031-02-03-18-05-59_my_03.md", "s_01", "", "my_03.md",
     "2031-02-03 18:05"},
    {"Week4_s01_poging_2031-02-03-08-05-00.txt", "s01", "", ".txt", "2031-02-03 08:05"},
    {"31-77 - Student One - Feb 3, 2031 805 PM", "Student One", "31", "", "2031-02-03 20:05"},
    {"31-77 - One-Two- Feb 3, 2031 1205 AM - a - 03.md", "One-Two", "31", "a - 03.md",
     "2031-02-03 00:05"},
    {"31-77 - One - 3 February 2031 23_59 - 03.md", "One", "31", "03.md", "2031-02-03 23:59"},
    {"31-77 - One - 3 févr. 2031 2359 - 03.md", "One", "31", "03.md", NULL},
};

static void names_split(void) {
    const size_t at = below(COUNT_OF(downloads));
    struct download download = download_named(downloads[at].name);
    CHECK(same(download.student, downloads[at].student) && same(download.id, downloads[at].id) &&
          same(download.rest, downloads[at].rest));
    CHECK(downloads[at].date ? same(format_date(download.upload.date).text, downloads[at].date)
                             : download.upload.date == 0);
    const char *const damaged = mutate(downloads[at].name);
    download = download_named(damaged);
    CHECK(!download.student ||
          (ends_with(damaged, download.rest) && lab_in_name(download.rest) < 100));
    CHECK(kind_of_name(damaged) != FILE_NOTE || lab_in_name(damaged) >= 0);
    CHECK(name_hash(format_string("x %s", damaged)) == name_hash(format_string("%s, X", damaged)));
}

static void dates_are_read(void) {
    static const char *const cases[][2] = {
        {"2031-02-03", "2031-02-03 23:59"},
        {"2031-2-3 17:00:30", "2031-02-03 17:00"},
        {"2031-02-03T17:00", "2031-02-03 17:00"},
        {"2031-02-03 5pm", "2031-02-03 17:00"},
        {"2031-02-03, at 5:30 P.M.", "2031-02-03 17:30"},
        {"2031-02-03 11.59pm", "2031-02-03 23:59"},
        {"2031-02-03 12am", "2031-02-03 00:00"},
        {"2031-02-03 12 pm", "2031-02-03 12:00"},
        {"2031-02-03 noon", "2031-02-03 12:00"},
        {"2031-02-03 5", "write the time"},
        {"2031-02-03 17pm", "write the time"},
        {"2031-02-03 17:00 EST", "write the time"},
        {"2031-02-03 17:00+01", "write the time"},
        {"2031-02-03 5:75pm", "write the time"},
        {"2031-02-30", "that month"},
        {"1/2/2031", "write the year"},
        {"03-02-31", "write the year"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        time_t date;
        const char *error = "";
        const bool read = read_typed_date(cases[i][0], &date, &error);
        fprintf(stderr, "%s\n", cases[i][0]);
        CHECK(starts_with(read ? format_date(date).text : error, cases[i][1]));
    }
}

// Damage never makes the reader of code stray, and a text has all of its own words in order.
static void texts_are_cut(void) {
    const char *const source =
        mutate("/* Sums it. */ uint64_t yours(int n) { return n * 0x1F; } // é\n");
    struct hashes tokens = {0}, words = {0};
    add_tokens(&tokens, &words, source);
    add_words(&words, source);
    CHECK(words_in_order(&tokens, &tokens) == tokens.count);
    CHECK(words_in_order(&words, &tokens) == words_in_order(&tokens, &words));
}

// Every tag in the page is one of the renderer's own.
static void markup_stays_text(const char *note) {
    const char *const seeded =
        format_string("%s\n<x a=\"1\">`<x>` **<x>** _<x>_\n![<x>](\"><x>)\n```\n<x>", note);
    const struct lines lines = cut_lines(mutate(seeded));
    struct text page = {0};
    html_markdown(
        &page, &lines,
        &(struct gallery){&(struct student_file){0}, &(struct student_files){0}, 0, false});
    for (const char *at = page.chars; at && (at = strchr(at, '<')); at++) {
        const char *const tag =
            copy_span(at + 1 + (at[1] == '/'), strcspn(at + 1 + (at[1] == '/'), " >"));
        CHECK(is_one_of(tag, "p h4 b i br code pre div table tr th td"));
    }
}

int main(void) {
    CHECK(lab_in_name("Lab_3 (1).md") == 3 && lab_in_name("2031.md") < 0 &&
          lab_in_name("example.md") < 0);
    CHECK(is_copy_of("03-1.svg", "03.svg") && !is_copy_of("03-scale.svg", "03.svg"));
    CHECK(points_in(" 1,5 ") == 1.5 && points_in("1.0E+01") == 10 &&
          points_in("\xEF\xBC\x92") == 2);
    CHECK(isnan(points_in("-1")) && isnan(points_in("2/3")) && isnan(points_in("1.5.2031")));
    CHECK(lab_in_name("mine_lab2.md") == 2 && lab_in_name("collab2.md") < 0 &&
          lab_in_name("exercise03.c") == 3 && lab_in_name("exercise-1.c") < 0);
    CHECK(name_hash("O'Doe, Zo\xC3\xAB") == name_hash("zoe\xCC\x88-odoe") &&
          name_hash("a1 b2") != name_hash("a2 b1") && id_hash("007") == id_hash(" 7"));
    dates_are_read();
    const char *const note = fixture("note-format-1.md");
    for (int i = 0; i < 1500; i++) {
        struct arena arena = {0};
        arena_enter(&arena);
        sheets_round_trip();
        rubrics_add_up();
        names_split();
        texts_are_cut();
        markup_stays_text(i % 10 ? "" : note);
        arena_release(&arena);
    }
    return 0;
}
