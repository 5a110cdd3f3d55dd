// A chart as an SVG picture. It brings its own white ground, so a dark page cannot hide it.
#include "cli/chart/labels.h"
#include "cli/chart/pen.h"

enum { WIDTH = 760, TOP = 62, PANEL = 210, GAP = 42, CAPTION_COLUMNS = 124, MARKER_PIXELS = 7 };

static bool covers(const struct frame *frame, const struct series *series,
                   const struct chart_point *point) {
    for (const struct chart_point *own = series->items; own < series->items + series->count; own++)
        if (own->x == point->x &&
            fabs(y_pixel(frame, own->y.value) - y_pixel(frame, point->y.value)) < MARKER_PIXELS)
            return series->kind == SERIES_LINE;
    return false;
}

// Markers that would hide each other stand side by side, within 12 pixels of their place.
static double marker_x(const struct frame *frame, const struct panel *panel,
                       const struct series *series, const struct chart_point *point) {
    double before = 0, after = 0;
    for (const struct series *other = panel->items; other < panel->items + panel->count; other++)
        if (series->kind == SERIES_LINE && other != series && covers(frame, other, point))
            *(other < series ? &before : &after) += 1;
    const double step = fmin(MARKER_PIXELS, 24 / fmax(before + after, 1));
    return x_pixel(frame, point->x) + step * (before - after) / 2;
}

static void draw_path(struct text *svg, const struct frame *frame, const struct series *series,
                      struct pen pen) {
    pen_down(svg, pen);
    text_printf(svg, "<path %s d=\"", pen.dashes);
    for (size_t i = 0; i < series->count; i++)
        text_printf(svg, "%c%.1f %.1f", i ? 'L' : 'M', x_pixel(frame, series->items[i].x),
                    y_pixel(frame, series->items[i].y.value));
    text_printf(svg, "\"/>");
    pen_up(svg);
}

static void draw_points(struct text *svg, const struct frame *frame, const struct panel *panel,
                        const struct series *series, struct pen pen) {
    pen_down(svg, pen);
    for (const struct chart_point *point = series->items; point < series->items + series->count;
         point++) {
        const double x = marker_x(frame, panel, series, point);
        if (point->y.high > point->y.low)
            text_printf(svg, "<path stroke-width=\"0.8\" d=\"M%.1f %.1fh4m-2 0V%.1fm-2 0h4\"/>",
                        x - 2, y_pixel(frame, point->y.low), y_pixel(frame, point->y.high));
        draw_marker(svg, x, y_pixel(frame, point->y.value), pen);
    }
    pen_up(svg);
}

// The thick line goes under the thin ones, and every marker over them all, so that none is hidden.
static void draw_series(struct text *svg, const struct frame *frame, const struct chart *chart,
                        const struct panel *panel) {
    enum layer { THICK_LINES, THIN_LINES, MARKERS };
    for (enum layer layer = THICK_LINES; layer <= MARKERS; layer++) {
        for (const struct series *one = panel->items; one < panel->items + panel->count; one++) {
            const struct pen pen = pen_for(chart, one);
            if (layer == (pen.bold ? THICK_LINES : THIN_LINES) && one->count > 1)
                draw_path(svg, frame, one, pen);
            else if (layer == MARKERS && one->kind != SERIES_ROOF)
                draw_points(svg, frame, panel, one, pen);
        }
    }
}

static void draw_axes(struct text *svg, const struct frame *frame, const struct chart *chart,
                      const struct panel *panel) {
    const double top = frame->top, bottom = top + frame->height;
    for (size_t i = 0; i < frame->y.count; i++) {
        const double y = y_pixel(frame, frame->y.ticks[i].value);
        draw_line(svg, FRAME_LEFT, y, FRAME_RIGHT, y, "stroke=\"#e2e2e2\"");
        draw_text(svg, FRAME_LEFT - 9, y + 4, "text-anchor=\"end\"", frame->y.ticks[i].label.text);
    }
    for (size_t i = 0; i < frame->x.count; i++) {
        const double x = x_pixel(frame, frame->x.ticks[i].value);
        draw_line(svg, x, bottom, x, bottom + 4, "stroke=\"#555\"");
        draw_text(svg, x, bottom + 17, "text-anchor=\"middle\"", frame->x.ticks[i].label.text);
    }
    for (size_t i = 0; i < chart->marks.count; i++) {
        const double x = x_pixel(frame, chart->marks.items[i].x);
        draw_line(svg, x, top, x, bottom, "stroke=\"#777\" stroke-dasharray=\"3 4\"");
        if (panel == chart->items)
            draw_text(svg, x, top - 6, "text-anchor=\"middle\" fill=\"#555\" font-size=\"11\"",
                      chart->marks.items[i].label);
    }
    text_printf(svg, "<path d=\"M%d %.1fV%.1fH%d\" fill=\"none\" stroke=\"#555\"/>\n", FRAME_LEFT,
                top, bottom, FRAME_RIGHT);
    char *const label = format_string("%s%s", panel->label, frame->y.log ? ", log" : "");
    draw_text(svg, -(top + bottom) / 2, 18,
              "text-anchor=\"middle\" transform=\"rotate(-90)\" font-size=\"11\"", label);
    free(label);
}

// Returns the y of its last line.
static double draw_caption(struct text *svg, const char *caption, double y) {
    struct strings words = split_words(caption ? caption : "");
    struct text line = {0};
    for (size_t i = 0; i < words.count; i++) {
        text_printf(&line, "%s ", words.items[i]);
        if (i + 1 == words.count || line.length + strlen(words.items[i + 1]) > CAPTION_COLUMNS) {
            char *const whole = text_take(&line);
            draw_text(svg, 16, y += 15, "fill=\"#555\" font-size=\"11\"", whole);
            free(whole);
        }
    }
    strings_free(&words);
    return y;
}

// Up to 5 series share the usual height, and each further one adds to it, up to twice as much.
static double panel_height(const struct panel *panel) {
    const double count = (double)panel->count;
    return fmax(fmin(fmax(PANEL, count * PANEL / 5), 2 * PANEL), count * KEY_ROW_PIXELS);
}

// Wider than usual when a long name in the right margin needs it.
static double picture_width(const struct chart *chart) {
    double width = WIDTH;
    for (const struct panel *panel = chart->items; panel < chart->items + chart->count; panel++)
        for (size_t i = 0; i < panel->count; i++)
            if (panel->items[i].kind == SERIES_LINE)
                width = fmax(width, FRAME_RIGHT + 58 + 7 * (double)strlen(panel->items[i].name));
    return width;
}

char *chart_svg(const struct chart *chart) {
    struct text body = {0};
    struct frame frame = {.x = x_axis(chart), .top = TOP};
    draw_text(&body, 16, 26, "font-size=\"16\" font-weight=\"bold\"", chart->title);
    for (const struct panel *panel = chart->items; panel < chart->items + chart->count; panel++) {
        frame.y = y_axis(panel);
        frame.height = panel_height(panel);
        draw_axes(&body, &frame, chart, panel);
        draw_series(&body, &frame, chart, panel);
        draw_labels(&body, &frame, chart, panel);
        frame.top += frame.height + GAP;
    }
    char *const label = format_string("%s%s", chart->x_label, frame.x.log ? ", log" : "");
    draw_text(&body, (FRAME_LEFT + FRAME_RIGHT) / 2.0, frame.top - 4, "text-anchor=\"middle\"",
              label);
    const double width = picture_width(chart);
    const double height = draw_caption(&body, chart->caption, frame.top + 6) + 14;

    char *const svg = format_string(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
        "fill=\"#1a1a1a\">\n<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#fff\"/>\n"
        "%s</svg>\n",
        width, height, width, height, body.chars);
    free(body.chars);
    free(label);
    return svg;
}
