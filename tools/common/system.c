#include "common/system.h"

#include "common/files.h"
#include "common/number.h"

#include <math.h>

#ifdef __APPLE__
#include <sys/sysctl.h>
#endif

char *under_sysroot(const char *path) {
    const char *const root = getenv("LAB_SYSROOT");
    return format_string("%s%s", root ? root : "", path);
}

char *system_text_at(const char *path) {
    char *const text = read_text(under_sysroot(path), NULL);
    return text ? trim(text) : copy_string("");
}

double number_after(const char *text, const char *label) {
    const char *const start = after(text, label);
    if (!start)
        return NAN;
    char *end;
    const double value = strtod(start, &end);
    return end == start ? NAN : value;
}

double system_number_at(const char *path) {
    char *const text = system_text_at(path);
    size_t size;
    return parse_size(text, &size) ? (double)size : number_after(text, "");
}

struct strings system_folder(const char *path) {
    return list_folder(under_sysroot(path));
}

#ifdef __APPLE__
// A number has 4 or 8 bytes. Every Mac is little-endian, so either reads right into a zeroed 8.
static char *from_kernel(const char *name, bool number) {
    union {
        char text[256];
        int64_t number;
    } value = {{0}};
    size_t size = number ? sizeof value.number : sizeof value.text - 1;
    if (sysctlbyname(name, &value, &size, NULL, 0) != 0)
        return copy_string("");
    return number ? format_string("%lld", (long long)value.number) : copy_string(value.text);
}
#else
static char *from_kernel(const char *name, bool number) {
    (void)name;
    (void)number;
    return copy_string("");
}
#endif

char *sysctl_value(const char *name, bool is_number) {
    if (!getenv("LAB_SYSROOT"))
        return from_kernel(name, is_number);
    const char *const lines = format_string("\n%s", system_text("/sysctl.txt"));
    const char *const value = after(lines, format_string("\n%s:", name));
    return trim(value ? copy_span(value, strcspn(value, "\n")) : copy_string(""));
}
