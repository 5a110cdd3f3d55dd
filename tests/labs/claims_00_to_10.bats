#!/usr/bin/env bats
# The claims and goals of labs 00 to 10, on machines unlike the one that runs the test. A run here
# is made up from the lesson's rule, unless the test says where its figures were measured.
# shellcheck disable=SC2154 # machines.bash sets $timed, $simulated and $counted.

load ../helpers
load ../machines

@test "lab 01 expects a fault for each page, whatever a page's size" {
    times=("$timed" first_touch=4e5 prefaulted=1800 twin=1810 empty_program=2e6)
    faults=(page_faults:counter first_touch=64 prefaulted=0 yours=1)
    large_arm
    is "$(verdicts 01 256 "${times[@]}" "${faults[@]}")" "SSSSS S"
    one_multiplier
    is "$(verdicts 01 256 "${times[@]}" "${faults[@]}")" "CSSSS S"
}

@test "lab 02 asks for overlap only of a core that has the adders" {
    machine aarch64 adds_per_cycle=2
    is "$(verdicts 02 16384 "$timed" chain=5 tree_carried=3.2 chain_free=3.5 yours=3.5)" "SS- S"
    zen5
    is "$(verdicts 02 16384 "$timed" chain=5 tree_carried=3 chain_free=1.1 yours=1.2)" "SSS S"
    is "$(verdicts 02 16384 "$timed" chain=5 tree_carried=3 chain_free=3.5 yours=5)" "SSC C"
}

@test "lab 03's chains stop helping at latency times multipliers" {
    rest=("$timed" chain1=4 split=4 chain4=1.02 add1=1 add4=0.52 yours=1.03)
    one_multiplier
    is "$(verdicts 03 2048 "${rest[@]}" chain8=1.01)" "SSS-SS S"
    is "$(verdicts 03 2048 "${rest[@]}" chain8=0.61)" "SSC-SS S"
    machine x86_64 multiplies_per_cycle=1.98 multiply_latency=3 loads_per_cycle=2
    is "$(verdicts 03 2048 "${rest[@]}" chain8=0.55)" "SS-SSS S"
    # A Zen 5 measured 1.02 and 0.61.
    zen5
    is "$(verdicts 03 2048 "${rest[@]}" chain8=0.61)" "SS-SSS S"
    is "$(verdicts 03 2048 "${rest[@]}" chain8=1.01)" "SC-CSS S"
    # Two multipliers, of which one takes madd.
    large_arm
    is "$(verdicts 03 2048 "$timed" chain1=3 split=3 chain4=1 chain8=1 add1=1 add4=0.35 yours=1.05)" "----SS S"
}

@test "labs 05 and 07 ask for twice the time only of data that has left L2" {
    # A Zen 5 measured these times at the published sizes.
    zen5
    is "$(verdicts 05 262144 "$timed" random=2.9 sequential=2.4)" "----- -"
    is "$(verdicts 07 8192 "$timed" aos=1.51 soa=1)" "--- -"
    is "$(verdicts 05 2097152 "$timed" random=3.5 sequential=2.4)" "----- -"
    is "$(verdicts 05 8388608 "$timed" random=3.5 sequential=2.4)" "C---- -"
    is "$(verdicts 07 49152 "$timed" aos=1.51 soa=1)" "C-- -"
}

@test "the misses of labs 05 to 09 follow the line's size" {
    large_arm
    is "$(verdicts 05 16777216 "$timed" random=9 sequential=1.6 places_only=1.4 \
        "$simulated" random=0.876 sequential=0.0313 yours=0.0313)" "SSSSS S"
    is "$(verdicts 06 2048 "$timed" columns=2.6 rows=1 yours=1.1 "$simulated" columns=1 rows=0.0313)" "S-SS S"
    is "$(verdicts 07 262144 "$timed" aos=5 soa=0.8 "$simulated" aos=1 soa=0.0313 yours=0.0625)" "SSS S"
    is "$(verdicts 08 256 "$timed" naive=3 tiled=1.3 yours=1.1 "$simulated" naive=1 tiled=0.004)" "SSS S"
    is "$(verdicts 09 2048 "$timed" rowwise=0.5 tiled=0.5 loads:simulated rowwise=0.63 tiled=0.64 \
        "$simulated" rowwise=0.061 tiled=0.0045 yours=0.016)" "SSSS S"
    # Twice the misses that lines of 128 bytes allow.
    is "$(verdicts 06 2048 "$simulated" columns=1 rows=0.0625)" "--CS -"
    is "$(verdicts 07 262144 "$simulated" aos=1 soa=0.0625 yours=1)" "-SC C"
}

@test "a counter that leaves out prefetched lines contradicts nothing in labs 07 and 09" {
    one_multiplier
    is "$(verdicts 07 32768 "$timed" aos=4.2 soa=1 yours=2.5 "$counted" aos=0.05 soa=0.01 yours=0.04)" "S-- S"
    is "$(verdicts 09 2048 "$timed" rowwise=0.62 tiled=0.48 yours=0.5 loads:counter rowwise=0.36 tiled=0.37 \
        "$counted" rowwise=0.004 tiled=0.002 yours=0.003)" "--SS S"
}

@test "lab 10 expects a ring to leave only a cache that it outgrows" {
    large_arm
    is "$(verdicts 10 33554432 "$timed" chase=150 ring_160k=4 ring_8k=3 yours=30)" "S-S S"
    is "$(verdicts 10 4194304 "$timed" chase=18 ring_160k=14 ring_8k=3 yours=18)" "S-- C"
    zen5
    is "$(verdicts 10 4194304 "$timed" chase=18 ring_160k=14 ring_8k=4 yours=15)" "SSC S"
}

@test "the default sizes of labs 05, 07 and 10 follow the caches, as does that of lab 03" {
    cache=/sys/devices/system/cpu/cpu0/cache/index0
    sizes() {
        system_file $cache/level "${3-2}"
        system_file $cache/type Unified
        system_file $cache/size "$1"
        system_file $cache/coherency_line_size "$2"
        system_file $cache/ways_of_associativity 16
        for lab in ${4-05 07 10}; do taskset -c 0 "bin/$lab" --help; done | tr -d '\n' |
            grep -oE '\(default +[0-9]+' | tr -cd '0-9\n' | xargs
    }
    need taskset
    is "$(sizes 256K 64)" "2097152 32768 2097152"
    is "$(sizes 2048K 64)" "8388608 98304 4194304"
    is "$(sizes 16384K 128)" "16777216 262144 33554432"
    is "$(sizes 32K 64 1 03) $(sizes 48K 64 1 03) $(sizes 128K 128 1 03)" "3072 5120 13312"
    is "$(sizes 32768K 64 3 05)" 8388608
}
