// What a note says of a run that beats the model. It takes lab 03's listing, and predict.bats gives
// it Zen 4's model and the facts of a core with three multipliers.
#include "cli/model/mismatch.h"
#include "../unit/check.h"

static char *after_measuring(const char *listing, const char *variant, double cycles, double high) {
    struct results measured = {0};
    results_add(&measured, variant,
                (struct result){.metric = METRIC_CYCLES,
                                .figure = {cycles, cycles, high},
                                .source = SOURCE_CALIBRATED});
    return model_mismatch(listing, &measured);
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    char *const beaten = after_measuring(arguments[1], "chain8", 0.61, 0.62);
    CHECK(beaten && strstr(beaten, "znver4 is a model of another core"));
    CHECK(strstr(beaten, "chain8 takes 0.610") && strstr(beaten, "`imulq` on port Zn4ALU1"));
    CHECK(strstr(beaten, "it starts 3.0 multiplies a cycle"));
    CHECK(!after_measuring(arguments[1], "chain8", 0.61, 0.99)); // Its interval reaches the model.
    CHECK(
        !after_measuring(arguments[1], "chain1", 3.0, 3.0)); // The fused load is known to mislead.
    return 0;
}
