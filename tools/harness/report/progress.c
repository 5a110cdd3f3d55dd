// One line on stderr that shows a long run is alive. It appears only on a terminal, after a second.
#include "harness/report/progress.h"

#include "base/gauge.h"

#include <unistd.h>

static char shown[80];
static double start_ns;

void progress_start(void) {
    start_ns = now_ns();
}

double progress_seconds(void) {
    return (now_ns() - start_ns) / 1e9;
}

void progress_show(const char *format, ...) {
    if (progress_seconds() < 1 || !isatty(STDERR_FILENO))
        return;
    char line[sizeof shown];
    const int lead = snprintf(line, sizeof line, "%3.0f s: ", progress_seconds());
    va_list values;
    va_start(values, format);
    vsnprintf(line + lead, sizeof line - (size_t)lead, format, values);
    va_end(values);
    if (strcmp(line, shown) != 0)
        fprintf(stderr, "\r%-*s", (int)strlen(shown), line);
    memcpy(shown, line, sizeof shown);
}

void progress_clear(void) {
    if (*shown)
        fprintf(stderr, "\r%*s\r", (int)strlen(shown), "");
    *shown = '\0';
}
