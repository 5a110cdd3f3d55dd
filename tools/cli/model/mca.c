#include "cli/model/mca.h"

#include "base/machine.h"

// Takes over `path`, which may be NULL.
static struct mca identify(char *path) {
    struct mca mca = {0};
    if (!path)
        return mca;
    struct finished run = run_program((const char *[]){path, "--version", NULL}, "");
    const double version = number_after(run.out, "LLVM version");
    const char *const host = after(run.out, "Host CPU:");
    if (run.succeeded && version >= 1 && version < 1000) {
        mca.path = path;
        mca.version = (int)version;
        if (host && *host != '(' && !starts_with(host, "generic"))
            snprintf(mca.host_cpu, sizeof mca.host_cpu, "%.*s", (int)strcspn(host, "\n"), host);
    } else {
        free(path);
    }
    finished_free(&run);
    return mca;
}

struct mca mca_find(void) {
    const char *const chosen = getenv("LLVM_MCA");
    if (chosen && *chosen) {
        const struct mca mca = identify(find_program(chosen));
        if (!mca.path)
            fail(STATUS_USAGE, "LLVM_MCA is '%s', which is not a working llvm-mca; unset it",
                 chosen);
        return mca;
    }
    char *const paths[] = {find_newest_numbered("llvm-mca"), find_program("llvm-mca"),
                           find_brewed("llvm", "llvm-mca")};
    struct mca newest = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const struct mca found = identify(paths[i]);
        free(found.version > newest.version ? newest.path : found.path);
        newest = found.version > newest.version ? found : newest;
    }
    return newest;
}

static const char *triple_flag(enum isa isa) {
    return isa == ISA_AARCH64 ? "-mtriple=aarch64-linux-gnu" : "-mtriple=x86_64-linux-gnu";
}

struct strings mca_cpus(const struct mca *mca, enum isa isa) {
    struct finished run =
        run_program((const char *[]){mca->path, triple_flag(isa), "-mcpu=help", NULL}, "");
    struct strings lines = split_lines(run.err), cpus = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *const name = skip_spaces(lines.items[i]);
        if (strstr(name, " - Select the ") && ends_with(name, " processor."))
            strings_keep(&cpus, copy_span(name, strcspn(name, " ")));
    }
    strings_free(&lines);
    finished_free(&run);
    return cpus;
}

struct finished mca_run(const struct mca *mca, struct mca_target target, const char *assembly,
                        int iterations, enum mca_view view) {
    char cpu[96], repeats[32];
    snprintf(cpu, sizeof cpu, "-mcpu=%s", target.cpu);
    snprintf(repeats, sizeof repeats, "-iterations=%d", iterations);
    const char *const command[] = {mca->path,
                                   triple_flag(target.isa),
                                   cpu,
                                   repeats,
                                   view == MCA_TIMELINE ? "-timeline" : NULL,
                                   "-timeline-max-iterations=4",
                                   "-timeline-max-cycles=120",
                                   NULL};
    return run_program(command, assembly);
}

bool mca_knows(const struct mca *mca, struct mca_target target) {
    struct finished run = mca_run(mca, target, "nop\n", 1, MCA_SUMMARY);
    const bool known = !strstr(run.err, "not a recognized processor");
    finished_free(&run);
    return known;
}
