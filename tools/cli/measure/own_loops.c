#include "cli/measure/own_loops.h"

#include "asm/loops.h"
#include "cli/model/model.h"
#include "cli/model/nearest.h"
#include "common/table.h"

// A call to one of these is not where a function does its work.
static const char bookkeeping[] =
    "malloc calloc free abort exit __assert_fail __assert_rtn __stack_chk_fail";

// The functions that `function` calls or jumps to, each once.
static struct strings find_callees(struct own_function function) {
    const struct listing *const listing = &function.file->listing;
    const size_t *const targets = find_targets(listing, function.range);
    struct strings callees = {0};
    for (size_t i = function.range.first; i < function.range.end; i++) {
        const struct statement *const one = &listing->items[i];
        const enum flow flow = flow_of(one, listing->isa);
        if (flow != FLOW_CALL &&
            (flow != FLOW_JUMP || targets[i - function.range.first] != NOWHERE))
            continue;
        const char *const name = is_indirect(one, listing->isa)
                                     ? "a pointer"
                                     : name_in_c(destination_of(one, listing->isa));
        if (*name != '.' && !is_one_of(name, bookkeeping) && !strings_has(&callees, name))
            strings_add(&callees, name);
    }
    return callees;
}

// Where a variant's work is done.
struct work_site {
    struct own_function function;
    struct strings callees; // Of that function.
    struct hot_loop loop;
};

// A function that has no loop and calls just one other of the user's hands its work to that one.
// Returns whether the site has a hot loop.
static bool find_work(const struct own_code *code, const char *variant, struct work_site *site,
                      const char **error) {
    *site = (struct work_site){0};
    struct own_function next =
        own_code_find(code, format_string(MEASURED_PREFIX "%s", variant), NULL);
    if (!next.file)
        set_error(error, "its code was not found");
    for (int depth = 0; next.file && depth < 8; depth++) {
        *site = (struct work_site){.function = next, .callees = find_callees(next)};
        if (find_hot_loop(&next.file->listing, next.range, ELEMENT_UNKNOWN, &site->loop, error))
            return true;
        if (!site->loop.no_loops || site->callees.count != 1)
            break;
        next = own_code_find(code, site->callees.items[0], next.file);
    }
    return false;
}

// The line of the loop's last branch, which is usually that of its `for`.
static void add_place(struct table *table, const struct work_site *site) {
    const char *const source = site->function.file->listing.items[site->loop.range.end - 1].source;
    const char *const gap = source ? strstr(source, "  ") : NULL;
    table_cell(table, "%.*s", gap ? (int)(gap - source) : 1, gap ? source : "-");
}

// Adds a row if the model gives a bound. Returns notes on what it cannot see, each a clause.
static struct strings model_variant(const struct mca *mca, const struct own_code *code,
                                    const char *variant, struct table *table) {
    struct strings notes = {0};
    struct work_site site;
    const char *error;
    const bool has_loop = find_work(code, variant, &site, &error);
    if (site.callees.count > 0)
        strings_keep(&notes, format_string("the model does not see the time in its calls to %s",
                                           strings_join(&site.callees, ", ")));
    else if (!has_loop)
        strings_keep(&notes, format_string("no bound, as %s", error));
    if (!has_loop)
        return notes;
    const struct model model = {
        mca, {ISA_HOST, mca->host_cpu}, "its assembly", &site.function.file->listing, MCA_SUMMARY};
    const struct region region = {.name = "its loop", .range = site.loop.range};
    const struct prediction *const prediction = predict_regions(&model, &region, 1);
    if (prediction->refusal) {
        strings_keep(&notes, format_string("no bound, as %s", prediction->refusal));
    } else if (!prediction->calls) { // For a call, llvm-mca makes up 100 cycles.
        const char *const bound = describe_bound(prediction);
        table_cell(table, "%s", variant);
        add_place(table, &site);
        table_cell(table, "%.2f", prediction->cycles);
        table_cell(table, "%s",
                   prediction->bound == MODEL_PORTS && strlen(bound) > 28 ? "ports" : bound);
        if (prediction->branches)
            strings_add(&notes,
                        "its loop has branches inside, and the model runs both sides of each");
        if (prediction->fused_load)
            strings_add(&notes, "the model charges the chain for a load that a real core makes "
                                "early, so expect less");
    } else if (site.callees.count == 0) {
        strings_add(&notes, "no bound, as its loop makes a call");
    }
    return notes;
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
        return;
    }
    struct table table = {.align = "llrl",
                          .header_rows = 1,
                          .cells = split_lines("variant\nhot loop\ncycles/iteration\nbound")};
    struct strings notes = {0};
    for (size_t i = 0; i < code->variants.count; i++) {
        const char *const variant = code->variants.items[i];
        if (!was_measured(measured, variant))
            continue;
        const struct strings own = model_variant(&mca, code, variant, &table);
        for (size_t j = 0; j < own.count; j++)
            strings_keep(&notes, format_string("%s: %s.", variant, own.items[j]));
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
}

static bool has_string_instruction(struct own_function function) {
    const struct listing *const listing = &function.file->listing;
    for (size_t i = function.range.first; i < function.range.end; i++)
        if (kind_of(&listing->items[i], listing->isa) == INSTRUCTION_STRING)
            return true;
    return false;
}

void warn_of_emptied(const struct own_code *code, const struct results *measured) {
    enum { FEW_INSTRUCTIONS = 40 }; // More may be a loop that was unrolled whole.
    for (size_t i = 0; i < code->variants.count; i++) {
        const char *const variant = code->variants.items[i];
        struct work_site site;
        if (!was_measured(measured, variant) || find_work(code, variant, &site, NULL) ||
            !site.loop.no_loops || site.callees.count > 0 || has_string_instruction(site.function))
            continue;
        const size_t instructions =
            count_instructions(&site.function.file->listing, site.function.range);
        if (instructions <= FEW_INSTRUCTIONS)
            print_paragraph(
                stderr, "warning: ",
                "the compiler has emptied " MEASURED_PREFIX
                "%s: it has %zu instruction%s and no loop, so "
                "its figures are of no work. A compiler removes work whose result is not "
                "used, or that it can do in advance. Return a value that depends on all "
                "the work, and make the input in lab_setup.",
                variant, instructions, instructions == 1 ? "" : "s");
    }
}
