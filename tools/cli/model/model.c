#include "cli/model/model.h"

#include "cli/model/mca_input.h"

#include <unistd.h>

// Starting llvm-mca costs as much as modelling 50 instructions, so regions go to it in batches of
// about this many.
enum { BATCH_INSTRUCTIONS = 1000 };

// Filling and draining the pipeline costs two runs the same, and drops out of their difference.
// This is the length of the second run. Many small numbers divide the 360 and the 60 iterations
// between the two, so a pattern that repeats every few averages out. A long region fills the
// pipeline at once, and a short run saves the time.
static int second_run(size_t instructions) {
    return MODEL_ITERATIONS + (instructions < 64 ? 360 : instructions < 640 ? -60 : -96);
}

static void explain_refusal(const struct model *model, const struct mca_input *input,
                            const char *errors, struct prediction *prediction) {
    const char *const cpu = model->target.cpu, *const name = prediction->region->name;
    const char *const reason = after(errors, "error:"), *const place = after(errors, "<stdin>:");
    const char *const culprit = after(errors, "note: instruction:");
    const int length = reason ? (int)strcspn(reason, "\n") : 0;
    const size_t line = place ? strtoul(place, NULL, 10) : 0;
    prediction->status = STATUS_FAILED;
    if (strstr(errors, "scheduling information") || strstr(errors, "64-bit code requested")) {
        prediction->status = STATUS_USAGE;
        prediction->refusal = format_string(
            "llvm-mca has no 64-bit model of %s; choose a later CPU from `--cpu list`", cpu);
    } else if (culprit) {
        prediction->refusal =
            format_string("the model of %s lacks `%.*s` in %s; choose a CPU that has it%s", cpu,
                          (int)strcspn(culprit, "\n"), culprit, name,
                          strstr(culprit, "zmm") ? ", or build with CFLAGS=-mno-avx512f" : "");
    } else if (reason && line > 0 && line <= input->lines.count) {
        prediction->refusal = format_string("%s:%zu: %.*s; llvm-mca read it as %s assembly for %s",
                                            model->path, input->lines.items[line - 1], length,
                                            reason, isa_name(model->target.isa), cpu);
    } else {
        prediction->refusal =
            format_string("%s failed on %s (%.*s); try another version through LLVM_MCA",
                          model->mca->path, name, length, reason ? reason : "");
    }
}

// Block RThroughput is the least that the ports and the dispatch width allow. A loop that takes
// clearly longer, with no port busy all the while, is waiting for its own results.
static void find_bound(struct prediction *prediction, const struct mca_report *steady) {
    const double dispatch = steady->uops / steady->iterations / steady->dispatch_width;
    const double busiest = mca_busiest_port(steady);
    const double near = 0.93;
    if (fmax(busiest, dispatch) < near * prediction->cycles) {
        // An iteration's last group of uops may leave its cycle partly empty.
        const bool rounded_up = prediction->cycles <= ceil(dispatch) + 0.01 && dispatch > busiest &&
                                prediction->cycles < 1.25 * dispatch;
        prediction->bound = rounded_up ? MODEL_DISPATCH : MODEL_LATENCY;
        return;
    }
    prediction->bound = busiest >= near * dispatch ? MODEL_PORTS : MODEL_DISPATCH;
    for (size_t i = 0; i < steady->ports.count && prediction->bound == MODEL_PORTS; i++)
        if (steady->pressure.items[i] >= near * busiest)
            strings_add(&prediction->ports, steady->ports.items[i]);
}

// The model holds back the load of `add (mem), reg` until the instruction before it in the chain
// has started. That lengthens the chain only when the load is slower than that instruction, so
// the sign of it is an iteration that takes at least the fused instruction's whole latency.
static bool pays_for_fused_load(const struct prediction *prediction) {
    for (size_t i = 0; i < prediction->report.code.count; i++) {
        const struct mca_instruction *const instruction = &prediction->report.code.items[i];
        const bool only_loads =
            strstr(instruction->text, "mov") || strstr(instruction->text, "broadcast");
        if (instruction->loads && !only_loads &&
            fabs(prediction->cycles - instruction->latency) < 0.1)
            return true;
    }
    return false;
}

// `second` is the report on the second run. Returns whether both reports were whole.
static bool read_reports(const struct model *model, const char *first, const char *second,
                         struct prediction *prediction) {
    struct mca_report other, *const own = &prediction->report;
    const bool first_whole = mca_report_parse(first, own);
    const bool whole = mca_report_parse(second, &other) && first_whole;
    if (whole) {
        prediction->report_text = copy_string(first);
        prediction->cycles = (other.cycles - own->cycles) / (other.iterations - own->iterations);
        find_bound(prediction, other.iterations > own->iterations ? &other : own);
        prediction->fused_load = model->target.isa == ISA_X86_64 &&
                                 prediction->bound == MODEL_LATENCY &&
                                 pays_for_fused_load(prediction);
    }
    mca_report_free(&other);
    size_t jumps = 0;
    for (size_t i = prediction->region->range.first; i < prediction->region->range.end; i++) {
        const enum flow flow = flow_of(&model->listing->items[i], model->target.isa);
        prediction->calls |= flow == FLOW_CALL;
        jumps += flow == FLOW_BRANCH || flow == FLOW_JUMP;
    }
    prediction->branches = jumps > 1;
    return whole;
}

// False when llvm-mca refuses one of several regions, as that ends its whole run.
static bool predict_batch(const struct model *model, struct prediction *batch, size_t count,
                          int second_iterations) {
    struct mca_input input = mca_input_for(model->listing, batch->region, count);
    struct finished first =
        mca_run(model->mca, model->target, input.text, MODEL_ITERATIONS, model->view);
    struct strings firsts = mca_split_regions(first.out);
    // It may skip a line that it cannot read and still exit with 0.
    const bool accepted = first.succeeded && !strstr(first.err, "error:") && firsts.count == count;
    if (accepted) {
        struct finished second =
            mca_run(model->mca, model->target, input.text, second_iterations, MCA_SUMMARY);
        struct strings seconds = mca_split_regions(second.out);
        for (size_t i = 0; i < count; i++)
            if (seconds.count != count ||
                !read_reports(model, firsts.items[i], seconds.items[i], &batch[i]))
                explain_refusal(model, &input, second.err, &batch[i]);
        strings_free(&seconds);
        finished_free(&second);
    } else if (count == 1) {
        explain_refusal(model, &input, first.err, batch);
    }
    strings_free(&firsts);
    finished_free(&first);
    mca_input_free(&input);
    return accepted || count == 1;
}

static void refuse_as_too_long(struct prediction *prediction, double played) {
    const char *const name = prediction->region->name;
    prediction->status = STATUS_FAILED;
    prediction->refusal =
        isinf(played)
            ? format_string("cannot tell how often .rept repeats in %s; give it a number", name)
            : format_string("%s has %.0f instructions to model, and the limit is %d; model a "
                            "shorter loop, or repeat less with .rept",
                            name, played, MOST_INSTRUCTIONS);
}

struct prediction *predict_regions(const struct model *model, const struct region *regions,
                                   size_t count) {
    struct prediction *const predictions = NEW(struct prediction, count);
    for (size_t i = 0; i < count; i++)
        predictions[i].region = &regions[i];
    const bool show_progress = count > 50 && isatty(STDERR_FILENO);
    for (size_t start = 0, end = 0; start < count; start = end) {
        const double played = count_played(model->mca, model->listing, regions[start].range);
        if (played > MOST_INSTRUCTIONS) {
            refuse_as_too_long(&predictions[end++], played);
            continue;
        }
        const int iterations = second_run((size_t)played);
        for (size_t total = 0; end < count && total < BATCH_INSTRUCTIONS; end++) {
            const size_t instructions = count_instructions(model->listing, regions[end].range);
            const bool alone = needs_own_input(model->listing, &regions[end]);
            if (end > start && (alone || instructions > MOST_INSTRUCTIONS ||
                                second_run(instructions) != iterations))
                break;
            total += alone ? BATCH_INSTRUCTIONS : instructions;
        }
        if (show_progress)
            fprintf(stderr, "region %zu of %zu\r", start + 1, count);
        if (!predict_batch(model, predictions + start, end - start, iterations))
            for (size_t i = start; i < end; i++)
                predict_batch(model, predictions + i, 1, iterations);
    }
    if (show_progress)
        fprintf(stderr, "%30s\r", "");
    return predictions;
}

void predictions_free(struct prediction *predictions, size_t count) {
    for (struct prediction *one = predictions; one < predictions + count; one++) {
        mca_report_free(&one->report);
        free(one->report_text);
        free(one->refusal);
        strings_free(&one->ports);
    }
    free(predictions);
}

// The length of a port's name without its number.
static size_t stem_length(const char *port) {
    size_t length = strlen(port);
    while (length > 0 && isdigit((unsigned char)port[length - 1]))
        length--;
    return length;
}

// SKLPort2 and SKLPort3 are written SKLPort2/3.
char *describe_bound(const struct prediction *prediction) {
    if (prediction->bound == MODEL_LATENCY)
        return copy_string("latency");
    if (prediction->bound == MODEL_DISPATCH)
        return format_string("dispatch (%.0f wide)", prediction->report.dispatch_width);
    const struct strings *const ports = &prediction->ports;
    struct text text = {0};
    text_printf(&text, "port%s", ports->count > 1 ? "s" : "");
    for (size_t i = 0; i < ports->count; i++) {
        const char *const port = ports->items[i];
        const size_t stem = stem_length(port);
        if (i > 0 && stem == stem_length(ports->items[i - 1]) &&
            strncmp(port, ports->items[i - 1], stem) == 0) {
            text_printf(&text, "/%s", port + stem);
        } else {
            text_printf(&text, " %s", port);
        }
    }
    return text_take(&text);
}

void prediction_add_results(const struct prediction *prediction, struct results *results) {
    const struct mca_report *const report = &prediction->report;
    const double elements =
        prediction->region->elements ? (double)prediction->region->elements : NAN;
    const struct {
        enum metric metric;
        double value;
    } figures[] = {
        {METRIC_CYCLES, prediction->cycles / elements},
        {METRIC_INSTRUCTIONS, report->instructions / report->iterations / elements},
        {METRIC_CYCLES_PER_ITERATION, prediction->cycles},
        {METRIC_TOTAL_CYCLES, report->cycles},
        {METRIC_IPC, report->ipc},
        {METRIC_BLOCK_RTHROUGHPUT, report->block_rthroughput},
    };
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        results_add(results, prediction->region->name,
                    (struct result){"", NAN, elements, figures[i].metric, exactly(figures[i].value),
                                    SOURCE_MODEL, 0});
}
