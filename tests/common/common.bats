#!/usr/bin/env bats
# What all of the tools share, under ASan and UBSan.

load ../helpers

@test "the counter handles hybrid cores, multiplexing, refusal and nonsense" {
    system_file /sys/bus/event_source/devices/cpu_core/cpus 0-7
    system_file /sys/bus/event_source/devices/cpu_core/type 4
    system_file /sys/bus/event_source/devices/cpu_atom/cpus 8-15
    system_file /sys/bus/event_source/devices/cpu_atom/type 10
    system_file /sys/bus/event_source/devices/software/type 1
    unit counter
}

@test "sizes and text files parse, and numbers and CSV print" {
    unit text_input
}

@test "an arena frees its own blocks, and no others" {
    unit memory
}

@test "flags are read in any order and spelling" {
    is "$(unit flags)" "all were read"
}

@test "the typed report reads back as it was written, and a damaged one is refused" {
    unit run_report
}

@test "a listed sibling's busy time, and the kept idle level, are read and replaced rightly" {
    unit sibling "$BATS_TEST_TMPDIR"
}
