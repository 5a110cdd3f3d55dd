// The outside programs that the course drives, and what is lost without each.
#include "base/machine.h"
#include "cli/course.h"
#include "cli/doctor/findings.h"
#include "cli/model/nearest.h"

static struct finished try_perf(const char *perf) {
    return run_program((const char *[]){perf, "stat", "-e", "task-clock", "true", NULL}, "");
}

static void check_perf(void) {
    struct finished run = try_perf("perf");
    const bool wrapper = strstr(run.err, "perf not found for kernel") != NULL;
    char *const behind = wrapper ? perf_behind_wrapper() : NULL;
    if (behind) {
        finished_free(&run);
        run = try_perf(behind);
    }
    const bool present = wrapper ? behind != NULL : is_installed("perf");
    if (run.succeeded && behind) {
        report(FINDING_OK, "perf", "Ubuntu's wrapper has none for this kernel, so pin.sh uses %s",
               behind);
    } else if (run.succeeded) {
        report(FINDING_OK, "perf", "pin.sh adds perf stat's counts for the whole process");
    } else {
        report(FINDING_LACK, "perf", "%s, so pin.sh shows no counts for the whole process",
               present   ? "it is installed but cannot count"
               : wrapper ? "it is only Ubuntu's wrapper, with no perf behind it"
                         : "it is not installed");
        remedy(!present         ? "make setup"
               : paranoia() > 2 ? LOWER_PARANOIA
                                : "in a container: docker run --cap-add PERFMON ...");
    }
    free(behind);
    finished_free(&run);
}

static void check_instruments(void) {
    struct finished run = run_program((const char *[]){"xcrun", "--find", "xctrace", NULL}, "");
    if (run.succeeded) {
        report(FINDING_OK, "Instruments", "`tools/pin.sh -i` records the counters with it");
    } else {
        report(FINDING_LACK, "Instruments", "it is not installed, so the counters cannot be read");
        remedy("install Xcode from the App Store, and open it once");
    }
    finished_free(&run);
}

static void check_simulator(bool counted) {
    struct finished run =
        run_program((const char *[]){"valgrind", "--tool=callgrind", "--version", NULL}, "");
    if (run.succeeded) {
        report(FINDING_OK, "valgrind", "%s simulates the counts that the hardware does not give",
               trim(run.out));
    } else {
        report(FINDING_LACK, "valgrind", "it is %s, so %s",
               is_installed("valgrind") ? "not working" : "not installed",
               counted ? "--simulate and --cache cannot run"
                       : "the cache labs show time but no loads or misses");
        remedy(machine_is_mac() ? "it does not run on a Mac; see docs/macos.md" : "make setup");
    }
    finished_free(&run);
}

static bool setup_would_install(const char *program) {
    char *const script = format_string("%s/tools/setup.sh", course_root());
    struct finished run =
        run_program((const char *[]){"bash", script, "--would-install", program, NULL}, "");
    finished_free(&run);
    free(script);
    return run.succeeded;
}

static void report_model(const struct mca *mca) {
    char *const units = *mca->host_cpu ? units_beyond_model(mca) : NULL;
    if (!*mca->host_cpu)
        report(FINDING_NOTE, "llvm-mca",
               "version %d does not recognise this CPU; give predict a --cpu", mca->version);
    else if (mca->is_nearest)
        report(FINDING_NOTE, "llvm-mca",
               "version %d does not recognise this CPU, so predict uses the nearest model, %s",
               mca->version, mca->host_cpu);
    else if (!units)
        report(FINDING_OK, "llvm-mca", "version %d models this CPU as %s", mca->version,
               mca->host_cpu);
    if (units)
        report(FINDING_NOTE, "llvm-mca",
               "this machine beats version %d's %s, so that is a model of another core: %s",
               mca->version, mca->host_cpu, units);
    free(units);
}

static void check_model(void) {
    const struct mca mca = mca_for_this_machine();
    if (!mca.path) {
        report(FINDING_LACK, "llvm-mca", "it is not installed, so `tools/lab predict` cannot run");
        remedy("make setup");
        return;
    }
    report_model(&mca);
    if (mca.version < MCA_WANTED_VERSION) {
        const bool mendable = setup_would_install("llvm-mca");
        report(mendable ? FINDING_LACK : FINDING_NOTE, "llvm-mca",
               "version %d may not know newer CPUs such as neoverse-v2 and znver4%s", mca.version,
               mendable ? "" : ", and this system's packages have no newer one");
        if (mendable)
            remedy("make setup");
    }
    free(mca.path);
}

static void check_cross_compiler(void) {
    const enum isa other = ISA_OTHER;
    char *const compiler = find_cross_compiler(other);
    if (compiler) {
        report(FINDING_OK, isa_name(other), "predict compiles for those CPUs with %s", compiler);
    } else {
        report(FINDING_LACK, isa_name(other),
               "no compiler for it, so predict models those CPUs on "
               "ready-made listings only");
        remedy("make setup");
    }
    free(compiler);
}

void check_programs(bool counted) {
    (machine_is_mac() ? check_instruments : check_perf)();
    check_simulator(counted);
    check_model();
    check_cross_compiler();
}
