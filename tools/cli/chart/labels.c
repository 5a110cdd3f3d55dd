#include "cli/chart/labels.h"

#include "base/stats.h"
#include "cli/chart/pen.h"

static const double letter_pixels = 6.2; // The mean width of a letter at font size 11.

struct key_row {
    const struct series *series;
    double y;
};

// Over its right half, which is the one beside the key.
static double median_height(const struct frame *frame, const struct series *series) {
    struct numbers heights = {0};
    for (size_t i = series->count / 2; i < series->count; i++)
        numbers_add(&heights, y_pixel(frame, series->items[i].y.value));
    const double median = quantile(heights.items, heights.count, 0.5);
    numbers_free(&heights);
    return median;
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
    free(rows);
}

// On a white rim, so that a line behind it does not strike it through.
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
    char *const attributes =
        format_string("text-anchor=\"end\" fill=\"#555\" transform=\"rotate(%.1f %.1f %.1f)\"",
                      slope * 180 / M_PI, x, y);
    draw_name(svg, x - 20, crowded ? y + 12 : y - 4, attributes, roof->name);
    free(attributes);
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

void draw_labels(struct text *svg, const struct frame *frame, const struct chart *chart,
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
    free(taken.items);
}
