// What a lab binary tells programs about itself: its title, its variants, and how to plot it.
#include "harness/request/describe.h"

#include "base/machine.h"
#include "base/number.h"
#include "harness/data/workload.h"
#include "harness/report/record.h"
#include "harness/request/identity.h"

static double touched_at(size_t swept) {
    if (!lab.parameter.name)
        return workload_touched(swept);
    return lab.parameter.touched ? lab.parameter.touched((double)swept) : 0;
}

// The largest value within the sweep whose data fits, or 0 when all or none do.
static size_t fills(double bytes) {
    size_t swept = 0;
    for (size_t step = (size_t)1 << 40; step > 0; step /= 2)
        if (swept + step <= lab.sweep.to && touched_at(swept + step) <= bytes)
            swept += step;
    return swept >= lab.sweep.from && swept < lab.sweep.to ? swept : 0;
}

void record_description(void) {
    struct lab_description *const told = &this_run.lab;
    if (told->variants.count > 0)
        return;
    snprintf(told->title, sizeof told->title, "%s", lab.title);
    snprintf(told->element, sizeof told->element, "%s", lab.element);
    snprintf(told->parameter, sizeof told->parameter, "%s",
             lab.parameter.name ? lab.parameter.name : "");
    snprintf(told->unit, sizeof told->unit, "%s", lab.sweep.unit ? lab.sweep.unit : "count");
    told->plot = lab.finds == LAB_FINDS_ROOFLINE ? PLOT_ROOFLINE
                 : peak_variant()                ? PLOT_CLIMB
                                                 : PLOT_COSTS;
    told->counts = lab.counts << METRIC_INSTRUCTIONS;
    told->element_bytes = lab.element_bytes;
    told->per_student = lab.per_student;
    told->dimensions = lab.dimensions;
    for (const struct lab_variant *one = lab.variants; one < lab.variants + variant_count();
         one++) {
        const struct lab_work work =
            !one->runs_here || one->runs_here() ? one->roofline : (struct lab_work){0};
        struct described_variant variant = {"", one->takes_parameter, work.flops, work.bytes};
        snprintf(variant.name, sizeof variant.name, "%s", one->name);
        APPEND(struct described_variant, &told->variants, variant);
    }
    for (int level = 1; level <= CACHE_LEVELS; level++) {
        const double bytes = (double)lab_cache(level).bytes;
        if (bytes > 0 && fills(bytes) > 0)
            APPEND(struct cache_mark, &told->marks,
                   (struct cache_mark){fills(bytes), (size_t)level, bytes});
    }
}

void print_description(void) {
    record_description();
    const struct lab_description *const told = &this_run.lab;
    const struct described_variant *const variants = told->variants.items;
    printf("title: %s\nelement: %s\nsweep: %s\nunit: %s\n", told->title, told->element,
           *told->parameter ? told->parameter : "n", told->unit);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++)
        if (told->counts >> metric & 1)
            printf("count: %s\n", metric_name(metric));
    if (told->plot != PLOT_COSTS)
        printf("plot: %s\n", told->plot == PLOT_ROOFLINE ? "roofline" : "climb");
    for (size_t i = 0; i < told->variants.count; i++)
        if (variants[i].roofline_flops > 0)
            printf("work: %s %g %g\n", variants[i].name, variants[i].roofline_flops,
                   variants[i].roofline_bytes);
    if (told->dimensions)
        printf("dimensions: %zu\n", told->dimensions);
    for (int tuned = 0; tuned < 2; tuned++) {
        fputs(tuned ? "tuned:" : "variants:", stdout);
        for (size_t i = 0; i < told->variants.count; i++)
            if (!tuned || variants[i].takes_parameter)
                printf(" %s", variants[i].name);
        putchar('\n');
    }
    for (size_t i = 0; i < told->marks.count; i++) {
        const struct cache_mark mark = told->marks.items[i];
        printf("fills: %zu L%zu %s\n", mark.swept, mark.level, format_bytes(mark.bytes).text);
    }
}
