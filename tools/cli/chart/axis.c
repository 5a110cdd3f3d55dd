#include "cli/chart/axis.h"

#include <math.h>

double axis_place(const struct axis *axis, double value) {
    const double inside = fmin(fmax(value, axis->low), axis->high);
    return axis->log ? log(inside / axis->low) / log(axis->high / axis->low)
                     : (inside - axis->low) / (axis->high - axis->low);
}

// `unit` is what K stands for: 1024 for sizes, as the labs take them, and 1000 otherwise.
static void add_tick(struct axis *axis, double value, double unit) {
    if (axis->count == MOST_TICKS)
        return;
    static const char *const suffixes[2][4] = {{"", "k", "M", "G"}, {"", "K", "M", "G"}};
    size_t power = 0;
    while (power < 3 && value >= pow(unit, (double)power + 1))
        power++;
    axis->ticks[axis->count].value = value;
    struct digits *const label = &axis->ticks[axis->count++].label;
    snprintf(label->text, sizeof label->text, "%g%s", value / pow(unit, (double)power),
             suffixes[unit > 1000][power]);
}

// Ticks at 1, 2 or 5 times a power of ten, from just below `least` to just past `most`.
static struct axis linear_axis(double least, double most, double least_step) {
    const double rough = fmax((most > least ? most - least : 1) / 5, least_step);
    const double decade = pow(10, floor(log10(rough)));
    const double step = decade * (rough > 5 * decade   ? 10
                                  : rough > 2 * decade ? 5
                                  : rough > decade     ? 2
                                                       : 1);
    const int steps = (int)fmax(ceil(most / step - 1e-9), 1);
    const int first = (int)floor(least / step);
    struct axis axis = {.low = step * first, .high = step * steps};
    for (int i = first; i <= steps; i++)
        add_tick(&axis, step * i, 1000);
    return axis;
}

struct axis x_axis(const struct chart *chart) {
    double least = INFINITY, most = 0;
    for (const struct panel *panel = chart->items; panel < chart->items + chart->count; panel++) {
        for (const struct series *series = panel->items; series < panel->items + panel->count;
             series++) {
            least = fmin(least, series->items[0].x);
            most = fmax(most, series->items[series->count - 1].x);
        }
    }
    // x counts things, such as ranks, so ticks are at least 1 apart. A linear axis starts at 0,
    // unless the points would then crowd into its right half, as 60 to 100 would.
    if (least <= 0 || most < 32 * least)
        return linear_axis(least > most / 2 && least < most ? least : 0, most, 1);
    struct axis axis = {.low = least / 1.2, .high = most * 1.2, .log = true};
    const int first = (int)ceil(log2(least)), last = (int)floor(log2(most));
    for (int power = first; power <= last; power += 1 + (last - first) / 9)
        add_tick(&axis, exp2(power), 1024);
    return axis;
}

static struct axis log_axis(double least, double most, bool has_zeros) {
    struct axis axis = {.log = true, .has_zeros = has_zeros};
    // Ticks at 1, 2 and 5 in each decade while that is few enough, and else at decades.
    const bool fine = most / least < 200 && !has_zeros;
    const int first = (int)floor(log10(least)), last = (int)ceil(log10(most));
    const int stride = 1 + (last - first) / 8;
    static const double multiples[] = {1, 2, 5};
    if (has_zeros) {
        add_tick(&axis, pow(10, first - stride), 1000);
        axis.ticks[0].label = (struct digits){"0"};
    }
    for (int power = first; axis.high < most && axis.count < MOST_TICKS; power += stride) {
        for (size_t i = 0; i < (fine ? COUNT_OF(multiples) : 1) && axis.high < most; i++) {
            axis.high = multiples[i] * pow(10, power);
            axis.count = axis.high <= least && !has_zeros ? 0 : axis.count;
            add_tick(&axis, axis.high, 1000);
        }
    }
    axis.low = axis.ticks[0].value;
    return axis;
}

struct axis y_axis(const struct panel *panel) {
    double least = INFINITY, most = 0;
    bool has_zeros = false;
    for (const struct series *series = panel->items; series < panel->items + panel->count;
         series++) {
        for (const struct chart_point *point = series->items; point < series->items + series->count;
             point++) {
            has_zeros |= point->y.value <= 0;
            if (point->y.value > 0)
                least =
                    fmin(least, point->y.low > point->y.value / 2 ? point->y.low : point->y.value);
            most = fmax(most, point->y.high);
        }
    }
    most /= 1.02; // A value of 101 does not stretch the axis from 100 to 200.
    return most > 8 * least ? log_axis(least, most, has_zeros) : linear_axis(0, most, 0);
}
