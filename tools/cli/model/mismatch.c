#include "cli/model/mismatch.h"

#include "base/files.h"
#include "base/number.h"
#include "cli/model/model.h"
#include "cli/model/nearest.h"

// A core fuses a compare with its branch and renames moves away, and models often do neither. That
// can save one micro-operation in five, so a measurement must be under 75% of the model's cycles.
static const double clearly_below = 0.75;

// The instruction that does most to set the bound: the slowest, or the one that loads the port
// most.
static const char *limiting_instruction(const struct prediction *prediction) {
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
    // With a branch or a call, the model runs other instructions than the core ran. With a fused
    // load, it is known to read high on every core.
    if (!row || row->source == SOURCE_EMULATED || prediction->refusal || region->elements == 0 ||
        prediction->branches || prediction->calls || prediction->fused_load)
        return;
    const double least = prediction->cycles / (double)region->elements;
    if (fmax(row->figure.high, row->figure.value) >= clearly_below * least)
        return;
    text_printf(text, " %s takes %s cycles an element, where the model allows no less than %s, ",
                region->name, format_number(row->figure.value, 3).text,
                format_number(least, 3).text);
    const char *const instruction = limiting_instruction(prediction);
    const int length = (int)strcspn(instruction, " ");
    const char *const bound = describe_bound(prediction);
    if (prediction->bound == MODEL_LATENCY)
        text_printf(text, "for the latency of its chain, where the slowest is `%.*s`.", length,
                    instruction);
    else if (prediction->bound == MODEL_PORTS)
        text_printf(text, "for `%.*s` on %s.", length, instruction, bound);
    else
        text_printf(text, "for %s.", bound);
}

static char *describe_mismatch(const struct mca *mca, const struct prediction *predictions,
                               size_t count, const struct results *measured) {
    struct text beaten = {0};
    for (size_t i = 0; i < count; i++)
        add_if_beaten(&beaten, &predictions[i], measured);
    if (beaten.length == 0)
        return NULL;
    const char *const units = units_beyond_model(mca);
    if (units)
        text_printf(&beaten, " The probe agrees: %s.", units);
    return format_string(
        "This machine beats the model, so llvm-mca's %s is a model of another core.%s",
        mca->host_cpu, beaten.chars);
}

char *model_mismatch(const char *listing_path, const struct results *measured) {
    const struct mca mca = mca_for_this_machine();
    const char *const text = *mca.host_cpu ? read_text(listing_path, NULL) : NULL;
    const struct listing listing = listing_parse(text ? text : "");
    struct regions regions;
    if (!read_regions(&listing, &regions, NULL))
        return NULL;
    const struct model model = {
        &mca, {ISA_HOST, mca.host_cpu}, listing_path, &listing, MCA_SUMMARY};
    return describe_mismatch(&mca, predict_regions(&model, regions.items, regions.count),
                             regions.count, measured);
}
