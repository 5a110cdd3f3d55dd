// Renders the few shapes of Markdown that notes and marking guides use.
#include "instructor/pages/html.h"

void html_add(struct text *page, const char *markup) {
    text_add(page, markup, strlen(markup));
}

static void add_character(struct text *page, const char *at) {
    switch (*at) {
    case '&': html_add(page, "&amp;"); break;
    case '<': html_add(page, "&lt;"); break;
    case '>': html_add(page, "&gt;"); break;
    case '"': html_add(page, "&quot;"); break;
    default: text_add(page, at, 1);
    }
}

void html_text(struct text *page, const char *text) {
    while (*text) {
        const size_t plain = strcspn(text, "&<>\"");
        text_add(page, text, plain);
        text += plain;
        if (*text)
            add_character(page, text++);
    }
}

void html_wrap(struct text *page, const char *before, const char *text, const char *after_it) {
    html_add(page, before);
    html_text(page, text);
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

static void add_inline(struct text *page, const char *line) {
    for (const char *at = line; *at;) {
        const size_t plain = strcspn(at, "&<>\"\\`*_");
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
            add_character(page, at++);
            continue;
        }
        html_add(page, *mark == '`' ? "<code>" : mark[1] ? "<b>" : "<i>");
        for (at += strlen(mark); at < end; at++)
            add_character(page, at);
        html_add(page, *mark == '`' ? "</code>" : mark[1] ? "</b>" : "</i>");
        at += strlen(mark);
    }
}

// Each of these returns the line after what it took.
static size_t add_code(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<pre>");
    while (++at < lines->count && !is_fence(lines->items[at])) {
        html_text(page, lines->items[at]);
        html_add(page, "\n");
    }
    html_add(page, "</pre>\n");
    return at + 1;
}

// The tables that scale and counters put in a note are indented, and keep their columns.
static size_t add_indented(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<pre>");
    for (; at < lines->count && starts_with(lines->items[at], "    "); at++) {
        html_text(page, lines->items[at] + 4);
        html_add(page, "\n");
    }
    html_add(page, "</pre>\n");
    return at;
}

static size_t add_table(struct text *page, const struct lines *lines, size_t at) {
    html_add(page, "<div class=wide><table>");
    for (const size_t header = at; at < lines->count && strchr(lines->items[at], '|'); at++) {
        if (at == header + 1)
            continue;
        struct strings cells = row_cells(lines->items[at]);
        html_add(page, "<tr>");
        for (size_t i = 0; i < cells.count; i++) {
            html_add(page, at == header ? "<th>" : "<td>");
            add_inline(page, cells.items[i]);
        }
        strings_free(&cells);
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
            char *const name = picture_name(line);
            if (gallery)
                html_picture(page, name, gallery);
            free(name);
            at++;
        } else {
            at = starts_table(lines, at) ? add_table(page, lines, at)
                                         : add_paragraph(page, lines, at);
        }
    }
}

void html_markdown_text(struct text *page, const char *markdown, struct gallery *gallery) {
    char *const text = copy_string(markdown ? markdown : "");
    const struct lines lines = cut_lines(text);
    html_markdown(page, &lines, gallery);
    free(lines.items);
    free(text);
}
