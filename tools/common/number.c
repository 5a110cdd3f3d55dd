#include "common/number.h"

#include <math.h>

bool parse_count(const char *string, size_t *count) {
    size_t value = 0;
    if (!isdigit((unsigned char)*string))
        return false;
    for (; isdigit((unsigned char)*string); string++) {
        const size_t digit = (size_t)(*string - '0');
        if (value > (SIZE_MAX - digit) / 10)
            return false;
        value = value * 10 + digit;
    }
    if (*string) {
        static const char units[] = "KMG";
        const char *const unit = strchr(units, toupper((unsigned char)*string));
        if (!unit || string[1])
            return false;
        const int shift = 10 * (int)(unit - units + 1);
        if (value > SIZE_MAX >> shift)
            return false;
        value <<= shift;
    }
    *count = value;
    return true;
}

bool parse_size(const char *string, size_t *size) {
    return parse_count(string, size) && *size > 0;
}

double real_of(uint64_t bits) {
    double real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

struct digits format_number(double value, int significant) {
    struct digits digits = {""};
    if (!isfinite(value))
        return digits;
    // Rounding comes first, so that 0.9999 has the decimals of 1.00 and not of 0.999.
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.*e", significant - 1, value);
    const int exponent = (int)strtol(strchr(rounded, 'e') + 1, NULL, 10);
    if (exponent < -12 || exponent > 20)
        snprintf(digits.text, sizeof digits.text, "%s", rounded);
    else
        snprintf(digits.text, sizeof digits.text, "%.*f",
                 exponent < significant && value != 0 ? significant - 1 - exponent : 0, value);
    return digits;
}

struct digits format_bytes(double bytes) {
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof units[0]; unit++)
        bytes /= 1024;
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%.*g %s", bytes < 999 ? 3 : 4, bytes, units[unit]);
    return digits;
}
