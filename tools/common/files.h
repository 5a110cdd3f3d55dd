// Reads text files as people save them, replaces files safely, and lists folders.
#ifndef FILES_H
#define FILES_H

#include "common/encoding.h"

#include <signal.h>

enum { TEXT_FILE_LIMIT_MIB = 16 };

// Adds the file as it is to `bytes`. Returns 0 or an errno, which is EFBIG past `limit`.
int read_bytes(const char *path, size_t limit, struct text *bytes);

// Makes plain UTF-8 with \n line ends from UTF-8 or UTF-16, with or without a BOM, with any line
// ends and with non-breaking spaces. NULL when the bytes are not text.
char *decode_text(const unsigned char *bytes, size_t length);

// The decoded file. On NULL, `*error` finishes "cannot read X:".
char *read_text(const char *path, const char **error);

// Reads the same kinds of text a line at a time, in bounded memory. Its buffers belong to the arena
// of the first call. Set `file` and `limit`, and zero the rest.
struct line_reader {
    FILE *file;
    size_t limit; // Bytes of a line beyond this are dropped.

    struct text line; // The latest line, without its end. The caller may change its bytes.
    size_t number;    // Counted from 1.
    bool too_long;    // The latest line met the limit.
    bool binary;      // A zero byte has been met. Each is dropped.

    enum encoding encoding;
    struct text block;
    size_t at;
    bool after_return;
};

// False at the end of the file, or on an error, which ferror then shows.
bool next_line(struct line_reader *reader);

// Replaces the file whole or not at all, whatever kills the program or fills the disk. Keeps its
// permissions, and writes through a link. On false, `*error` finishes "cannot write X:".
bool replace_file(const char *path, const char *bytes, size_t length, const char **error);

// The same for a file too large to hold, one at a time: begin, write to `file` unless it is NULL,
// and finish in either case.
struct replacement {
    FILE *file;
    char *path, *temporary;
    int lock, error;
    sigset_t signals_before;
    bool derived; // Set it for a file that can be made again: finishing need not wait for the disk.
};

struct replacement replacement_begin(const char *path);
bool replacement_finish(struct replacement *replacement, const char **error);
// In place of finishing: leaves the file as it was.
void replacement_cancel(struct replacement *replacement);

// The sorted names in a folder, without the hidden ones; none when it cannot be read.
struct strings list_folder(const char *path);

bool file_exists(const char *path);
// From /, and through every link. NULL when there is no such file.
char *real_path(const char *path);

#endif
