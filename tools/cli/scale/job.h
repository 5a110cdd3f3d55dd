// A job is a command that runs as several ranks. This starts one, waits for it, and combines the
// reports of its ranks.
#ifndef SCALE_JOB_H
#define SCALE_JOB_H

#include "common/process.h"

enum launcher_kind { LAUNCHER_LOCAL, LAUNCHER_SRUN, LAUNCHER_MPIEXEC, LAUNCHER_COUNT };

enum mpi_library { MPI_OTHER, MPI_MPICH, MPI_OPEN };

struct launcher {
    enum launcher_kind kind;
    size_t cpus; // The most ranks that can each have a core, or under Slurm a CPU.
    enum mpi_library mpi;
};

const char *launcher_name(enum launcher_kind kind);
// Ends the program when the launcher is missing, or its cluster does not answer.
struct launcher launcher_open(enum launcher_kind kind);

// Returns the output of all ranks together. A local rank's death adds a line to `err`. The job is
// ended if no rank has printed a result after `seconds`. If the first result comes after 2 s, the
// job may take ten times that and ten seconds more: 30 s in all.
struct finished launch(const struct launcher *launcher, size_t ranks, double seconds,
                       const struct strings *command);

// A figure that was not measured is NAN.
struct job_figures {
    double seconds, checksum;
    double references, misses; // Means over the ranks.
    size_t cores;              // That the ranks had between them; 0 where that is not known.
    bool oversubscribed;       // Some had to share a core.
};

struct job_figures no_figures(void);
// On false there are no figures, and `*error` names the ranks that gave no report.
bool gather(const struct finished *job, size_t ranks, struct job_figures *figures,
            const char **error);

#endif
