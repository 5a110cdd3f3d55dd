#include "harness/time/usage.h"

#include <sys/resource.h>

struct usage usage_now(void) {
    struct rusage own, children;
    getrusage(RUSAGE_SELF, &own);
    getrusage(RUSAGE_CHILDREN, &children);
    const long preemptions = own.ru_nivcsw + children.ru_nivcsw;
    return (struct usage){
        (double)(own.ru_minflt + own.ru_majflt + children.ru_minflt + children.ru_majflt),
        (double)(preemptions + own.ru_nvcsw + children.ru_nvcsw), (double)preemptions,
        1e9 * (double)(children.ru_utime.tv_sec + children.ru_stime.tv_sec) +
            1e3 * (double)(children.ru_utime.tv_usec + children.ru_stime.tv_usec)};
}

void system_count_add(struct system_count *count, double events, size_t calls) {
    const double each = events / (double)calls;
    count->least = count->calls > 0 ? fmin(count->least, each) : each;
    count->most = fmax(count->most, each);
    count->total += events;
    count->calls += (double)calls;
}

struct interval system_count_each(struct system_count count, double elements) {
    return (struct interval){count.total / count.calls / elements, count.least / elements,
                             count.most / elements};
}
