// Properties of the parsers of sizes and of text files, and of the number and CSV writers.
#include "../unit/check.h"
#include "../unit/read_results.h"
#include "common/number.h"
#include "common/results.h"

static void sizes_round_trip(void) {
    static const char *const units[] = {"", "k", "K", "m", "M", "g", "G"};
    const size_t count = 1 + below(1 << 30), unit = below(COUNT_OF(units));
    char *const typed = format_string("%zu%s", count, units[unit]), *const damaged = mutate(typed);
    size_t size;
    CHECK(parse_size(typed, &size) && size == count << (unit + 1) / 2 * 10);
    const size_t digits = strspn(damaged, "0123456789");
    if (parse_size(damaged, &size))
        CHECK(digits > 0 && strlen(damaged) <= digits + 1 && size >= strtoull(damaged, NULL, 10));
}

// The same lines, saved in each way that editors save them, decode to the same text.
static void encodings_agree(void) {
    static const struct {
        const char *utf8;
        uint16_t utf16[2];
    } letters[] = {
        {"a", {'a'}},  {"\n", {'\r', '\n'}},       {"\xC3\xA9", {0xE9}},
        {" ", {0xA0}}, {"\xE6\x97\xA5", {0x65E5}}, {"\xF0\x9F\x98\x80", {0xD83D, 0xDE00}}};
    const bool big = below(2);
    unsigned char bytes[200] = {big ? 0xFE : 0xFF, big ? 0xFF : 0xFE};
    size_t length = 2;
    struct text plain = {0};
    for (size_t left = below(40); left > 0; left--) {
        const size_t letter = below(COUNT_OF(letters));
        text_printf(&plain, "%s", letters[letter].utf8);
        for (size_t i = 0; i < 2 && letters[letter].utf16[i]; i++, length += 2) {
            bytes[length + big] = (unsigned char)letters[letter].utf16[i];
            bytes[length + !big] = (unsigned char)(letters[letter].utf16[i] >> 8);
        }
    }
    char *const wanted = text_take(&plain), *const got = decode_text(bytes, length);
    CHECK(got && same(got, wanted));

    for (size_t i = 0; i < length; i++)
        bytes[i] = (unsigned char)below(256);
    char *const noise = decode_text(bytes, below(length));
    CHECK(!noise || !strchr(noise, '\r'));
}

static void stray_bytes_are_windows_1252(void) {
    char *const mixed = as_utf8(copy_string("caf\xE9 \x80\xA0\xE6\x97\xA5 \xED\xA0"));
    CHECK(same(mixed, "caf\xC3\xA9 \xE2\x82\xAC \xE6\x97\xA5 \xC3\xAD "));
    char *const halved = decode_text((const unsigned char *)"a\0\x3D\xD8z\0", 6);
    CHECK(same(halved, "a\xEF\xBF\xBDz"));
}

static void csv_keeps_text_as_text(void) {
    struct results results = {0};
    const struct result row = {"", 8, 64, METRIC_CYCLES, {0.99999999, NAN, NAN}, SOURCE_MODEL, 0};
    results_add(&results, "=1+\"a\",b", row);
    results_add(&results, "absent", (struct result){.figure.value = NAN});
    char csv[256] = "";
    FILE *const file = fmemopen(csv, sizeof csv, "w");
    results_write_csv(&results, "07", file);
    fclose(file);
    CHECK(same(strchr(csv, '\n'), "\n07,\"'=1+\"\"a\"\",b\",8,64,cycles,1.0000,,,model\n"));
}

static void csv_round_trips(void) {
    struct results written = {0}, read = {0};
    for (size_t left = 1 + below(5); left > 0; left--)
        results_add(&written, "v",
                    (struct result){"",
                                    (double)below(999),
                                    NAN,
                                    (enum metric)below(METRIC_COUNT),
                                    {(double)below(9999), NAN, 0.5},
                                    (enum source)below(SOURCE_COUNT),
                                    0});
    char csv[1024] = "";
    FILE *const file = fmemopen(csv, sizeof csv, "w");
    results_write_csv(&written, "07", file);
    fclose(file);
    CHECK(results_read_csv(csv, &read) && read.count == written.count);
    for (size_t i = 0; i < read.count; i++) {
        const struct result *const a = &written.items[i], *const b = &read.items[i];
        CHECK(a->size == b->size && a->metric == b->metric && a->source == b->source);
        CHECK(a->figure.value == b->figure.value && isnan(b->figure.low) && b->figure.high == 0.5);
    }
    char *const damaged = mutate(csv);
    results_read_csv(damaged, &read);
    for (size_t i = 0; i < read.count; i++)
        CHECK(isfinite(read.items[i].figure.value) && read.items[i].metric < METRIC_COUNT);
}

int main(void) {
    size_t size;
    CHECK(parse_size("18446744073709551615", &size) && size == SIZE_MAX);
    CHECK(!parse_size("18446744073709551616", &size) && !parse_size("17179869184G", &size));
    CHECK(!parse_size("", &size) && !parse_size("K", &size) && !parse_size("0K", &size));
    for (int i = 0; i < 5000; i++) {
        sizes_round_trip();
        encodings_agree();
        csv_round_trips();
        const double value = ldexp(1 + (double)below(1 << 20), (int)below(160) - 90);
        CHECK(near(strtod(format_number(value, 3).text, NULL), value, 0.005));
    }
    csv_keeps_text_as_text();
    stray_bytes_are_windows_1252();
    return 0;
}
