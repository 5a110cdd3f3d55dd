// How cycles are counted here, and what may disturb a run.
#include "base/counter.h"
#include "base/gauge.h"
#include "base/machine.h"
#include "cli/doctor/findings.h"

bool check_counters(void) {
    struct counter counter;
    const enum counter_state state = counter_open_cycles(&counter);
    counter_close(&counter);
    if (machine_is_mac()) {
        report(FINDING_NOTE, "counters",
               "macOS keeps them for Instruments, so cycles are calibrated");
        return false;
    }
    if (state == COUNTER_WORKS) {
        report(FINDING_OK, "counters", "cycles come from the hardware counter");
    } else if (paranoia() > 2 && (state == COUNTER_FORBIDDEN || !is_root())) {
        report(
            FINDING_LACK, "counters",
            "%s (perf_event_paranoid is %.0f), so cycles are calibrated and misses are simulated",
            counter_lack(COUNTER_FORBIDDEN), paranoia());
        remedy(LOWER_PARANOIA);
    } else if (state == COUNTER_FORBIDDEN) {
        report(FINDING_LACK, "counters", "%s, as is usual in a container, so cycles are calibrated",
               counter_lack(state));
        remedy("docker run --cap-add PERFMON ...");
    } else {
        report(FINDING_NOTE, "counters", "%s, so cycles are calibrated and misses are simulated",
               counter_lack(state));
    }
    if (paranoia() == 2 && !is_root())
        report(FINDING_OK, "permission",
               "perf_event_paranoid is 2: counts cover user mode, which is all that labs ask for");
    return state == COUNTER_WORKS;
}

bool check_calibration(void) {
    const struct stopwatch stopwatch = stopwatch_survey();
    const size_t operations = GAUGE_BLOCK * (size_t)(stopwatch.sample_ns / 40);
    // A neighbour can slow one chain for a whole try of 0.1 s, so there are up to ten.
    double add = INFINITY;
    struct calibration calibration = {.mismatch = INFINITY};
    for (int tries = 0; tries < 10 && calibration.mismatch > MISMATCH_DOUBTFUL; tries++) {
        double multiply = add = INFINITY;
        for (const double start = now_ns(); now_ns() - start < 100e6;) {
            add = fmin(add, gauge_time(&stopwatch, GAUGE_ADDS, operations));
            multiply = fmin(multiply, gauge_time(&stopwatch, GAUGE_MULTIPLIES, operations));
        }
        calibration = cross_check(add, multiply);
    }
    if (calibration.mismatch <= MISMATCH_DOUBTFUL)
        report(FINDING_OK, "calibration",
               "%.2f GHz by a chain of adds; a chain of %.0f-cycle "
               "multiplies agrees within %.1f%%",
               1 / add, calibration.multiply_cycles, ceil(1000 * calibration.mismatch + 1e-9) / 10);
    else
        report(FINDING_LACK, "calibration",
               "chains of adds and of multiplies differ by %.0f%% on "
               "the clock. Close busy programs, and try again",
               100 * calibration.mismatch);
    return calibration.mismatch <= MISMATCH_USELESS;
}

void check_noise(void) {
    const int cpus = machine_allowed_cpus();
    if (machine_is_mac()) {
        report(FINDING_NOTE, "pinning",
               "macOS cannot pin, so a lab asks for a performance core, and may not get one");
        remedy("plug in, turn off Low Power Mode, and close apps");
    } else if (cpus == 0) {
        report(FINDING_NOTE, "pinning", "this system cannot pin, so a run may move between cores");
    } else if (is_installed("taskset")) {
        report(FINDING_OK, "pinning", "pin.sh can choose among %d allowed CPU%s", cpus,
               cpus > 1 ? "s" : "");
    } else {
        report(FINDING_LACK, "pinning", "no taskset, so a run may move between cores");
        remedy("make setup");
    }
    if (machine_has_sibling())
        report(FINDING_NOTE, "SMT", "two CPUs share each core; keep the machine idle during a run");
    else if (machine_is_virtual())
        report(FINDING_NOTE, "neighbours",
               "other guests may share this core; a run adds rounds for up to 2 s, and says when "
               "too few were quiet");
    char *const governor = system_text("/sys/devices/system/cpu/cpu%d/cpufreq/scaling_governor",
                                       machine_current_cpu());
    if (*governor && !same(governor, "performance")) {
        report(FINDING_NOTE, "governor", "%s varies the clock, which moves ns but not cycles",
               governor);
        remedy("sudo cpupower frequency-set -g performance");
    }
    free(governor);
    const double load = system_number("/proc/loadavg");
    if (load >= 0.75 * fmax(cpus, 1))
        report(FINDING_NOTE, "load", "%.2f over the last minute; close busy programs", load);
}
