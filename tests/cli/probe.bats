#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers

# The CLI itself, with an empty folder as the checkout, so that no test sees another's facts.
setup() {
    unset LAB_FACTS
    lab=$ROOT/$(make -s cli-path)
    export LAB_ROOT=$BATS_TEST_TMPDIR/"my course"
    mkdir "$LAB_ROOT"
}

fact() { awk -F, -v f="$1" -v c="${2:-2}" '$1 == f { print $c }' <<<"$output"; }

@test "facts are read off recorded curves, and off those of made-up cores with a busy sibling" {
    unit probe
}

@test "the probe measures, keeps its facts for this machine only, and tries again after a shared reading" {
    run -0 --separate-stderr "$lab" probe --csv
    is "${lines[0]}" fact,value,low,high,source
    has "$stderr" "measuring this core"
    is "$(fact page_bytes) $(fact page_bytes 5)" "$(getconf PAGESIZE) system"
    is "$(awk -F, 'NR > 1 && !($3 > 0 && $3 <= $2 && $2 <= $4)' <<<"$output")" ""
    for name in width adds_per_cycle multiplies_per_cycle multiply_latency loads_per_cycle l1_latency; do
        [[ $(fact $name 5) =~ ^(calibrated|shared)$ ]]
    done
    kept=$(echo "$LAB_ROOT"/bin/.facts-*.csv)
    is "$(cat "$kept")" "$output"

    printf 'fact,value\nwindow,777\n' >"$kept"
    run -0 --separate-stderr "$lab" probe
    has "$output" "window 777"
    has "$stderr" "kept from an earlier probe" "left out: width"
    fits_80_columns "$output$stderr"

    # No real core has this width, so a new reading is worse. It does replace a shared one.
    rm -f "$LAB_ROOT"/bin/.facts-*.idle
    printf 'fact,value,low,high,source\nwidth,99,98,100,calibrated\nl1_latency,77,1,99,shared\n' >"$kept"
    run -0 --separate-stderr "$lab" probe --csv
    has "$stderr" "measuring this core"
    is "$(fact width)" 99
    [ "$(fact l1_latency)" != 77 ]
    printf 'fact,value\nwindow,777\n' >"$kept"
    run -0 "$lab" probe --again
    has "$output" "measuring this core"
    system_file /proc/cpuinfo 'processor\t: 0\nmodel name\t: Another CPU'
    run -0 "$lab" probe
    has "$output" "measuring this core"
}

@test "LAB_FACTS stands in for the probe, also as a spreadsheet saves it" {
    export LAB_FACTS=$BATS_TEST_TMPDIR/facts.csv
    printf '\xef\xbb\xbf"Fact";"Value";"low"\r\n\r\n"width";"7,5"\r\nl1_bytes;131072;;\r\n' >"$LAB_FACTS"
    run -0 --separate-stderr "$lab" probe --csv
    is "$(fact width) $(fact l1_bytes) $(fact window)" "7.50 131072 "
    has "$stderr" "which LAB_FACTS names"
    printf 'fact,value\nwidth,4\nwindo,3\n' >"$LAB_FACTS"
    refuses 2 "line 3: no fact is called 'windo'" "$lab" probe
    printf 'fact,value\nl1_bytes,48K\n' >"$LAB_FACTS"
    refuses 2 "line 2: l1_bytes needs numbers" "$lab" probe
    rm "$LAB_FACTS"
    refuses 2 "which LAB_FACTS names" "$lab" probe
    refuses 2 "its flags are --csv and --again" "$lab" probe --fast
}

@test "on AArch64 the probe's loops run, and under an emulator it says so" {
    need_x86
    need aarch64-linux-gnu-gcc
    need qemu-aarch64
    cat >"$LAB_ROOT/main.c" <<'END'
#include "cli/commands/commands.h"
const char *course_root(void) { return "."; }
int main(int count, char **words) { return run_probe(words + count - 1); }
END
    aarch64-linux-gnu-gcc -std=c11 -D_GNU_SOURCE -Itools -static -o "$LAB_ROOT/probe" "$LAB_ROOT/main.c" \
        tools/cli/commands/probe.c tools/cli/probe/*.c tools/base/*.c -lm 2>/dev/null
    cd "$LAB_ROOT"
    run -0 --separate-stderr qemu-aarch64 ./probe --csv
    has "$stderr" "under QEMU, so the figures are emulated"
    is "$(awk -F, 'NR > 1 && $5 != "system" && $5 != "emulated"' <<<"$output")" ""
}
