// Leave the same rows in out, at least 1.8 times as fast on your own input. Write a better version
// of a stage here, and call it in place of the one in stages.c.
#include "stages.h"

uint64_t yours(const struct lab_data *data) {
    const struct sales *const sales = (const struct sales *)data->a.bytes;
    struct row *const rows = (struct row *)data->out.bytes;
    plain.parse(sales, rows);
    plain.look_up(sales, rows);
    plain.sort(sales, rows);
    plain.compound(sales, rows);
    plain.smooth(sales, rows);
    return 0;
}
