#!/usr/bin/env bats
# Labs 21, 23 and 24: their claims on made-up machines, and what their kernels must compile to.
# shellcheck disable=SC2154 # machines.bash sets $timed.

load ../helpers
load ../machines

loop_of() { sed -n "/MCA-BEGIN $2\$/,/MCA-END/p" "bin/$1.s" | sed 's/#.*//'; }

@test "the compiler takes the hash out of lab 21's two bad benchmarks, and not out of the good one" {
    has "$(cat bin/21.s)" "no region for bare: it has no loop"
    is "$(loop_of 21 summed | grep -cE 'mul|madd') $(loop_of 21 fixed_input | grep -cE 'mul|madd')" "6 0"
}

@test "lab 21's stopwatch prints each job's minimum, median, mean and maximum" {
    run -0 bin/21 --stopwatch
    fits_80_columns "$output"
    is "$(awk 'NF == 5 && $2 > 0 && $2 <= $3 && $3 <= $5 && $2 <= $4 && $4 <= $5 && NR > 1 { print $1 }' <<<"$output" | xargs)" \
        "steady lumpy"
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
