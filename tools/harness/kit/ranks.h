// Which rank this process is, and which rows are its own.
#ifndef RANKS_H
#define RANKS_H

#include "base/base.h"

struct rank {
    size_t index, count; // Such as 3 and 4, for the last of four.
};

// From Open MPI's, MPICH's or Slurm's variables. False, with rank 0 of 1, outside any launcher.
// Variables that make no sense end the program.
bool rank_from_launcher(struct rank *own);
// Reads RANK/RANKS.
bool rank_parse(const char *typed, struct rank *own);

// Each rank has n / ranks rows, and the last also has the remainder.
size_t rank_first_row(struct rank own, size_t n);
size_t rank_end_row(struct rank own, size_t n);

#endif
