// The points that a note can earn, when it is due and what lateness costs, from a plain-text file
// such as expected/rubric.txt.
#ifndef RUBRIC_H
#define RUBRIC_H

#include "common/common.h"

#include <time.h>

enum item_kind {
    ITEM_PREDICTIONS,
    ITEM_RECORD,
    ITEM_ANSWERS,
    ITEM_EXERCISE,
    ITEM_CHALLENGE,
    ITEM_BY_HAND
};

enum { RUBRIC_MOST_ITEMS = 16, LAB_NUMBERS = 100 };

struct item {
    const char *name;
    double points;
    enum item_kind kind;
    bool extra; // Its points are earned on top of the total, and are no part of it.
};

struct penalty {
    double amount; // NAN when none is set.
    bool percent;  // Of the lab's total; otherwise `amount` is points.
    bool daily;    // For each day that has begun; otherwise once.
};

// How one lab is marked.
struct scheme {
    struct item items[RUBRIC_MOST_ITEMS];
    size_t count;
    double total;
    time_t due; // 0 when none is set.
    struct penalty penalty;
    uint32_t hash; // Changes with anything that could change a mark. Never 0.
};

// The lines under one heading, such as [lab 02-05]. The first part has none, and is for every lab.
struct rubric_part {
    bool labs[LAB_NUMBERS];
    struct scheme scheme;
};

struct rubric {
    struct rubric_part *items;
    size_t count, capacity;
};

// `exists` says which labs the course has. An error starts with its line's number.
bool rubric_parse(const char *text, const bool exists[LAB_NUMBERS], struct rubric *rubric,
                  const char **error);
// Ends the program, naming the line, when the file has an error.
struct rubric rubric_read(const char *path);

struct scheme scheme_for(const struct rubric *rubric, int lab, bool has_challenge);
// The most that an item can get. Past the last item, it is the whole lab's, extra points included.
double most_points(const struct scheme *scheme, size_t item);
// The hash that the scheme would have with that deadline.
uint32_t scheme_hash(const struct scheme *scheme, time_t due);

// Reads 2, 1.5 or 1,5. NAN for anything else, such as a negative number.
double points_in(const char *cell);
// The same, where `unit` may follow the number, as in "2 days". `unit` is in the singular.
double number_in(const char *cell, const char *unit);

#endif
