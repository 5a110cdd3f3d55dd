// Draws the scatter plot as inline SVG, with a table of its figures.
#include "instructor/pages/scatter.h"

#include "base/stats.h"
#include "instructor/pages/html.h"

// A tick's label has at most 6 characters, as in 0.0002 or 200000, and so 48 pixels. On the left it
// must clear the axis's title, which takes 20.
enum { LABEL = 48, LEFT = 20 + LABEL + 12, TOP = 12, SIDE = 340 };

// Both axes, in powers of ten.
struct scale {
    double low, high;
};

// The measurements set the range. Predictions widen it by up to a decade, and a stray one of
// either kind is drawn on the edge.
static struct scale choose_scale(const struct graded_lab *lab) {
    struct numbers measured = {0};
    struct scale predicted = {INFINITY, -INFINITY};
    for (size_t i = 0; i < lab->dots.count; i++) {
        const struct dot *const dot = &lab->dots.items[i];
        if (dot->measured > 0)
            numbers_add(&measured, fmin(fmax(log10(dot->measured), -6), 9));
        predicted = (struct scale){fmin(predicted.low, log10(dot->predicted)),
                                   fmax(predicted.high, log10(dot->predicted))};
    }
    if (measured.count == 0)
        numbers_add(&measured, 0);
    const double low = quantile(measured.items, measured.count, 0.02);
    const double high = quantile(measured.items, measured.count, 0.98);
    numbers_free(&measured);
    return (struct scale){fmin(low, fmax(predicted.low, low - 1)) - 0.25,
                          fmax(high, fmin(predicted.high, high + 1)) + 0.25};
}

static int along(struct scale scale, double value) {
    return (int)lround(SIDE *
                       fmin(fmax((log10(value) - scale.low) / (scale.high - scale.low), 0), 1));
}

static void add_axes(struct text *page, struct scale scale) {
    static const int steps[] = {1, 2, 5};
    // From 1 to 2 is 0.3 of a decade. Labels from 0.1 to 500 need only half the room.
    const double decade = SIDE / (scale.high - scale.low);
    const double room = scale.low > -1.3 && scale.high < 3 ? LABEL / 2.0 : LABEL;
    for (int power = (int)floor(scale.low); power <= scale.high;
         power += (int)ceil(room / decade)) {
        for (size_t i = 0; i < (0.3 * decade < room ? 1 : COUNT_OF(steps)); i++) {
            const double value = steps[i] * pow(10, power);
            if (log10(value) < scale.low || log10(value) > scale.high)
                continue;
            const int x = LEFT + along(scale, value), y = TOP + SIDE - along(scale, value);
            text_printf(page,
                        "<path class=grid d=\"M%d %dv%dM%d %dh%d\"/><text x=%d y=%d>%g</text>"
                        "<text class=left x=%d y=%d>%g</text>",
                        x, TOP, SIDE, LEFT, y, SIDE, x, TOP + SIDE + 16, value, LEFT - 6, y + 4,
                        value);
        }
    }
    text_printf(page,
                "<path class=frame d=\"M%d %dh%dv%dh-%dzm0 %dl%d -%d\"/>"
                "<text x=%d y=%d>measured, per element</text>"
                "<text transform=\"translate(14 %d) rotate(-90)\">predicted, per element</text>",
                LEFT, TOP, SIDE, SIDE, SIDE, SIDE, SIDE, SIDE, LEFT + SIDE / 2, TOP + SIDE + 36,
                TOP + SIDE / 2);
}

// A row has a shape as well as a colour, for readers who cannot tell the colours apart.
static void add_mark(struct text *page, size_t row, int x, int y) {
    static const char *const shapes[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z",
                                         "m0-5l5 9h-10z", "m0-5l5 5l-5 5l-5-5z", "m0 5l5-9h-10z"};
    text_printf(page, "<path class=\"dot c%zu\" d=\"M%d %d%s\"/>", row % 6, x, y,
                shapes[row % COUNT_OF(shapes)]);
}

static void add_figures(struct text *page, const struct graded_lab *lab, size_t row) {
    struct numbers predicted = {0}, measured = {0};
    size_t close = 0, simulated = 0;
    for (size_t i = 0; i < lab->dots.count; i++) {
        const struct dot *const dot = &lab->dots.items[i];
        if (dot->row != row)
            continue;
        numbers_add(&predicted, dot->predicted);
        numbers_add(&measured, dot->measured);
        close += fabs(dot->predicted - dot->measured) <= 0.3 * dot->measured;
        simulated += dot->simulated;
    }
    html_add(page, "<tr><td><svg width=12 height=12>");
    add_mark(page, row, 6, 6);
    html_add(page, "</svg> ");
    html_text(page, lab->template.predictions.items[row].variant);
    html_add(page, "<td>");
    html_text(page, lab->template.predictions.items[row].metric);
    text_printf(page, "<td>%s<td>%s",
                format_number(quantile(predicted.items, predicted.count, 0.5), 3).text,
                format_number(quantile(measured.items, measured.count, 0.5), 3).text);
    if (simulated > 0)
        text_printf(page, " (%zu simulated)", simulated);
    text_printf(page, "<td>%zu of %zu\n", close, measured.count);
    numbers_free(&predicted);
    numbers_free(&measured);
}

void html_scatter(struct text *page, const struct graded_lab *lab) {
    if (lab->dots.count == 0) {
        html_add(page, "<p class=quiet>No note has a recorded run.</p>\n");
        return;
    }
    const struct scale scale = choose_scale(lab);
    text_printf(page,
                "<div class=chart><svg role=img aria-label=\"Predicted against measured\" "
                "width=%d viewBox=\"0 0 %d %d\">",
                LEFT + SIDE + LABEL / 2, LEFT + SIDE + LABEL / 2, TOP + SIDE + 44);
    add_axes(page, scale);
    for (size_t i = 0; i < lab->dots.count; i++) {
        const struct dot *const dot = &lab->dots.items[i];
        add_mark(page, dot->row, LEFT + along(scale, dot->measured),
                 TOP + SIDE - along(scale, dot->predicted));
    }
    html_add(page, "</svg>\n<div class=wide><table><tr><th>Variant<th>Metric<th>Median predicted"
                   "<th>Median measured<th>Within 30%\n");
    for (size_t row = 0; row < lab->template.predictions.count; row++)
        add_figures(page, lab, row);
    html_add(page,
             "</table><p class=quiet>Each mark is one student's first prediction against that "
             "student's own run. Above the diagonal, it was too high. The axes are "
             "logarithmic, and what lies beyond them, such as 0, is on the edge. A range is "
             "drawn at its middle.</p></div></div>\n");
}
