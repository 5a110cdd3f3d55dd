#!/usr/bin/env bats
# The labs' claims and goals, on machines unlike the one that runs the test. A run here is made up
# from the lesson's rule, unless the test says where its figures were measured.
# shellcheck disable=SC2154 # machines.bash sets $timed, $simulated, $counted and $isa.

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

@test "lab 21's exercise passes only at the program's cost" {
    zen5
    rest=("$timed" summed=3.5 bare=0.0001 fixed_input=1 long_input=11 short_input=1.5 in_use=34)
    is "$(verdicts 21 262144 "${rest[@]}" yours=33)" "SSS--- S"
    is "$(verdicts 21 262144 "${rest[@]}" yours=26)" "SSS--- C"
    is "$(verdicts 21 262144 "${rest[@]}" yours=45)" "SSS--- C"
}

@test "lab 23 claims nothing where its loads do not miss" {
    machine aarch64 window=630
    is "$(verdicts 23 1200 "$timed" spaced=170 far_apart=400 one_walk=330 fillers_only=170 orders=360 yours=80)" "SSS S"
    is "$(verdicts 23 1200 "$timed" spaced=330 far_apart=400 one_walk=330 fillers_only=170 orders=360 yours=350)" "CCS C"
    is "$(verdicts 23 1200 "$timed" spaced=12 far_apart=171 one_walk=18 fillers_only=170 orders=60 yours=55)" "--- -"
}

@test "lab 24 allows for a system that does not predict calls through pointers" {
    machine x86_64 mispredict_cycles=18
    rest=("$timed" inlined=1 direct=4 shuffled=26 straight=0.14 straight_512k=0.5 interpreter=7 yours=1)
    is "$(verdicts 24 262144 "${rest[@]}" sorted=6)" "SSSS S"
    is "$(verdicts 24 262144 "${rest[@]}" sorted=25)" "-S-S S"
}
