// A launcher such as srun or mpiexec starts several copies of a program, and each copy is a rank.
// This file finds which rank this process is, and which rows of the work are its own.
#include "harness/kit/ranks.h"

static const char *read_whole(const char *at, size_t *number) {
    const size_t digits = strspn(at, "0123456789");
    *number = strtoul(at, NULL, 10);
    return digits > 0 && digits <= 10 ? at + digits : NULL;
}

bool rank_parse(const char *typed, struct rank *own) {
    const char *const slash = read_whole(typed, &own->index);
    const char *const end = slash && *slash == '/' ? read_whole(slash + 1, &own->count) : NULL;
    return end && !*end && own->index < own->count;
}

// A batch script, and salloc's shell, have SLURM_PROCID=0 and the whole job's SLURM_NTASKS. They
// are one process all the same. Slurm numbers its own steps from 2^32 down.
static bool is_slurm_shell(void) {
    const char *const step = getenv("SLURM_STEP_ID"), *const rank = getenv("SLURM_PROCID");
    if (step)
        return strlen(step) >= 10 || *step == '-';
    return getenv("SLURM_JOB_ID") && getenv("SLURM_JOB_NAME") && rank && same(rank, "0");
}

bool rank_from_launcher(struct rank *own) {
    // MPI's come first: mpiexec inside a Slurm job passes on the job's variables too.
    static const struct {
        const char *rank, *ranks;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {"PMI_RANK", "PMI_SIZE"},
        {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
        {"SLURM_PROCID", "SLURM_NTASKS"},
    };
    *own = (struct rank){0, 1};
    const char *lone = NULL;
    for (size_t i = 0; i < COUNT_OF(launchers); i++) {
        const char *const rank = getenv(launchers[i].rank), *const ranks =
                                                                getenv(launchers[i].ranks);
        if (!rank || (starts_with(launchers[i].rank, "SLURM") && is_slurm_shell()))
            continue;
        if (!ranks) {
            lone = same(rank, "0") ? lone : launchers[i].rank;
            continue;
        }
        char *const both = format_string("%s/%s", rank, ranks);
        const bool sound = rank_parse(both, own);
        free(both);
        if (!sound)
            fail(STATUS_USAGE, "%s='%s' and %s='%s' name no rank; unset them, or give --rank 0/1",
                 launchers[i].rank, rank, launchers[i].ranks, ranks);
        return true;
    }
    if (lone)
        fail(STATUS_USAGE, "%s is set, but not the number of ranks; unset it, or give --rank 0/1",
             lone);
    return false;
}

size_t rank_first_row(struct rank own, size_t n) {
    return n / own.count * own.index;
}

size_t rank_end_row(struct rank own, size_t n) {
    return own.index + 1 == own.count ? n : n / own.count * (own.index + 1);
}
