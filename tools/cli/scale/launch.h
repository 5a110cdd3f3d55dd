// Starts a command as the ranks of one job, and waits for them.
#ifndef SCALE_LAUNCH_H
#define SCALE_LAUNCH_H

#include "base/process.h"

enum launcher_kind { LAUNCHER_LOCAL, LAUNCHER_SRUN, LAUNCHER_MPIEXEC, LAUNCHER_COUNT };

enum mpi_make { MPI_OTHER, MPI_MPICH, MPI_OPEN };

struct launcher {
    enum launcher_kind kind;
    size_t cpus; // How many ranks it can give a core, or under Slurm a CPU, each.
    enum mpi_make mpi;
};

const char *launcher_name(enum launcher_kind kind);
// Ends the program when the launcher is missing, or its cluster does not answer.
struct launcher launcher_open(enum launcher_kind kind);

// The ranks' streams, joined. A local rank's death adds a line to `err`. The job is ended if no
// rank has spoken after `seconds`. Once one has, the others get ten times as long, and ten seconds.
struct finished launch(const struct launcher *launcher, size_t ranks, double seconds,
                       const struct strings *command);

#endif
