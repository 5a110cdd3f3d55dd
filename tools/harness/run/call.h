// Makes one call of a variant, and checks it.
#ifndef CALL_H
#define CALL_H

#include "harness/run/board.h"

// The function to time for a variant: its own, or one that runs it on its threads or as a process.
lab_function *call_of(size_t variant);
// The cheapest call there is, for measuring the harness itself.
uint64_t call_nothing(const struct lab_data *data);

// Makes `out` all zeros, on fresh pages if the variant wants them, and runs the lab's reset.
void prepare_clean_call(size_t variant, const struct lab_data *data);
uint64_t check_prepare(size_t variant, const struct lab_data *data);
void check_finish(size_t variant, const struct lab_data *data, uint64_t result, uint64_t expected);
// The same pair for a timed round. An expect can take longer than the variant, so a later round may
// start with check_recall, and what an earlier one found, in place of check_prepare.
void check_recall(size_t variant, const struct lab_data *data, struct check known);
struct check check_confirm(size_t variant, const struct lab_data *data, uint64_t result);
// The two halves of check_finish. The first tidies up after the call, and returns the answer: the
// digest of `out` if there is one, or else `result`.
uint64_t answer_of(size_t variant, const struct lab_data *data, uint64_t result);
struct fault compare_answers(size_t variant, uint64_t got, uint64_t expected);
// What the latest check_prepare returned.
uint64_t expected_of(size_t variant);
// What sums up its output; NULL when the value that it returns is checked.
lab_function *digest_of(size_t variant);

void turn_begins(size_t variant, const struct lab_data *data);
bool needs_preparing(size_t variant);
void prepare_call(size_t variant, const struct lab_data *data);
void calls_end(size_t variant, const struct lab_data *data, uint64_t result);
// What calls_end does besides comparing: undoes whatever a call left behind in the core. It is a
// fault to have left floating-point traps on.
struct fault tidy_after_call(void);

// From here on, a copy of this process that a variant forks ends when it returns from the variant.
void end_forked_copies(void);

#endif
