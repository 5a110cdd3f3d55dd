// sibling FOLDER: what the kernel says of a listed sibling, and the idle level that is kept.
#include "common/sibling.h"
#include "../unit/check.h"
#include "common/cores.h"
#include "common/facts.h"

#include <sys/stat.h>

// Makes the folders on the way, too. Frees both strings.
static void write_file(char *path, char *text) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    const char *why;
    CHECK(replace_file(path, text, strlen(text), &why));
}

// This CPU is always busy, and so is one whose number starts as the sibling's does.
static void write_ticks(const char *root, int own, int busy, int idle) {
    write_file(format_string("%s/proc/stat", root),
               format_string("cpu  9 9 9 9 9 9 9\ncpu%d %d 0 0 0 0 0 0 0\ncpu%d0 %d 0 0 0 0 0 0 0\n"
                             "cpu%d %d 0 %d %d 7 0 0 99\n",
                             own, busy + idle, own + 1, busy + idle, own + 1, busy / 2, busy / 2,
                             idle));
}

static void check_kernel(const char *root) {
    const int own = machine_current_cpu();
    pin_to(own);
    setenv("LAB_SYSROOT", root, 1);
    write_ticks(root, own, 100, 100);
    struct sibling_ticks before = sibling_ticks_now();
    write_ticks(root, own, 108, 102);
    CHECK(isnan(sibling_busy_since(before))); // It lists none.
    write_file(
        format_string("%s/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", root, own),
        format_string("%d-%d\n", own, own + 1));
    before = sibling_ticks_now();
    CHECK(isnan(sibling_busy_since(before))); // No tick has passed.
    write_ticks(root, own, 108, 112);
    CHECK(sibling_busy_since(before) == 0);
    write_ticks(root, own, 138, 112);
    CHECK(sibling_busy_since(before) == 0.75);
}

static void check_kept_level(const char *bin) {
    char *const facts = facts_path(bin);
    write_file(copy_string(facts), copy_string("fact,value\n"));
    CHECK(isnan(idle_level_load(bin)));
    const double shown[] = {4, NAN, 4.5, 3.9}, kept[] = {4, 4, 4, 3.9};
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        idle_level_keep(bin, shown[i]);
        CHECK(idle_level_load(bin) == kept[i] && file_exists(facts));
    }
    idle_level_keep(bin, 2.35); // So all that went before was beside a sibling.
    CHECK(idle_level_load(bin) == 2.35 && !file_exists(facts));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    if (machine_current_cpu() >= 0)
        check_kernel(arguments[1]);
    check_kept_level(arguments[1]);
    return 0;
}
