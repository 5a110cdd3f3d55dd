#!/usr/bin/env bats
# Labs 11 to 20 on machines unlike the one that runs the test. A run here is made up from the
# lesson's rule, unless the test says where its figures were measured.
# shellcheck disable=SC2154 # bats's `run` sets $stderr, and machines.bash the rest.

load ../helpers
load ../machines

# with FACT=VALUE...: more facts of the last machine, or other values for them.
with() {
    local fact file=$BATS_TEST_TMPDIR/facts.csv
    for fact in "$@"; do
        { grep -v "^${fact%=*}," "$file" && echo "${fact/=/,}"; } >"$file.new"
        mv "$file.new" "$file"
    done
}

# challenge LAB GIVEN YOURS: the verdict on the challenge, at those cycles.
challenge() {
    verdicts "$1" 64 "$timed" given="$2" yours="$3" >/dev/null
    bin/.build/unit/judge "expected/$1/claims" "$BATS_TEST_TMPDIR/"{run,facts}.csv "$isa" |
        sed -n 's/^challenge \([^(]*\) (.*/\1/p'
}

# caches LINE SIZE...: describes L1, L2 and so on to the labs' binaries.
caches() {
    local cpu level size folder
    for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
        level=0
        for size in "${@:2}"; do
            folder=$cpu/cache/index$level level=$((level + 1))
            system_file "$folder/level" $level
            system_file "$folder/type" Unified
            system_file "$folder/size" "$size"
            system_file "$folder/coherency_line_size" "$1"
        done
    done
}

@test "lab 11 expects conflicts only of more lines than ways, and takes padding of one line" {
    large_arm && with l1_ways=8 l1_latency=3
    run=("$timed" power_of_two=16 padded=3 long_rows=16 yours=3.3 "$simulated" power_of_two=1 padded=0.006)
    is "$(verdicts 11 24 "${run[@]}")" "SSSS S"
    with l1_ways=32
    is "$(verdicts 11 24 "${run[@]}")" "-S-S S"
    # An Ice Lake measured these, for padding of 128 bytes and for the starter.
    one_multiplier && with l1_ways=12 l1_latency=5
    run=("$timed" power_of_two=13.7 padded=5 long_rows=26.8)
    is "$(verdicts 11 24 "${run[@]}" yours=19.1)" "SS-- S"
    is "$(verdicts 11 24 "${run[@]}" yours=26.8)" "SS-- C"
}

@test "lab 12 expects misses of the TLB only of a ring that is well beyond it" {
    # A Zen 5 measured 11.0 and 4.0.
    zen5 && with tlb_entries=96 l1_latency=4
    is "$(verdicts 12 384 "$timed" small_pages=11 huge_pages=4 packed=4 yours=2)" "SSS S"
    is "$(verdicts 12 384 "$timed" small_pages=4.1 huge_pages=4 packed=4 | cut -c1)" C
    large_arm && with tlb_entries=160 l1_latency=3
    is "$(verdicts 12 512 "$timed" small_pages=9 packed=3 yours=9)" "SS- C"
    is "$(verdicts 12 256 "$timed" small_pages=3.5 packed=3 | cut -c1-3)" "-S-"
}

@test "lab 12's ring fills half of L1, whatever the size of a line" {
    caches 128 128K 16384K
    run -0 --separate-stderr env LAB_PATIENCE=0 bin/12 --csv --no-counts --variant packed
    is "$(cell packed ns 3)" 512
}

@test "lab 13 asks nothing of a prefetch where the core overlaps the misses by itself" {
    large_arm && with window=620
    is "$(verdicts 13 1048576 "$timed" chase=350 in_order=6 chases=24 gather=22 prefetched=20 yours=38)" "SS- S"
    zen5 && with window=448
    run=("$timed" chase=500 in_order=7 chases=35 gather=160 prefetched=36)
    is "$(verdicts 13 1048576 "${run[@]}" yours=70)" "SSS S"
    is "$(verdicts 13 1048576 "${run[@]}" yours=165)" "SSS C"
}

@test "labs 14 and 15 hold for a short pipeline, and for an add of 2 cycles" {
    large_arm && with mispredict_cycles=13
    is "$(verdicts 14 262144 "$timed" random=8.5 sorted=1.5 branch_free=1.1 yours=1.2)" "SSS-- S"
    is "$(verdicts 14 262144 "$timed" random=1.6 sorted=1.5 branch_free=1.1 | cut -c1-3)" CCC
    zen5
    is "$(verdicts 15 2048 "$timed" axpy_aliased=1.7 axpy_restrict=0.26 sum_ordered=2 sum_lanes=0.15 yours=0.27)" "S-S S"
}

@test "lab 16's floor is that of the core's own multipliers" {
    one_multiplier
    rest=(divide=6 reciprocal=1.8 yours=2.3)
    is "$(verdicts 16 4096 "$timed" multiplies=8 adds=3.3 "${rest[@]}")" "SSSS S"
    is "$(verdicts 16 4096 "$timed" multiplies=3.3 adds=2 "${rest[@]}")" "SCSS S"
    large_arm
    is "$(verdicts 16 4096 "$timed" multiplies=4 adds=1.9 divide=2 reciprocal=1 yours=1.1)" "SSSS S"
    # A Zen 5 measured 3.3, 6.0 and 1.5.
    zen5
    is "$(verdicts 16 4096 "$timed" multiplies=3.3 adds=2.8 divide=6 reciprocal=1.5 yours=1.6)" "SSS- S"
    is "$(verdicts 16 4096 "$timed" multiplies=8 adds=2.8 divide=6 reciprocal=1.5 yours=6)" "SSC- C"
}

@test "lab 17 asks nothing of a core that merges stores" {
    large_arm
    is "$(verdicts 17 2048 "$timed" spanning=1.6 forwarded=1.5 in_line=0.5 at_offset=1 across_pages=28 yours=1.9)" "-SS -"
    is "$(challenge 17 2 2)" "not measurable here"
    one_multiplier
    is "$(verdicts 17 2048 "$timed" spanning=20 forwarded=2 in_line=0.7 at_offset=2 across_pages=34 yours=23)" "SSS C"
}

@test "lab 19 expects a slope only where the ridge is far to the right" {
    zen5
    run=(gb_per_s:clock load_l1=400 load_memory=45 mixed=44 gflops:clock peak=230 mixed=22 "$timed" two_loops=0.6)
    is "$(verdicts 19 33554432 "${run[@]}" yours=0.38)" "SSS S"
    is "$(verdicts 19 33554432 "${run[@]}" yours=0.6)" "SSS C"
    large_arm
    is "$(verdicts 19 33554432 gb_per_s:clock load_l1=200 load_memory=100 mixed=95 gflops:clock peak=90 mixed=47 | cut -c1-3)" "S-S"
}

@test "lab 20's claims and goal hold with four lanes" {
    large_arm
    run=(gflops:clock naive=1.5 registers=24 vectors=85 tuned=92 peak=102 "$timed" registers=0.27 packed=0.072)
    is "$(verdicts 20 512 "${run[@]}" yours=0.075)" "SSS S"
    is "$(verdicts 20 512 "${run[@]}" yours=0.6)" "SSS C"
}

@test "no challenge is passed by its starter, and each by its solution" {
    one_multiplier
    # An Ice Lake measured these cycles, with whichever of gcc and clang gained less.
    while read -r lab given solved; do
        is "$lab $(challenge "$lab" "$given" "$given") $(challenge "$lab" "$given" "$solved")" "$lab contradicted supported"
    done <<'END_OF_LABS'
11 14.2 5.03
12 12.4 6.06
15 1.9 0.342
16 18.1 7.17
17 26.3 3.94
18 7.78 3.2
20 0.231 0.0589
END_OF_LABS
}

@test "a parameter is used as it is given, or refused" {
    is "$(bin/17 --offset 0 --variant at_offset --verify)" "at_offset is right"
    is "$(bin/17 --offset 64K --variant at_offset --verify)" "at_offset is right"
    is "$(bin/13 9000 --ahead 4096 --variant chases --verify)" "chases is right"
    refuses 2 "from 0 to" bin/17 --offset 65537
    refuses 2 "from 1 to 4096" bin/13 --ahead 4097
    for gap in 7 12 4104; do
        refuses 2 "a multiple of 8 from 8 to 4096" bin/18 --gap $gap
    done
}

# levels SIZE: the levels whose bandwidth lab 19 measures at that size.
levels() {
    bin/19 "$1" --verify 2>/dev/null | sed -n -E 's/^load_(l.|memory) is right/\1/p' | xargs
}

@test "lab 19 leaves out each level that the size does not reach" {
    caches 64 32K 256K 2048K
    is "$(levels 4K), $(levels 64K), $(levels 256K), $(levels 1M)" "l1, l1 l2, l1 l2 l3, l1 l2 l3 memory"
    refuses 1 "fit a nearer cache" bin/19 4K --variant load_memory
    caches 64 32K 1024K 1536K
    is "$(levels 1M)" "l1 l2 memory"
}
