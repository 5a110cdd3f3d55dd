// The reader of llvm-mca's reports: a recorded one, then damaged ones.
#include "../unit/check.h"
#include "cli/model/mca.h"

int main(void) {
    char *const text = fixture("llvm-mca-19-znver3.txt");
    struct mca_report report;
    CHECK(mca_report_parse(text, &report));
    CHECK(report.cycles == 504 && report.instructions == 500 && report.block_rthroughput == 1);
    CHECK(report.ports.count == 23 && same(report.ports.items[13], "Zn3FP45.1"));
    CHECK(report.code.count == 5 && same(report.code.items[2].text, "addq -8(%rdi), %rax"));
    CHECK(report.code.items[2].loads && report.code.items[2].latency == 5);
    CHECK(!report.code.items[0].loads && report.code.items[0].pressure.items[4] == 1);

    size_t accepted = 0;
    for (int i = 0; i < 2000; i++) {
        struct arena arena = {0};
        arena_enter(&arena);
        if (mca_report_parse(mutate(text), &report)) {
            accepted++;
            CHECK(isfinite(report.cycles) && report.pressure.count == report.ports.count);
            for (size_t j = 0; j < report.code.count; j++)
                CHECK(report.code.items[j].pressure.count == report.ports.count);
        }
        arena_release(&arena);
    }
    CHECK(accepted > 0 && accepted < 2000);
    return 0;
}
