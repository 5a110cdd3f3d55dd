// What srun, mpiexec and perf add to a job's output: ranks' labels, and word of a death.
#ifndef COUNTERS_LAUNCHERS_H
#define COUNTERS_LAUNCHERS_H

#include "base/base.h"

enum { RANK_LIMIT = 1 << 16 };

// Each returns what follows the label at `at`, or NULL when there is none.
// `3: `, from srun -l, which only ever starts a line.
const char *scan_slurm_label(const char *at, size_t *rank);
// `[3] ` from MPICH, or `[1,3]<stderr>:` from Open MPI. One starts each piece that a rank wrote.
const char *scan_mpi_label(const char *at, size_t *rank);

enum mishap {
    MISHAP_NONE,
    MISHAP_PROGRAM_DIED, // perf outlived it, and has reported.
    MISHAP_RANK_LOST     // perf went too, or never ran.
};

enum mishap mishap_in(const char *line);
// How many ranks a job had at least, by the tasks that a complaint of srun names; or 0.
size_t ranks_named_in(const char *line);

#endif
