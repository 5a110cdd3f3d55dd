#include "cli/model/mismatch.h"

#include "base/files.h"
#include "base/number.h"
#include "cli/model/model.h"
#include "cli/model/nearest.h"

// A core fuses a compare with its branch and renames moves away, and models often do neither. That
// can save one micro-operation in five, so a measurement must be further below the model than that.
static const double clearly = 0.75;

// The instruction that does most to set the bound: the slowest, or the one that loads the port
// most.
static const char *culprit(const struct prediction *prediction) {
    const struct mca_report *const report = &prediction->report;
    const char *found = "";
    double most = 0;
    for (size_t i = 0; i < report->code.count; i++) {
        const struct mca_instruction *const one = &report->code.items[i];
        double weight = prediction->bound == MODEL_LATENCY ? one->latency : 0;
        for (size_t port = 0; port < report->ports.count; port++)
            if (strings_has(&prediction->ports, report->ports.items[port]))
                weight += one->pressure.items[port];
        found = weight > most ? one->text : found;
        most = fmax(most, weight);
    }
    return found;
}

static void add_if_beaten(struct text *text, const struct prediction *prediction,
                          const struct results *measured) {
    const struct region *const region = prediction->region;
    const struct result *const row = results_find(measured, region->name, METRIC_CYCLES);
    // With a branch or a call, the model plays other instructions than the core ran. With a fused
    // load, it is known to read high on every core.
    if (!row || row->source == SOURCE_EMULATED || prediction->refusal || region->elements == 0 ||
        prediction->branches || prediction->calls || prediction->fused_load)
        return;
    const double least = prediction->cycles / (double)region->elements;
    if (fmax(row->figure.high, row->figure.value) >= clearly * least)
        return;
    text_printf(text, " %s takes %s cycles an element, where the model allows no less than %s, ",
                region->name, format_number(row->figure.value, 3).text,
                format_number(least, 3).text);
    const char *const instruction = culprit(prediction);
    const int length = (int)strcspn(instruction, " ");
    char *const bound = describe_bound(prediction);
    if (prediction->bound == MODEL_LATENCY)
        text_printf(text, "for the latency of its chain, where the slowest is `%.*s`.", length,
                    instruction);
    else if (prediction->bound == MODEL_PORTS)
        text_printf(text, "for `%.*s` on %s.", length, instruction, bound);
    else
        text_printf(text, "for %s.", bound);
    free(bound);
}

char *model_mismatch(const char *listing_path, const struct results *measured) {
    const struct mca mca = mca_for_this_machine();
    char *const text = *mca.host_cpu ? read_text(listing_path, NULL) : NULL;
    struct listing listing = listing_parse(text ? text : "");
    struct regions regions = find_regions(&listing);
    const size_t count = regions.error ? 0 : regions.count;
    const struct model model = {
        &mca, {ISA_HOST, mca.host_cpu}, listing_path, &listing, MCA_SUMMARY};
    struct prediction *const predictions = predict_regions(&model, regions.items, count);
    struct text beaten = {0};
    for (size_t i = 0; i < count; i++)
        add_if_beaten(&beaten, &predictions[i], measured);

    char *const units = beaten.chars ? units_beyond_model(&mca) : NULL;
    char *const paragraph =
        beaten.chars ? format_string("This machine beats the model, so llvm-mca's %s is a model of "
                                     "another core.%s%s%s%s",
                                     mca.host_cpu, beaten.chars, units ? " The probe agrees: " : "",
                                     units ? units : "", units ? "." : "")
                     : NULL;
    free(units);
    free(beaten.chars);
    predictions_free(predictions, count);
    regions_free(&regions);
    listing_free(&listing);
    free(text);
    free(mca.path);
    return paragraph;
}
