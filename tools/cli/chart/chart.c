// Builds a chart. svg.c and terminal.c draw it.
#include "cli/chart/chart.h"

#include <math.h>

static struct panel *find_panel(struct chart *chart, const char *label) {
    for (size_t i = 0; i < chart->count; i++)
        if (same(chart->items[i].label, label))
            return &chart->items[i];
    struct panel panel = {0};
    snprintf(panel.label, sizeof panel.label, "%s", label);
    APPEND(struct panel, chart, panel);
    return &chart->items[chart->count - 1];
}

static struct series *find_series(struct panel *panel, const char *name) {
    for (size_t i = 0; i < panel->count; i++)
        if (same(panel->items[i].name, name))
            return &panel->items[i];
    struct series series = {0};
    snprintf(series.name, sizeof series.name, "%s", name);
    APPEND(struct series, panel, series);
    return &panel->items[panel->count - 1];
}

void chart_add(struct chart *chart, const char *panel, const char *series, double x,
               struct interval y) {
    if (!isfinite(x) || !isfinite(y.value))
        return;
    struct series *const line = find_series(find_panel(chart, panel), series);
    APPEND(struct chart_point, line,
           (struct chart_point){x, {y.value, fmin(y.low, y.value), fmax(y.high, y.value)}});
}

void chart_set_kind(struct chart *chart, const char *series, enum series_kind kind) {
    for (size_t i = 0; i < chart->count; i++)
        for (size_t j = 0; j < chart->items[i].count; j++)
            if (same(chart->items[i].items[j].name, series))
                chart->items[i].items[j].kind = kind;
}

void chart_mark(struct chart *chart, double x, const char *label) {
    struct chart_mark mark = {.x = x};
    snprintf(mark.label, sizeof mark.label, "%s", label);
    APPEND(struct chart_mark, &chart->marks, mark);
}

struct strings chart_names(const struct chart *chart) {
    struct strings names = {0};
    for (size_t i = 0; i < chart->count; i++)
        for (size_t j = 0; j < chart->items[i].count; j++)
            if (!strings_has(&names, chart->items[i].items[j].name))
                strings_add(&names, chart->items[i].items[j].name);
    return names;
}
