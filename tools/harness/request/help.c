// Every flag that all labs have is listed here, once. options.c says what each one does.
#include "harness/request/help.h"

#include "base/table.h"
#include "harness/request/identity.h"
#include "harness/request/menu.h"
#include "harness/run/relaunch.h"

const char *parameter_flag(void) {
    static char flag[64];
    if (lab.parameter.name)
        snprintf(flag, sizeof flag, "--%s", lab.parameter.name);
    return flag;
}

size_t default_size(void) {
    const size_t chosen = lab.choose_size ? lab.choose_size() : 0;
    return chosen ? chosen : lab.default_size;
}

void offer_harness_flags(void) {
    static char parameter[256], sweep[128];
    snprintf(parameter, sizeof parameter, "%s (default %zu)",
             lab.parameter.name ? lab.parameter.about : "", lab.parameter.preset);
    snprintf(sweep, sizeof sweep, "%s %s from %zu to %zu, within 30 s",
             lab.steps == LAB_DOUBLES ? "double" : "take",
             lab.parameter.name ? lab.parameter.name : "n", lab.sweep.from, lab.sweep.to);
    if (lab.parameter.name)
        menu_offer((struct lab_flag){parameter_flag(), "N", parameter}, false);
    const struct lab_flag flags[] = {
        {"--variant", "NAME", "measure this variant only; repeat it for several"},
        {"--csv", NULL, "print lab,variant,size,elements,metric,value,low,high,source"},
        {"--sweep", NULL, lab.sweep.to > 0 ? sweep : NULL},
        {"--simulate", NULL, "count events with valgrind, even where hardware could"},
        {"--cache", "S,W,L", "simulate an L1d of this size, ways and line, as in 128K,8,128"},
        {"--no-counts", NULL, "measure time only"},
        {"--verify", NULL, "check each variant's result, and time nothing"},
        {"--apart", NULL, "run the variants between pauses, for a profiler to watch"},
        {"--debug", NULL, "call yours in this process, for gdb or a sanitizer to watch"},
        {"--describe", NULL, NULL},
        {"--report", "FILE", NULL}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        menu_offer(flags[i], false);
}

void print_help(void) {
    printf("Lab %s: %s\n\nusage: bin/%s [n] [FLAG...]\n\n", lab_number, lab.title, own_name());
    print_paragraph(stdout, "  n                 ",
                    "the size; K, M and G multiply by 1024 (default %zu)", default_size());
    menu_print();
    printf("\n");

    struct table table = {.align = "ll", .header_rows = 1};
    table_cell(&table, "variant");
    table_cell(&table, "what it does");
    for (size_t i = 0; i < variant_count(); i++) {
        table_cell(&table, "%s", lab.variants[i].name);
        table_cell(&table, "%s", lab.variants[i].about ? lab.variants[i].about : "");
    }
    table_print(&table, stdout);
    printf("\nexample: ./tools/pin.sh ./bin/%s %zu --variant %s\n", own_name(),
           lab.default_size / 2 + 1, lab.variants[0].name);
}
