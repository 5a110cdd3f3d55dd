// Turns the bytes of a file into UTF-8 text, and back. libc's iconv does the work, here and nowhere
// else. A file may be UTF-8 or UTF-16, and a byte that is not UTF-8 is read as Windows-1252.
#ifndef ENCODING_H
#define ENCODING_H

#include "common/common.h"

enum encoding { ENCODING_BYTES, ENCODING_UTF16_LE, ENCODING_UTF16_BE };
enum encoding encoding_of(const unsigned char *bytes, size_t length);

// Both add to `text`. ENCODING_BYTES passes through as it is.
void add_decoded(struct text *text, const unsigned char *bytes, size_t length,
                 enum encoding encoding);
void add_encoded(struct text *text, const char *utf8, size_t length, enum encoding encoding);

// A copy that is valid UTF-8.
char *as_utf8(const char *bytes);
// Steps over one character, and returns its Unicode number.
uint32_t next_code(const char **at);
void add_utf8(struct text *text, uint32_t code);
// Adds any bytes as text in HTML or SVG, where they may stand in an element or between double
// quotes. A character that XML forbids becomes a question mark.
void add_escaped(struct text *text, const char *bytes);

#endif
