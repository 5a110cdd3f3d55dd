// Sets a student's SVG into a page.
#include "instructor/pages/html.h"

enum { PICTURE_LIMIT_KIB = 512, MOST_PICTURES = 8 };

// Pictures are most of a report's bytes, so this takes twelve bits at a time, and asks for
// registers, as the tools are built without the optimiser.
static void add_base64(struct text *page, struct text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    static uint16_t table[1 << 12];
    for (size_t i = table[0] ? COUNT_OF(table) : 0; i < COUNT_OF(table); i++)
        memcpy(&table[i], (const char[]){digits[i >> 6], digits[i & 63]}, 2);
    const size_t padding = (3 - bytes->length % 3) % 3;
    text_add(bytes, "\0\0", padding);
    const size_t length = bytes->length / 3 * 4;
    uint16_t *const encoded = RESIZE(uint16_t, NULL, length / 2);
    register const uint16_t *const pairs = table;
    register const unsigned char *at = (const unsigned char *)bytes->chars;
    for (register uint16_t *out = encoded, *const end = out + length / 2; out < end;
         out += 2, at += 3) {
        register const size_t bits = (size_t)at[0] << 16 | (size_t)at[1] << 8 | at[2];
        out[0] = pairs[bits >> 12];
        out[1] = pairs[bits & 0xFFF];
    }
    text_add(page, (const char *)encoded, length - padding);
    text_add(page, "==", padding);
    free(encoded);
}

void html_picture(struct text *page, const char *name, struct gallery *gallery) {
    const struct handed *const file = handed_picture(gallery->files, gallery->note, name);
    const char *why = file ? NULL : "no SVG of that name came with this note";
    struct text bytes = {0};
    if (!why && gallery->closed)
        why = "this page is too large for pictures; make one for fewer labs with --labs";
    if (!why && gallery->shown++ >= MOST_PICTURES)
        why = "a note shows at most 8";
    if (!why)
        why = handed_bytes(file, (size_t)PICTURE_LIMIT_KIB << 10, &bytes);
    html_add(page, why ? "<p class=quiet>The picture " : "<img loading=lazy alt=\"");
    html_text(page, name);
    if (why) {
        text_printf(page, " is not shown: %s.</p>\n", why);
    } else {
        html_add(page, "\" src=\"data:image/svg+xml;base64,");
        add_base64(page, &bytes);
        html_add(page, "\">\n");
    }
    free(bytes.chars);
}
