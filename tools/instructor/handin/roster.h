// The roster: who is enrolled, from a gradebook that an LMS exported or from a plain CSV.
#ifndef ROSTER_H
#define ROSTER_H

#include "instructor/handin/file_names.h"

enum detail {
    DETAIL_NAME,
    DETAIL_FIRST_NAME,
    DETAIL_LAST_NAME,
    DETAIL_CANVAS_ID,
    DETAIL_NUMBER, // The institution's.
    DETAIL_LOGIN,
    DETAIL_EMAIL,
    DETAIL_HANDLE,     // What the student's folder or repository is called.
    DETAIL_IDENTIFIER, // Moodle's "Participant 31", or whatever GitHub Classroom was given.
    DETAIL_SECTION,
    DETAIL_COUNT
};

struct person {
    const char
        *details[DETAIL_COUNT]; // Empty where the roster has none, but there is always a name.
};

struct roster {
    struct person *items;
    size_t count, capacity;
    enum lms lms; // Canvas or Moodle, if the headings tell.
};

// Ends the program when the file lists nobody.
struct roster roster_read(const char *path);
// The login, or else the email address; empty without either.
const char *login_of(const struct person *person);

// Hashes that are the same for two spellings of one thing, and 0 for an empty text.
// Of a login or a number, without its case or the leading zeros that a spreadsheet drops.
uint64_t id_hash(const char *id);
// Of a name's words in any order, without accents: "Doe, Zoë" is zoe-doe.
uint64_t name_hash(const char *name);

#endif
