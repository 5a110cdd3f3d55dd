// Renders the few shapes of Markdown that notes and marking guides use.
#include "instructor/pages/html.h"

#include "common/encoding.h"

void html_add(struct text *page, const char *markup) {
    text_add(page, markup, strlen(markup));
}

void html_wrap(struct text *page, const char *before, const char *text, const char *after_it) {
    html_add(page, before);
    add_escaped(page, text);
    html_add(page, after_it);
}

// Where the `code`, **bold** or _stress_ that opens at `at` closes; NULL if none does.
static const char *span_end(const char *line, const char *at, const char *mark) {
    const char *const inner = at + strlen(mark);
    if (*mark != '`' && (*inner == ' ' || (at > line && isalnum((unsigned char)at[-1]))))
        return NULL;
    const char *const end = strstr(inner, mark);
    const bool closes =
        end && end > inner &&
        (*mark == '`' || (end[-1] != ' ' && !isalnum((unsigned char)end[strlen(mark)])));
    return closes ? end : NULL;
}

// The line is escaped first, which changes none of Markdown's marks. One with no marks is then
// done.
static void add_inline(struct text *page, const char *markdown) {
    static const char marks[] = "\\`*_";
    struct text escaped = {0};
    add_escaped(strpbrk(markdown, marks) ? &escaped : page, markdown);
    for (const char *const line = escaped.chars, *at = line; at && *at;) {
        const size_t plain = strcspn(at, marks);
        text_add(page, at, plain);
        if (!*(at += plain))
            return;
        const char *const mark = *at == '`'     ? "`"
                                 : *at == '_'   ? "_"
                                 : *at != '*'   ? NULL
                                 : at[1] == '*' ? "**"
                                                : "*";
        const char *const end = mark ? span_end(line, at, mark) : NULL;
        if (!end) {
            at += *at == '\\' && ispunct((unsigned char)at[1]);
            text_add(page, at++, 1);
            continue;
        }
        const char *const tag = *mark == '`' ? "code" : mark[1] ? "b" : "i";
        at += strlen(mark);
        text_printf(page, "<%s>%.*s</%s>", tag, (int)(end - at), at, tag);
        at = end + strlen(mark);
    }
}

// Each three bytes become four digits of six bits. An = stands for each byte that the last lacks.
static void add_base64(struct text *page, struct text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const size_t padding = (3 - bytes->length % 3) % 3;
    text_add(bytes, "\0\0", padding);
    const size_t groups = bytes->length / 3;
    const unsigned char *in = (const unsigned char *)bytes->chars;
    char *const encoded = NEW(char, 4 * groups);
    for (char *out = encoded; out < encoded + 4 * groups; in += 3, out += 4) {
        const int bits = in[0] << 16 | in[1] << 8 | in[2];
        out[0] = digits[bits >> 18];
        out[1] = digits[bits >> 12 & 63];
        out[2] = digits[bits >> 6 & 63];
        out[3] = digits[bits & 63];
    }
    text_add(page, encoded, 4 * groups - padding);
    text_add(page, "==", padding);
}

static bool read_picture(const char *name, struct gallery *gallery, struct text *bytes,
                         const char **error) {
    enum { LIMIT_KIB = 512, MOST_PICTURES = 8 };
    const struct student_file *const file = picture_file(gallery->files, gallery->note, name);
    if (!file)
        return set_error(error, "no SVG of that name came with this note");
    if (gallery->left_out)
        return set_error(
            error, "this page is too large for pictures; make one for fewer labs with --labs");
    if (gallery->shown++ >= MOST_PICTURES)
        return set_error(error, "a note shows at most %d", MOST_PICTURES);
    return read_student_bytes(file, (size_t)LIMIT_KIB << 10, bytes, error);
}

// A student's SVG goes in as an image, where it can neither run nor fetch anything.
static void add_picture(struct text *page, const char *name, struct gallery *gallery) {
    struct text bytes = {0};
    const char *error = "";
    if (read_picture(name, gallery, &bytes, &error)) {
        html_wrap(page, "<img loading=lazy alt=\"", name, "\" src=\"data:image/svg+xml;base64,");
        add_base64(page, &bytes);
        html_add(page, "\">\n");
    } else {
        html_wrap(page, "<p class=quiet>The picture ", name, " is not shown: ");
        html_wrap(page, "", error, ".</p>\n");
    }
}

// Each of these returns the line after what it took.
static size_t add_code(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<pre>");
    while (++at < lines->count && !is_fence(lines->items[at]))
        html_wrap(page, "", lines->items[at], "\n");
    html_add(page, "</pre>\n");
    return at + 1;
}

// The tables that scale and counters put in a note are indented, and keep their columns.
static size_t add_indented(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<pre>");
    for (; at < lines->count && starts_with(lines->items[at], "    "); at++)
        html_wrap(page, "", lines->items[at] + 4, "\n");
    html_add(page, "</pre>\n");
    return at;
}

static size_t add_table(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<div class=wide><table>");
    for (const size_t header = at; at < lines->count && strchr(lines->items[at], '|'); at++) {
        if (at == header + 1)
            continue;
        const struct strings cells = row_cells(lines->items[at]);
        html_add(page, "<tr>");
        for (size_t i = 0; i < cells.count; i++) {
            html_add(page, at == header ? "<th>" : "<td>");
            add_inline(page, cells.items[i]);
        }
    }
    html_add(page, "</table></div>\n");
    return at;
}

static bool starts_table(const struct lines *lines, size_t at) {
    return at + 1 < lines->count && is_rule_row(lines->items[at + 1]) &&
           strchr(lines->items[at], '|');
}

static size_t add_paragraph(struct text *page, const struct lines *lines, size_t at) {
    const char *const item = after_bullet(lines->items[at]);
    html_add(page, item ? "<p dir=auto class=item>" : "<p dir=auto>");
    add_inline(page, item ? item : lines->items[at]);
    while (++at < lines->count) {
        const char *const line = skip_spaces(lines->items[at]);
        if (!*line || *line == '#' || after_bullet(line) || is_fence(line) || is_picture(line) ||
            starts_table(lines, at))
            break;
        const char *const after_number = line + strspn(line, "0123456789");
        html_add(page, after_number > line && starts_with(after_number, ". ") ? "<br>" : "\n");
        add_inline(page, line);
    }
    html_add(page, "</p>\n");
    return at;
}

void html_markdown(struct text *page, const struct lines *lines, struct gallery *gallery) {
    for (size_t at = 0; at < lines->count;) {
        const char *const line = skip_spaces(lines->items[at]);
        const char *const title = *line ? heading_at(lines, at) : NULL;
        if (!*line || is_underline(line)) {
            at++;
        } else if (is_fence(line)) {
            at = add_code(page, lines, at);
        } else if (starts_with(lines->items[at], "    ") && !after_bullet(line)) {
            at = add_indented(page, lines, at);
        } else if (title) {
            html_add(page, "<h4 dir=auto>");
            add_inline(page, title);
            html_add(page, "</h4>\n");
            at++;
        } else if (is_picture(line)) {
            if (gallery)
                add_picture(page, picture_name(line), gallery);
            at++;
        } else {
            at = starts_table(lines, at) ? add_table(page, lines, at)
                                         : add_paragraph(page, lines, at);
        }
    }
}

void html_markdown_text(struct text *page, const char *markdown, struct gallery *gallery) {
    const struct lines lines = cut_lines(copy_string(markdown));
    html_markdown(page, &lines, gallery);
}
