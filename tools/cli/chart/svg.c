// A chart as an SVG picture. It has a white background, so that it can be read on a dark page.
#include "cli/chart/axis.h"
#include "cli/chart/pen.h"
#include "common/stats.h"

#include <math.h>

// In pixels.
enum { WIDTH = 760, TOP = 62, PANEL = 210, GAP = 42, FRAME_LEFT = 72, FRAME_RIGHT = 600 };
enum { MARKER_PIXELS = 7, KEY_ROW_PIXELS = 17 };
enum { CAPTION_COLUMNS = 124 };

// Where one panel lies in the picture.
struct frame {
    struct axis x, y;
    double top, height;
};

static double x_pixel(const struct frame *frame, double x) {
    return FRAME_LEFT + (FRAME_RIGHT - FRAME_LEFT) * axis_place(&frame->x, x);
}

static double y_pixel(const struct frame *frame, double y) {
    return frame->top + frame->height * (1 - axis_place(&frame->y, y));
}

// Whether a marker of the series would hide that of `point`.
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
    const char *const label = format_string("%s%s", panel->label, frame->y.log ? ", log" : "");
    draw_text(svg, -(top + bottom) / 2, 18,
              "text-anchor=\"middle\" transform=\"rotate(-90)\" font-size=\"11\"", label);
}

// A line's entry in the key, which is in the right margin.
struct key_row {
    const struct series *series;
    double y;
};

// Of the line's right half, which is the half beside the key.
static double median_height(const struct frame *frame, const struct series *series) {
    struct numbers heights = {0};
    for (size_t i = series->count / 2; i < series->count; i++)
        numbers_add(&heights, y_pixel(frame, series->items[i].y.value));
    return take_quantile(&heights, 0.5);
}

static int compare_rows(const void *a, const void *b) {
    const struct key_row *const first = a, *const second = b;
    if (first->y != second->y)
        return first->y < second->y ? -1 : 1;
    return first->series < second->series ? -1 : 1;
}

// Rows that are too close push each other apart, a little in each round, until none overlaps.
static void spread(struct key_row *rows, size_t count, const struct frame *frame) {
    for (int round = 0; count > 0 && round < 400; round++) {
        rows[0].y = fmax(rows[0].y, frame->top);
        rows[count - 1].y = fmin(rows[count - 1].y, frame->top + frame->height);
        for (size_t i = 1; i < count; i++) {
            const double overlap = fmax(KEY_ROW_PIXELS - (rows[i].y - rows[i - 1].y), 0);
            rows[i - 1].y -= overlap / 2;
            rows[i].y += overlap / 2;
        }
    }
}

static void draw_key(struct text *svg, const struct frame *frame, const struct chart *chart,
                     const struct panel *panel) {
    struct key_row *const rows = NEW(struct key_row, panel->count);
    size_t count = 0;
    for (const struct series *series = panel->items; series < panel->items + panel->count; series++)
        if (series->kind == SERIES_LINE)
            rows[count++] = (struct key_row){series, median_height(frame, series)};
    qsort(rows, count, sizeof *rows, compare_rows);
    spread(rows, count, frame);
    for (const struct key_row *row = rows; row < rows + count; row++) {
        const struct pen pen = pen_for(chart, row->series);
        pen_down(svg, pen);
        draw_line(svg, FRAME_RIGHT + 14, row->y, FRAME_RIGHT + 46, row->y, pen.dashes);
        draw_marker(svg, FRAME_RIGHT + 30, row->y, pen);
        pen_up(svg);
        draw_text(svg, FRAME_RIGHT + 52, row->y + 4, pen.bold ? "font-weight=\"bold\"" : "",
                  row->series->name);
    }
}

// With a white outline, so that a line behind it does not strike it through.
static void draw_name(struct text *svg, double x, double y, const char *attributes,
                      const char *name) {
    text_printf(svg, "<g font-size=\"11\" %s>", attributes);
    draw_text(svg, x, y, "stroke=\"#fff\" stroke-width=\"3.5\" stroke-linejoin=\"round\"", name);
    draw_text(svg, x, y, "", name);
    text_printf(svg, "</g>\n");
}

// At its right end: above it, or below when the roof before it leaves no room there.
static void name_roof(struct text *svg, const struct frame *frame, const struct series *roof,
                      const struct series *before) {
    const struct chart_point *const first = roof->items, *const last = first + roof->count - 1;
    const double x = x_pixel(frame, last->x), y = y_pixel(frame, last->y.value);
    const double slope = atan2(y - y_pixel(frame, first->y.value), x - x_pixel(frame, first->x));
    const struct chart_point *const other = before ? before->items + before->count - 1 : NULL;
    const bool crowded =
        other && hypot(x - x_pixel(frame, other->x), y - y_pixel(frame, other->y.value)) < 22;
    const char *const attributes =
        format_string("text-anchor=\"end\" fill=\"#555\" transform=\"rotate(%.1f %.1f %.1f)\"",
                      slope * 180 / M_PI, x, y);
    draw_name(svg, x - 20, crowded ? y + 12 : y - 4, attributes, roof->name);
}

struct box {
    double left, right, y; // It is one line of text high.
};

struct boxes {
    struct box *items;
    size_t count, capacity;
};

static bool is_free(const struct boxes *taken, struct box box) {
    for (const struct box *other = taken->items; other < taken->items + taken->count; other++)
        if (box.left < other->right && other->left < box.right && fabs(box.y - other->y) < 11)
            return false;
    return box.left > FRAME_LEFT;
}

// Tries the right and the left of the point, then the same further and further below and above.
static void name_point(struct text *svg, struct box point, const char *name, struct boxes *taken) {
    const double letter_pixels = 6.2; // The mean width of a letter at font size 11.
    const double width = letter_pixels * (double)strlen(name);
    struct box box;
    int place = 0;
    do {
        const int rows = (place + 2) / 4 * (place / 2 % 2 ? 1 : -1);
        const double left = place % 2 ? point.left - 3 - width : point.right + 3;
        box = (struct box){left, left + width, point.y + 6 * rows};
    } while (!is_free(taken, box) && ++place < 60);
    APPEND(struct box, taken, box);
    const bool on_left = box.left < point.left;
    if (box.y != point.y)
        draw_line(svg, on_left ? point.left : point.right, point.y, on_left ? box.right : box.left,
                  box.y, "stroke=\"#999\"");
    draw_name(svg, on_left ? box.right : box.left, box.y + 4, on_left ? "text-anchor=\"end\"" : "",
              name);
}

static struct box marker_box(const struct frame *frame, const struct chart_point *point) {
    const double x = x_pixel(frame, point->x);
    return (struct box){x - 5, x + 5, y_pixel(frame, point->y.value)};
}

// A line is named in the right margin, level with it; a roof along its length; a point beside it.
static void draw_labels(struct text *svg, const struct frame *frame, const struct chart *chart,
                        const struct panel *panel) {
    draw_key(svg, frame, chart, panel);
    const struct series *const end = panel->items + panel->count;
    struct boxes taken = {0};
    const struct series *last_roof = NULL;
    for (const struct series *series = panel->items; series < end; series++)
        for (size_t i = 0; series->kind != SERIES_ROOF && i < series->count; i++)
            APPEND(struct box, &taken, marker_box(frame, &series->items[i]));
    for (const struct series *series = panel->items; series < end; series++) {
        if (series->kind == SERIES_ROOF) {
            name_roof(svg, frame, series, last_roof);
            last_roof = series;
        } else if (series->kind == SERIES_POINT) {
            name_point(svg, marker_box(frame, series->items), series->name, &taken);
        }
    }
}

// Returns the y of its last line.
static double draw_caption(struct text *svg, const char *caption, double y) {
    const struct strings words = split_words(caption ? caption : "");
    struct text line = {0};
    for (size_t i = 0; i < words.count; i++) {
        text_printf(&line, "%s ", words.items[i]);
        if (i + 1 == words.count || line.length + strlen(words.items[i + 1]) > CAPTION_COLUMNS)
            draw_text(svg, 16, y += 15, "fill=\"#555\" font-size=\"11\"", text_take(&line));
    }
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
    const char *const label = format_string("%s%s", chart->x_label, frame.x.log ? ", log" : "");
    draw_text(&body, (FRAME_LEFT + FRAME_RIGHT) / 2.0, frame.top - 4, "text-anchor=\"middle\"",
              label);
    const double width = picture_width(chart);
    const double height = draw_caption(&body, chart->caption, frame.top + 6) + 14;

    return format_string(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
        "viewBox=\"0 0 %.0f %.0f\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
        "fill=\"#1a1a1a\">\n<rect width=\"100%%\" height=\"100%%\" rx=\"6\" fill=\"#fff\"/>\n"
        "%s</svg>\n",
        width, height, width, height, body.chars);
}
