// Prints the notes on wide intervals for four made-up runs. timing.bats has what they must say.
#include "harness/report/warnings.h"

#include <math.h>

const char lab_number[] = "00";
const struct lab lab = {
    .variants = {{.name = "high"}, {.name = "low"}, {.name = "shared"}, {.name = "no_cycles"}}};

// Every value is 100. Each argument is one end of the interval of the variant that it is named for.
static void print_notes(double high, double low, double shared, double no_cycles) {
    const struct interval tight = {100, 99, 101};
    const struct measurement found = {
        .costs = {{6, tight, .cycles = {100, 99, high}},
                  {6, tight, .cycles = {100, low, 101}},
                  {6, tight, .cycles = {100, 99, shared}, .shared_core = true},
                  {6, {100, 99, no_cycles}, .cycles = exactly(NAN)}}};
    warn_of_imprecision(&found, 1000);
}

int main(void) {
    print_notes(107.9, 100 / 1.079, 107.9, 107.9); // Nothing.
    print_notes(108.1, 100 / 1.09, 101, 101);
    print_notes(101, 99, 120, 101);
    print_notes(101, 99, 101, 109);
    return 0;
}
