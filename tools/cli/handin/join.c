// Matches a hand-in to the roster by the best evidence it has: Canvas's id, then the name of its
// folder or file, and last what the student wrote after `Student:`.
#include "cli/handin/join.h"

#include "cli/note/letters.h"

#include <stdlib.h>
#include <string.h>

// Frees `name`. Canvas calls "Doe, Zoe" doezoe in a file's name.
static void enter_name(struct lookup *lookup, char *name, size_t holder) {
    char *const squeezed = letters_of(name);
    lookup_add(lookup, name_hash(name), holder);
    lookup_add(lookup, name_hash(squeezed), holder);
    free(squeezed);
    free(name);
}

void enter_person(struct lookup *lookup, const struct person *person, size_t holder) {
    char *const *const details = person->details;
    for (enum detail detail = DETAIL_NUMBER; detail <= DETAIL_HANDLE; detail++) {
        char *const before_at = copy_span(details[detail], strcspn(details[detail], "@"));
        lookup_add(lookup, id_hash(details[detail]), holder);
        lookup_add(lookup, id_hash(before_at), holder);
        free(before_at);
    }
    enter_name(lookup, copy_string(details[DETAIL_NAME]), holder);
    if (*details[DETAIL_LAST_NAME])
        enter_name(lookup,
                   format_string("%s %s", details[DETAIL_LAST_NAME], details[DETAIL_FIRST_NAME]),
                   holder);
}

size_t find_person(const struct lookup *lookup, const char *text) {
    const bool is_id = lookup_holders(lookup, id_hash(text))->count > 0;
    return lookup_only(lookup, is_id ? id_hash(text) : name_hash(text));
}

// A repository is often called ASSIGNMENT-HANDLE. A number alone at its end is too weak to go by.
static size_t find_by_ending(const struct lookup *lookup, const char *name) {
    size_t found = NOBODY;
    for (const char *at = name; found == NOBODY && (at = strpbrk(at, "-_"));)
        if (strlen(++at) > 4 || at[strspn(at, "0123456789")])
            found = lookup_only(lookup, id_hash(at));
    return found;
}

// The whole line, as in "Zoe Doe", or a word of it, as in "Zoe Doe (zdoe)".
static size_t find_by_signature(const struct lookup *lookup, const char *signature) {
    size_t found = find_person(lookup, signature);
    const char *const bracket = strpbrk(signature, "(<,");
    if (found == NOBODY && bracket) {
        char *const id = copy_span(bracket + 1, strcspn(bracket + 1, ")>"));
        found = lookup_only(lookup, id_hash(id));
        free(id);
    }
    return found;
}

static size_t signed_as(const struct lookup *lookup,                         const struct student *student) {
    size_t found = NOBODY;
    for (size_t i = student->files.count; i-- > 0 && found == NOBODY;) {
        if (student->files.items[i].kind != FILE_NOTE)
            continue;
        struct note note = handed_note(&student->files.items[i], &(struct note){0});
        found = note.student ? find_by_signature(lookup, note.student) : NOBODY;
        note_free(&note);
    }
    return found;
}

static size_t named_as(const struct lookup *lookup, const struct roster *roster,
                       const struct student *student) {
    // The instructor may have written "Zoe Doe (701)" in the roster, to settle it.
    for (size_t i = 0; i < roster->count; i++)
        if (same(roster->items[i].details[DETAIL_HANDLE], student->label))
            return i;
    if (student->lms == LMS_CANVAS && roster->lms == LMS_CANVAS && *student->id) {
        for (size_t i = 0; i < roster->count; i++)
            if (same(roster->items[i].details[DETAIL_CANVAS_ID], student->id))
                return i;
        return NOBODY;
    }
    const size_t found = find_person(lookup, student->name);
    return found != NOBODY ? found : find_by_ending(lookup, student->name);
}

static uint64_t claim(size_t person, size_t batch) {
    return person == NOBODY ? 0 : (uint64_t)(person + 1) << 32 | batch;
}

static void match(struct handins *handins, const struct roster *roster) {
    struct lookup people = {0}, claims = {0};
    for (size_t i = 0; i < roster->count; i++)
        enter_person(&people, &roster->items[i], i);
    size_t *const signers = NEW(size_t, handins->count);
    for (size_t i = 0; i < handins->count; i++) {
        struct student *const student = &handins->items[i];
        const size_t named = named_as(&people, roster, student);
        signers[i] = named == NOBODY ? signed_as(&people, student) : NOBODY;
        student->person = named == NOBODY ? NULL : &roster->items[named];
        lookup_add(&claims, claim(named == NOBODY ? signers[i] : named, student->batch), i);
    }
    // A copied note carries its author's signature, so one counts only where nobody else has it.
    for (size_t i = 0; i < handins->count; i++)
        if (lookup_only(&claims, claim(signers[i], handins->items[i].batch)) == i)
            handins->items[i].person = &roster->items[signers[i]];
    free(signers);
    lookup_free(&claims);
    lookup_free(&people);
}

static void join_to_roster(struct handins *handins, const struct roster *roster) {
    match(handins, roster);
    for (size_t i = 0; i < roster->count; i++) {
        const struct person *const person = &roster->items[i];
        handins_add(handins, person->details[DETAIL_NAME],
                    *login_of(person) ? login_of(person) : person->details[DETAIL_NUMBER])
            ->person = person;
    }
    size_t *const firsts = NEW(size_t, roster->count); // From 1.
    for (size_t i = 0; i < handins->count; i++) {
        struct student *const student = &handins->items[i];
        size_t *const first = student->person ? &firsts[student->person - roster->items] : NULL;
        if (first && *first)
            student_absorb(&handins->items[*first - 1], student);
        else if (first)
            *first = i + 1;
    }
    free(firsts);
}

// Namesakes show themselves by being in one download together.
static void join_weeks(struct handins *handins) {
    for (size_t first = 0, end = 0; first < handins->count; first = end) {
        struct student *const student = &handins->items[first];
        bool one = true;
        for (; end < handins->count && same(handins->items[end].name, student->name); end++) {
            one &= handins->items[end].lms == LMS_MOODLE;
            for (size_t i = first; i < end; i++)
                one &= handins->items[i].batch != handins->items[end].batch;
        }
        for (size_t i = first + 1; one && i < end; i++)
            student_absorb(student, &handins->items[i]);
    }
}

void join_students(struct handins *handins, const struct roster *roster) {
    if (roster->count > 0)
        join_to_roster(handins, roster);
    else
        join_weeks(handins);
    handins_arrange(handins);
}
