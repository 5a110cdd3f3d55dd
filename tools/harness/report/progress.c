// One line on stderr that shows a long run is alive. It appears only on a terminal, after a second.
#include "harness/report/progress.h"

#include "common/gauge.h"

#include <unistd.h>

static char activity[72], shown[80];
static double start_ns;

void progress_start(void) {
    start_ns = now_ns();
}

double progress_seconds(void) {
    return (now_ns() - start_ns) / 1e9;
}

void progress_show(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vsnprintf(activity, sizeof activity, format, values);
    va_end(values);
    progress_refresh();
}

bool progress_refresh(void) {
    if (progress_seconds() < 1 || !isatty(STDERR_FILENO))
        return true;
    char line[sizeof shown];
    snprintf(line, sizeof line, "%3.0f s: %s", progress_seconds(), activity);
    if (!same(line, shown))
        fprintf(stderr, "\r%-*s", (int)strlen(shown), line);
    memcpy(shown, line, sizeof shown);
    return true;
}

void progress_clear(void) {
    if (*shown)
        fprintf(stderr, "\r%*s\r", (int)strlen(shown), "");
    *shown = '\0';
}
