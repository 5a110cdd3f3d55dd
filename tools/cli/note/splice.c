#include "cli/note/splice.h"

#include "base/encoding.h"

struct file {
    const unsigned char *bytes;
    size_t length, width; // Of the whole, and of one unit.
    enum encoding encoding;
};

// 0 past the end.
static uint32_t unit_at(const struct file *file, size_t at) {
    if (at >= file->length || file->encoding == ENCODING_BYTES)
        return at < file->length ? file->bytes[at] : 0;
    const bool big = file->encoding == ENCODING_UTF16_BE;
    return (uint32_t)file->bytes[at + !big] << 8 | file->bytes[at + big];
}

static size_t line_start(const struct file *file, size_t line) {
    size_t at = unit_at(file, 0) == 0xFEFF                               ? 2
                : starts_with((const char *)file->bytes, "\xEF\xBB\xBF") ? 3
                                                                         : 0;
    for (; line > 0 && at < file->length; at += file->width)
        line -= unit_at(file, at) == '\n' ||
                (unit_at(file, at) == '\r' && unit_at(file, at + file->width) != '\n');
    return at;
}

static const char *line_end(const struct file *file) {
    for (size_t at = 0; at < file->length && unit_at(file, at) != '\n'; at += file->width)
        if (unit_at(file, at) == '\r')
            return unit_at(file, at + file->width) == '\n' ? "\r\n" : "\r";
    return "\n";
}

static void add_lines(struct text *out, const char *lines, const struct file *file) {
    const char *const ending = line_end(file);
    for (size_t length; *lines; lines += length + (lines[length] == '\n')) {
        add_encoded(out, lines, length = strcspn(lines, "\n"), file->encoding);
        if (lines[length])
            add_encoded(out, ending, strlen(ending), file->encoding);
    }
}

struct text splice_block(const struct note *note, const char *block) {
    struct file file = {(const unsigned char *)note->bytes.chars, note->bytes.length, .width = 1};
    file.encoding = encoding_of(file.bytes, file.length);
    file.width += file.encoding != ENCODING_BYTES;
    const size_t first = line_start(&file, note->block_first);
    const size_t end = line_start(&file, note->block_end);
    const uint32_t before = note->block_first > 0 ? unit_at(&file, first - file.width) : '\n';

    struct text out = {0};
    text_add(&out, note->bytes.chars, first);
    add_lines(&out, before == '\n' || before == '\r' ? "" : "\n", &file);
    add_lines(&out, block, &file);
    text_add(&out, note->bytes.chars + end, file.length - end);
    return out;
}
