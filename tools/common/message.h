// The one format in which our programs pass data to each other. A message has a record on each
// line, with its kind first and tabs between its fields. Both ends are built from one checkout, and
// nobody stores a message.
//
// Writing and reading are one piece of code, so the two cannot disagree. Each `transfer_` function
// moves a field between a variable and the message, in the message's direction:
//
//     static void transfer_point(struct message *message, struct point *point) {
//         transfer_record(message, "point");
//         transfer_real(message, &point->x);
//         transfer_real(message, &point->y);
//     }
#ifndef MESSAGE_H
#define MESSAGE_H

#include "common/common.h"

// Zero it to write. Set `unread` to read.
struct message {
    struct text written;
    const char *unread;
    bool broken; // What was read is not what the writer writes. Later fields read as empty or 0.
};

// Starts a record of this kind.
void transfer_record(struct message *message, const char *kind);
// The same for one that may be absent. A writer starts it if it is `wanted`, and a reader if the
// next line is of the kind.
bool transfer_record_if(struct message *message, const char *kind, bool wanted);
// A tab or a line end in the text becomes a space.
void transfer_chars(struct message *message, char *chars, size_t room);
#define transfer_text(message, array) transfer_chars(message, array, sizeof(array))
void transfer_real(struct message *message, double *value);
void transfer_size(struct message *message, size_t *value);
// For an enum, a bool or any other whole number. Returns the value to store.
uint64_t transfer_whole(struct message *message, uint64_t value, uint64_t most);
// A last field, by which a reader knows that the message was not cut short.
void transfer_end(struct message *message);

// A record for each item of a list.
#define TRANSFER_LIST(message, kind, type, list, transfer_item)                     \
    for (size_t i = 0; transfer_record_if(message, kind, i < (list)->count); i++) { \
        if (i == (list)->count)                                                     \
            APPEND(type, list, (type){0});                                          \
        transfer_item(message, &(list)->items[i]);                                  \
    }

#endif
