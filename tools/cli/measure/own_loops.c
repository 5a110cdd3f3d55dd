#include "cli/measure/own_loops.h"

#include "base/table.h"
#include "cli/model/model.h"
#include "cli/model/nearest.h"

// Calls that stand beside a loop without taking its place as the work.
static const char bookkeeping[] =
    "malloc calloc free abort exit __assert_fail __assert_rtn __stack_chk_fail";

// The functions that `function` calls or jumps to, each once.
static struct strings find_callees(struct own_function function) {
    const struct listing *const listing = &function.file->listing;
    size_t *const targets = find_targets(listing, function.range);
    struct strings callees = {0};
    for (size_t i = function.range.first; i < function.range.end; i++) {
        const struct statement *const one = &listing->items[i];
        const enum flow flow = flow_of(one, listing->isa);
        if (flow != FLOW_CALL &&
            (flow != FLOW_JUMP || targets[i - function.range.first] != NOWHERE))
            continue;
        char *const name = is_indirect(one, listing->isa)
                               ? copy_string("a pointer")
                               : name_in_c(destination_of(one, listing->isa));
        if (*name != '.' && !is_one_of(name, bookkeeping) && !strings_has(&callees, name))
            strings_add(&callees, name);
        free(name);
    }
    free(targets);
    return callees;
}

// Where a variant's work is done.
struct work_site {
    struct own_function function;
    struct hot_loop loop;
    struct strings callees; // Of that function.
};

// A function that has no loop and calls just one other of the user's hands its work to that one.
static struct work_site find_work(const struct own_code *code, const char *variant) {
    char *const name = format_string(MEASURED_PREFIX "%s", variant);
    struct own_function next = own_code_find(code, name, NULL);
    struct work_site site = {.loop.why_none = "its code was not found"};
    for (int depth = 0; next.file && depth < 8; depth++) {
        strings_free(&site.callees);
        site = (struct work_site){next,
                                  find_hot_loop(&next.file->listing, next.range, ELEMENT_UNKNOWN),
                                  find_callees(next)};
        const bool hands_on = site.loop.why_none == why_no_loop && site.callees.count == 1;
        next = hands_on ? own_code_find(code, site.callees.items[0], next.file)
                        : (struct own_function){0};
    }
    free(name);
    return site;
}

// The line of the loop's last branch, which is usually that of its `for`.
static void add_place(struct table *table, const struct work_site *site) {
    const char *const source = site->function.file->listing.items[site->loop.range.end - 1].source;
    const char *const gap = source ? strstr(source, "  ") : NULL;
    table_cell(table, "%.*s", gap ? (int)(gap - source) : 1, gap ? source : "-");
}

// Adds a row, a note, or both.
static void model_variant(const struct mca *mca, const char *variant, const struct work_site *site,
                          struct table *table, struct strings *notes) {
    char *const callees = strings_join(&site->callees, ", ");
    if (site->callees.count > 0)
        strings_keep(notes, format_string("%s: the model does not see the time in its calls to %s.",
                                          variant, callees));
    else if (site->loop.why_none)
        strings_keep(notes, format_string("%s: no bound, as %s.", variant, site->loop.why_none));
    free(callees);
    if (site->loop.why_none)
        return;
    const struct own_file *const file = site->function.file;
    const struct model model = {
        mca, {ISA_HOST, mca->host_cpu}, "its assembly", &file->listing, MCA_SUMMARY};
    const struct region region = {.name = "its loop", .range = site->loop.range};
    struct prediction *const prediction = predict_regions(&model, &region, 1);
    if (prediction->refusal) {
        strings_keep(notes, format_string("%s: no bound, as %s.", variant, prediction->refusal));
    } else if (!prediction->calls) { // For a call, llvm-mca makes up 100 cycles.
        char *const bound = describe_bound(prediction);
        table_cell(table, "%s", variant);
        add_place(table, site);
        table_cell(table, "%.2f", prediction->cycles);
        table_cell(table, "%s",
                   prediction->bound == MODEL_PORTS && strlen(bound) > 28 ? "ports" : bound);
        free(bound);
        if (prediction->branches)
            strings_keep(
                notes,
                format_string(
                    "%s: its loop has branches inside, and the model runs both sides of each.",
                    variant));
        if (prediction->fused_load)
            strings_keep(notes, format_string("%s: the model charges the chain for a load that a "
                                              "real core makes early, so expect less.",
                                              variant));
    } else if (site->callees.count == 0) {
        strings_keep(notes, format_string("%s: no bound, as its loop makes a call.", variant));
    }
    predictions_free(prediction, 1);
}

static bool was_measured(const struct results *measured, const char *variant) {
    return results_find(measured, variant, METRIC_NS) != NULL;
}

void print_own_bounds(const struct own_code *code, const struct results *measured) {
    const struct mca mca = mca_for_this_machine();
    if (!*mca.host_cpu) {
        print_wrapped(stderr, "note: ",
                      mca.path ? "llvm-mca has no model of this CPU, so no loop's bound is given."
                               : "llvm-mca is not installed, so no loop's bound is given; `make "
                                 "setup` installs it.");
        free(mca.path);
        return;
    }
    struct table table = {.align = "llrl",
                          .header_rows = 1,
                          .cells = split_lines("variant\nhot loop\ncycles/iteration\nbound")};
    struct strings notes = {0};
    for (size_t i = 0; i < code->variants.count; i++) {
        if (!was_measured(measured, code->variants.items[i]))
            continue;
        struct work_site site = find_work(code, code->variants.items[i]);
        model_variant(&mca, code->variants.items[i], &site, &table, &notes);
        strings_free(&site.callees);
    }
    printf("\n");
    if (table.cells.count > strlen(table.align)) {
        table_print(&table, stdout);
        printf("\n");
        print_paragraph(
            stdout, "Source: ",
            "model (llvm-mca %d, %s%s), which sees no cache miss or mispredicted branch. An "
            "iteration may take several elements; `tools/lab predict` shows more.",
            mca.version, mca.host_cpu, mca.is_nearest ? ", the nearest to this CPU" : "");
    }
    for (size_t i = 0; i < notes.count; i++)
        print_wrapped(stdout, "Model: ", notes.items[i]);
    strings_free(&table.cells);
    strings_free(&notes);
    free(mca.path);
}

// x86's `rep stosq` is a loop in one instruction.
static bool repeats(struct own_function function) {
    for (size_t i = function.range.first; i < function.range.end; i++)
        if (starts_with(function.file->listing.items[i].name, "rep") &&
            flow_of(&function.file->listing.items[i], ISA_X86_64) == FLOW_ONWARD)
            return true;
    return false;
}

void warn_of_emptied(const struct own_code *code, const struct results *measured) {
    enum { FEW_INSTRUCTIONS = 40 }; // More may be a loop that was unrolled whole.
    for (size_t i = 0; i < code->variants.count; i++) {
        const char *const variant = code->variants.items[i];
        struct work_site site = find_work(code, variant);
        const struct own_file *const file = site.function.file;
        const size_t instructions =
            file ? count_instructions(&file->listing, site.function.range) : 0;
        if (was_measured(measured, variant) && file && site.loop.why_none == why_no_loop &&
            site.callees.count == 0 && instructions <= FEW_INSTRUCTIONS && !repeats(site.function))
            print_paragraph(
                stderr, "warning: ",
                "the compiler has emptied " MEASURED_PREFIX
                "%s: it has %zu instruction%s and no loop, so "
                "its figures are of no work. A compiler removes work whose result is not "
                "used, or that it can do in advance. Return a value that depends on all "
                "the work, and make the input in lab_setup.",
                variant, instructions, instructions == 1 ? "" : "s");
        strings_free(&site.callees);
    }
}
