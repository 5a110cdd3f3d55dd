// keep_idle_level FOLDER LEVEL: keeps an idle level for this machine there, as a lab does in bin/.
#include "../unit/check.h"
#include "common/sibling.h"

int main(int count, char **arguments) {
    CHECK(count == 3);
    idle_level_keep(arguments[1], strtod(arguments[2], NULL));
    CHECK(near(idle_level_load(arguments[1]), strtod(arguments[2], NULL), 0.001));
    return 0;
}
