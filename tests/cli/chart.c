// Axes hold their data at any scale, and both pictures keep to their frames.
#include "../unit/check.h"
#include "cli/chart/axis.h"
#include "cli/chart/pen.h"

static void draw_at_random(void) {
    struct chart chart = {.title = "a <b> & c", .x_label = "n", .caption = "words"};
    const double scale = pow(10, (double)below(12) - 5), spread = (double)(1 + below(9));
    for (size_t series = 1 + below(10); series > 0; series--) {
        const char name[] = {(char)('a' + series), '\0'};
        for (size_t i = 0, points = 1 + below(20); i < points; i++) {
            const double y = below(9) ? scale * pow(10, spread * (double)below(100) / 100) : 0;
            chart_add(&chart, "y", name, exp2((double)i),
                      (struct interval){y, below(2) ? y * 0.9 : NAN, y * 1.1});
        }
    }
    chart_set_kind(&chart, "b", (enum series_kind)below(3));
    chart_set_kind(&chart, "c", (enum series_kind)below(3));
    chart_add(&chart, "absent", "a", 1, (struct interval){NAN, NAN, NAN});
    chart_mark(&chart, (double)below(99), "L1 32 KiB");
    CHECK(chart.count == 1);

    const struct axis y = y_axis(chart.items);
    CHECK(y.count >= 2 && y.low < y.high);
    for (const struct series *series = chart.items->items;
         series < chart.items->items + chart.items->count; series++)
        for (const struct chart_point *point = series->items; point < series->items + series->count;
             point++)
            CHECK(point->y.value <= y.high &&
                  (point->y.value >= y.low || (y.has_zeros && point->y.value == 0)));

    const struct axis x = x_axis(&chart);
    for (size_t i = 0; i < x.count; i++)
        CHECK(x.ticks[i].value == floor(x.ticks[i].value));

    char *const svg = chart_svg(&chart), screen[8192] = "";
    CHECK(strstr(svg, "a &lt;b&gt; &amp; c") && !strstr(svg, "nan") && !strstr(svg, "inf"));
    FILE *const file = fmemopen(screen, sizeof screen, "w");
    chart_print(&chart, file);
    fclose(file);
    const struct strings lines = split_lines(screen);
    for (size_t i = 0; i < lines.count; i++)
        CHECK(strlen(lines.items[i]) <= 80);
}

// Wherever `yours` stands among up to 11 series, it has its own colour, and no two share one.
static void check_pens(size_t count, size_t place) {
    struct chart chart = {0};
    for (size_t i = 0; i < count; i++) {
        const char name[] = {(char)('a' + i), '\0'};
        chart_add(&chart, "y", i == place ? "yours" : name, 1, exactly(1));
    }
    const struct series *const series = chart.items->items;
    CHECK(same(pen_for(&chart, &series[place]).colour, "#D55E00"));
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            CHECK(!same(pen_for(&chart, &series[i]).colour, pen_for(&chart, &series[j]).colour));
}

int main(void) {
    for (size_t count = 1; count <= 11; count++)
        check_pens(count, below(count));
    for (int i = 0; i < 500; i++)
        draw_at_random();
    return 0;
}
