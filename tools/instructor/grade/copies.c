//
// Compares a lab's notes and code with each other, and with the course's own files.
#include "instructor/grade/copies.h"

#include "base/files.h"
#include "cli/note/letters.h"
#include "instructor/grade/likeness.h"

enum {
    PROSE_PHRASE = 4, // Words.
    CODE_PHRASE = 10, // Tokens: about one statement.
    FEWEST_WORDS = 10,
    // Pasted text has this many of the lesson's phrases among 32 in a row. A copy that changes
    // every seventh word keeps 13, and a quoted clause of 12 words has 9.
    PASTED_PHRASES = 12,
    // Two students' code is alike with this many phrases that the course's files do not have.
    FEWEST_CODE_PHRASES = 25,
    FEWEST_COMMENT_PHRASES = 8
};

static uint64_t hash_letters(uint64_t hash, const char *string) {
    char *const letters = letters_of(string ? string : "");
    hash = hash_string(hash, letters);
    free(letters);
    return hash;
}

struct gist gist_of(const struct note *note) {
    struct gist gist = {0};
    const struct record *const record = &note->record;
    if (record->fields[FIELD_ID])
        gist.identity = hash_letters(HASH_START, record->fields[FIELD_ID]);
    // Two machines of one kind can agree on every figure, but hardly in the same second too.
    if (record->fields[FIELD_LATEST_RUN]) {
        gist.figures = hash_letters(HASH_START, record->fields[FIELD_LATEST_RUN]);
        for (size_t i = 0; i < record->rows.count; i++)
            gist.figures = hash_letters(gist.figures, record->rows.items[i].cells[COLUMN_INTERVAL]);
    }
    for (size_t i = 0; i < note->answers.count; i++)
        if (note->answers.items[i].markdown.length > 0)
            add_words(&gist.words, note->answers.items[i].markdown.chars);
    return gist;
}

// Frees the words.
static void enter_phrases(struct lookup *known, struct hashes *words, size_t length) {
    const struct hashes phrases = phrases_of(words, length);
    for (size_t i = 0; i < phrases.count; i++)
        lookup_add(known, phrases.items[i], 0);
    free(phrases.items);
    free(words->items);
}

// The phrases of the lab's lesson, hints and marking guide, and of its code and solutions.
struct course_text {
    struct lookup prose, code;
};

static void read_course_folder(struct course_text *known, char *folder, bool with_code) {
    struct strings names = list_folder(folder);
    for (size_t i = 0; i < names.count; i++) {
        const char *const name = names.items[i];
        const bool code = with_code && has_ending(name, "c h");
        const bool prose =
            (has_ending(name, "md") && !same(name, "note.md") && !starts_with(name, "template")) ||
            ends_with(name, "hints");
        char *const path = format_string("%s/%s", folder, name);
        char *const text = code || prose ? read_text(path, NULL) : NULL;
        struct hashes words = {0}, tokens = {0}, unwanted = {0};
        if (text && prose)
            add_words(&words, text);
        // Lessons and hints show code too.
        if (text && with_code)
            add_tokens(&tokens, prose ? &unwanted : &words, text);
        enter_phrases(&known->prose, &words, PROSE_PHRASE);
        enter_phrases(&known->code, &tokens, CODE_PHRASE);
        free(unwanted.items);
        free(text);
        free(path);
    }
    strings_free(&names);
    free(folder);
}

static struct course_text read_course(const struct lab_folder *lab, bool with_code) {
    struct course_text known = {0};
    read_course_folder(&known, lab_path(lab, ""), with_code);
    read_course_folder(&known, expected_path(lab, ""), with_code);
    return known;
}

// Takes the known phrases out. Returns how many there were, or 0 if they were only scattered.
static size_t remove_known(struct hashes *phrases, const struct lookup *known) {
    const size_t before = phrases->count;
    uint32_t latest = 0; // A bit for each of the last 32 phrases.
    bool pasted = false;
    phrases->count = 0;
    for (size_t i = 0; i < before; i++) {
        const bool is_known = lookup_holders(known, phrases->items[i])->count > 0;
        latest = latest << 1 | is_known;
        pasted |= is_known && __builtin_popcount(latest) >= PASTED_PHRASES;
        if (!is_known)
            phrases->items[phrases->count++] = phrases->items[i];
    }
    return pasted ? before - phrases->count : 0;
}

// A worked note that students were given, expected/NN/example-note, is compared like one more
// student, after the last.
static struct gist example_gist(const struct graded_lab *lab) {
    char *const path = expected_path(&lab->folder, "example-note");
    struct note note = note_read(path, &lab->template);
    const struct gist gist = note_is_for(&note, &lab->folder) ? gist_of(&note) : (struct gist){0};
    note_free(&note);
    free(path);
    return gist;
}

static const char *owner(const struct graded_lab *lab, size_t text, size_t students) {
    return text == students ? "the worked example" : lab->entries[text].student->label;
}

static void flag_records(struct graded_lab *lab, const struct gist *gists, size_t students) {
    struct lookup records = {0};
    for (size_t i = 0; i <= students; i++) {
        lookup_add(&records, gists[i].identity, i);
        lookup_add(&records, gists[i].figures, i);
    }
    for (size_t i = 0; i < students; i++) {
        size_t twin = lookup_other(&records, gists[i].identity, i);
        twin = twin != NOBODY ? twin : lookup_other(&records, gists[i].figures, i);
        if (twin != NOBODY)
            raise_flag(&lab->entries[i], FLAG_SAME_RECORD,
                       format_string("%s has this record too", owner(lab, twin, students)));
    }
    lookup_free(&records);
}

// How many of a note's words its twin has, or 0 when chance could explain it. It takes half of the
// phrases wherever they stand, or a tenth of them and 70% of the words in order.
static double shared_words(const struct gist *gists, size_t self, struct twin twin) {
    const double words = (double)gists[self].words.count;
    if (words < FEWEST_WORDS || twin.shared < 3 || 10 * twin.shared < twin.counted)
        return 0;
    const double in_order = (double)words_in_order(&gists[self].words, &gists[twin.other].words);
    const double anywhere = (double)twin.shared + PROSE_PHRASE - 1;
    return anywhere >= 0.5 * words || in_order >= 0.7 * words ? fmax(in_order, anywhere) : 0;
}

static void flag_prose(struct graded_lab *lab, const struct gist *gists,
                       const struct hashes *phrases, size_t students) {
    struct twin *const twins = find_twins(phrases, students + 1, SIZE_MAX);
    struct closest {
        size_t other;
        double words;
    } *const closest = NEW(struct closest, students + 1);
    for (size_t i = 0; i <= students; i++) {
        const double words = shared_words(gists, i, twins[i]);
        if (words > closest[i].words)
            closest[i] = (struct closest){twins[i].other, words};
        if (words > 0 && words > closest[twins[i].other].words)
            closest[twins[i].other] = (struct closest){i, words};
    }
    for (size_t i = 0; i < students; i++)
        if (closest[i].words > 0)
            raise_flag(&lab->entries[i], FLAG_SAME_PROSE,
                       format_string("%s has about %.0f%% of this wording too",
                                     owner(lab, closest[i].other, students),
                                     10 * round(10 * fmin(1, closest[i].words /
                                                                 (double)gists[i].words.count))));
    free(closest);
    free(twins);
}

void flag_copied_notes(struct graded_lab *lab, struct gist *gists, size_t students) {
    gists[students] = example_gist(lab);
    flag_records(lab, gists, students);
    struct course_text known = read_course(&lab->folder, false);
    struct hashes *const phrases = NEW(struct hashes, students + 1);
    for (size_t i = 0; i <= students; i++) {
        phrases[i] = phrases_of(&gists[i].words, PROSE_PHRASE);
        const size_t pasted = remove_known(&phrases[i], &known.prose);
        if (pasted > 0 && i < students)
            raise_flag(&lab->entries[i], FLAG_SAME_PROSE,
                       format_string("the lesson, its hints or the marking guide have about %zu of "
                                     "these words too",
                                     pasted + PROSE_PHRASE - 1));
    }
    flag_prose(lab, gists, phrases, students);
    for (size_t i = 0; i <= students; i++) {
        free(phrases[i].items);
        free(gists[i].words.items);
    }
    free(phrases);
    free(gists);
    lookup_free(&known.prose);
    lookup_free(&known.code);
}

// What the course's files have is the obvious answer, and so is what a tenth of the class wrote.
// Of the rest, a copy has four fifths. Frees the phrases.
static void pair_up(struct hashes *phrases, size_t students, size_t fewest, size_t *others) {
    struct twin *const twins = find_twins(phrases, students, students > 50 ? students / 10 : 5);
    for (size_t i = 0; i < students; i++) {
        if (twins[i].shared >= fewest && 5 * twins[i].shared >= 4 * twins[i].counted) {
            others[i] = twins[i].other + 1;
            others[twins[i].other] = others[twins[i].other] ? others[twins[i].other] : i + 1;
        }
        free(phrases[i].items);
    }
    free(twins);
    free(phrases);
}

void flag_copied_code(struct graded_lab *lab, enum task task, char *const *sources,
                      size_t students) {
    struct course_text known = read_course(&lab->folder, true);
    struct hashes *const code = NEW(struct hashes, students);
    struct hashes *const comments = NEW(struct hashes, students);
    for (size_t i = 0; i < students; i++) {
        struct hashes tokens = {0}, words = {0};
        add_tokens(&tokens, &words, sources[i] ? sources[i] : "");
        code[i] = phrases_of(&tokens, CODE_PHRASE);
        comments[i] = phrases_of(&words, PROSE_PHRASE);
        remove_known(&code[i], &known.code);
        remove_known(&comments[i], &known.prose);
        free(tokens.items);
        free(words.items);
    }
    // Each student's twin, counted from 1.
    size_t *const by_code = NEW(size_t, students), *const by_comments = NEW(size_t, students);
    pair_up(code, students, FEWEST_CODE_PHRASES, by_code);
    pair_up(comments, students, FEWEST_COMMENT_PHRASES, by_comments);
    for (size_t i = 0; i < students; i++)
        if (by_code[i] || by_comments[i])
            raise_flag(
                &lab->entries[i], FLAG_SAME_EXERCISE,
                format_string("%s has the same %s in %s.c",
                              owner(lab, (by_code[i] ? by_code : by_comments)[i] - 1, students),
                              by_code[i] ? "unusual code, whatever the names," : "comments",
                              task_name(task)));
    free(by_code);
    free(by_comments);
    lookup_free(&known.prose);
    lookup_free(&known.code);
}
