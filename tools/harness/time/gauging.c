#include "harness/time/gauging.h"

#include "common/fail.h"

#include <math.h>

// The clock's speed can change every few milliseconds, so the cycle is timed again after 0.1 ms.
static const double calibration_period_ns = 100e3;
// The gauges cannot be read during a call. So on each side of a long one they are read twice, and
// once more for each millisecond that it takes, up to 16 times.
static const double call_ns_per_reading = 1e6;
enum { FEWEST_READINGS = 2, MOST_READINGS = 16 };
// The window need only be timed within 1%, which takes half of a sample's 200 ticks.
static const double window_share = 0.5;

// How many of a gauge's operations take `ns`, rounded up to a multiple of `unit`.
static size_t operations_in(double ns, const struct stopwatch *stopwatch, enum gauge gauge,
                            size_t unit) {
    enum { TRIES = 20, OPERATIONS = 64 * GAUGE_BLOCK };
    const double least_ns = 0.1; // A very coarse clock may read 0.
    double each_ns = INFINITY;
    for (int attempt = 0; attempt < TRIES; attempt++)
        each_ns = fmin(each_ns, gauge_time(stopwatch, gauge, OPERATIONS));
    return unit * (size_t)ceil(ns / fmax(each_ns, least_ns) / (double)unit);
}

struct gauging gauging_start(void) {
    const struct stopwatch stopwatch = stopwatch_survey();
    // There are a third as many multiplies as adds, and half as many empty loops.
    return (struct gauging){
        stopwatch,
        operations_in(stopwatch.sample_ns, &stopwatch, GAUGE_ADDS, (size_t)6 * GAUGE_BLOCK),
        operations_in(window_share * stopwatch.sample_ns, &stopwatch, GAUGE_WINDOW, GAUGE_BLOCK),
        0};
}

bool read_gauges(struct gauging *gauging, double call_ns, struct gauge_readings *readings) {
    const struct stopwatch *const stopwatch = &gauging->stopwatch;
    const bool long_call = call_ns > LONG_CALL_NS;
    const double wanted = fmin(FEWEST_READINGS + call_ns / call_ns_per_reading, MOST_READINGS);
    bool calibrate = false;
    for (int left = long_call ? (int)wanted : 1; left > 0; left--) {
        struct gauge_reading reading = {now_ns(), NAN, NAN, NAN, NAN};
        calibrate = long_call || readings->count == 0 ||
                    reading.at_ns - gauging->calibrated_at_ns > calibration_period_ns;
        if (calibrate) {
            reading.add_ns = gauge_time(stopwatch, GAUGE_ADDS, gauging->adds);
            reading.multiply_ns = gauge_time(stopwatch, GAUGE_MULTIPLIES, gauging->adds / 3);
            reading.loop_ns = gauge_time(stopwatch, GAUGE_LOOP, gauging->adds / 2);
            gauging->calibrated_at_ns = now_ns();
        }
        reading.window_ns = gauge_time(stopwatch, GAUGE_WINDOW, gauging->windows);
        APPEND(struct gauge_reading, readings, reading);
    }
    return calibrate;
}
