// What a file's name says: what it holds, which lab it is for, and, in a download from a learning
// management system (LMS), whose it is and when it came.
#ifndef FILE_NAMES_H
#define FILE_NAMES_H

#include "common/common.h"

#include <time.h>

enum file_kind {
    FILE_NOTE,
    FILE_PICTURE,
    FILE_EXERCISE,
    FILE_CHALLENGE,
    FILE_HELPER, // Any other C source or header.
    FILE_ZIP,
    FILE_OTHER,
    FILE_IGNORED // It lies in a part of a checkout that is not read, so it is only reported.
};

// 3 for 03.md, 3.md, lab03.md, 03-chains.md, "03 (1).md" or mine_lab3.md; -1 when it has no lab.
int lab_in_name(const char *name);
enum file_kind kind_of_name(const char *name);
// Whether the name ends in a point and one of `endings`, such as "md txt", in either case.
bool has_ending(const char *name, const char *endings);
// The name without the UUID that Canvas adds to one that was uploaded many times, as in
// exercise-c27f5e0a-1b2c-4d3e-8f40-5a6b7c8d9e0f.c.
const char *without_uuid(const char *name);
// Whether `name` is `wanted`, as it is or as an upload renames it: 03-1.svg for 03.svg.
bool is_copy_of(const char *name, const char *wanted);

enum lms { LMS_NONE, LMS_CANVAS, LMS_MOODLE, LMS_BLACKBOARD, LMS_BRIGHTSPACE };

struct upload {
    double order;     // Higher for a later upload; 0 when the name does not tell.
    time_t date;      // 0 when the name has none.
    bool late;        // Canvas says so, and gives no date.
    bool from_moodle; // Then `order` is only an id, which Moodle may have given before the upload.
};

// The parts of a name in a download.
struct download {
    enum lms lms; // LMS_NONE when the name is not a download's, and the rest is then empty.
    char *student, *id;
    const char *rest; // The student's own name for the file.
    struct upload upload;
};

// Canvas:      NAME_[LATE_]USER_FILE_rest
// Moodle:      NAME_ID_assignsubmission_file_rest
// Blackboard:  TITLE_LOGIN_attempt_DATE_rest, with a receipt whose rest is ".txt"
// Brightspace: USER-ASSIGNMENT - NAME - DATE - rest
struct download download_named(const char *name);

#endif
