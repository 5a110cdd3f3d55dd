// The CPUs that this user may run on, their caches, and the memory.
#include "asm/listing.h"
#include "base/cores.h"
#include "base/machine.h"
#include "base/number.h"
#include "base/system.h"
#include "cli/doctor/findings.h"

static void check_cpu(void) {
    char *const name = machine_cpu_name();
    report(FINDING_OK, "CPU", "%s%s%s%s", name, *name ? ", " : "", isa_name(ISA_HOST),
           machine_is_virtual() ? ", in a virtual machine" : "");
    free(name);
    if (emulator_name()) {
        report(FINDING_LACK, "emulator",
               "%s translates this program, so results can be checked but times are meaningless",
               emulator_name());
        remedy(machine_is_mac() ? "arch -arm64 zsh, and there: make clean"
                                : "use an image or virtual machine of the CPU's own kind");
    }
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx2"))
        report(FINDING_NOTE, "AVX2",
               "this CPU lacks it; every lab runs, and names the variants that it leaves out");
#endif
}

// `kind` is a Mac's kind of core, or -1 for the core that labs run on. Empty when none is known.
static char *describe_caches(int kind) {
    struct text caches = {0};
    double line = NAN;
    for (int level = 1; level <= CACHE_LEVELS; level++) {
        const struct cache cache = kind < 0 ? machine_cache(level) : mac_cache(kind, level);
        if (cache.bytes > 0)
            text_printf(&caches, "%sL%d %s", caches.length ? ", " : "", level,
                        format_bytes(cache.bytes).text);
        line = level == 1 ? cache.line : line;
    }
    if (caches.length > 0 && line > 0)
        text_printf(&caches, "; lines of %.0f bytes", line);
    return text_take(&caches);
}

static void check_caches(void) {
    char *const caches = describe_caches(-1);
    const struct cache l1 = machine_cache(1);
    if (*caches)
        report(FINDING_OK, "data caches", "%s", caches);
    if (!(l1.bytes > 0 && l1.line > 0 && (l1.ways > 0 || machine_is_mac()))) {
        report(FINDING_LACK, "data caches",
               "sysfs does not %sdescribe them, so a simulation assumes a usual L1d, and a plot "
               "marks only the sizes that are known",
               *caches ? "fully " : "");
        remedy("give your own L1d, as in: bin/05 --cache 48K,12,64");
    }
    free(caches);
}

static void check_mac_cores(void) {
    const double kinds = sysctl_number("hw.nperflevels");
    for (int kind = 0; kinds > 1 && kind < kinds; kind++) {
        char *const name = sysctl_text("hw.perflevel%d.name", kind);
        char *const caches = describe_caches(kind);
        const char *const usual = kind == 0 ? "Performance" : "Efficiency";
        report(FINDING_OK, "cores", "%.0f %s: %s",
               sysctl_number("hw.perflevel%d.physicalcpu", kind), *name ? name : usual, caches);
        free(caches);
        free(name);
    }
}

static void check_kinds_of_core(const struct cpu_list *allowed, const struct cpu_list *online) {
    double best = 0;
    for (size_t i = 0; i < online->count; i++)
        best = fmax(best, core_rating(online->items[i]));
    size_t fast = 0, fast_allowed = 0;
    for (size_t i = 0; i < online->count; i++) {
        const bool is_fast = core_rating(online->items[i]) >= SAME_KIND_OF_CORE * best;
        fast += is_fast;
        fast_allowed += is_fast && cpu_list_has(allowed, online->items[i]);
    }
    if (fast == online->count)
        return;
    report(FINDING_NOTE, "hybrid cores",
           "%zu of the %zu CPUs are performance cores, with other caches and speeds than the "
           "rest; %s",
           fast, online->count,
           fast_allowed ? "pin.sh chooses one of them"
                        : "none of them is allowed, so labs run on an efficiency core");
    remedy(fast_allowed ? "start every run with tools/pin.sh"
                        : "widen the cpuset, or predict for the efficiency core");
}

static void check_allowed_cpus(void) {
    char *const status = system_text("/proc/self/status");
    char *const all = system_text("/sys/devices/system/cpu/online");
    const char *const list = after(status, "Cpus_allowed_list:");
    const struct cpu_list allowed = cpu_list_parse(list ? list : ""), online = cpu_list_parse(all);
    if (list && allowed.count < online.count) {
        report(FINDING_NOTE, "cpuset",
               "a container, Slurm or taskset allows only CPU%s %.*s of %s%s",
               allowed.count > 1 ? "s" : "", (int)strcspn(list, "\n"), list, all,
               cpu_list_has(&allowed, 0) ? "" : ", so `taskset -c 0` may fail");
        remedy("let tools/pin.sh choose the CPU: leave out -c");
    }
    if (allowed.count == 1 || sysctl_number("hw.logicalcpu") == 1) {
        report(FINDING_LACK, "one CPU",
               "labs with threads or ranks give right results but no parallel effect, and all "
               "other work interrupts a run");
        remedy(getenv("SLURM_JOB_ID") ? "srun -c 4 --pty bash"
                                      : "give the virtual machine or container 2 CPUs or more");
    }
    if (list)
        check_kinds_of_core(&allowed, &online);
    free(allowed.items);
    free(online.items);
    free(all);
    free(status);
}

void check_hardware(void) {
    check_cpu();
    check_caches();
    check_mac_cores();
    check_allowed_cpus();
    report(FINDING_OK, "memory", "%s available", format_bytes(memory_available()).text);
}
