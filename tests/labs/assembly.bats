#!/usr/bin/env bats
# Each loop compiles to what its lesson says. That its effect appears is a matter of speed, and is in
# tests/bench/.

load ../helpers

# count LAB VARIANT PATTERN: the instructions of the variant's hot loop that match.
count() {
    sed -n "/MCA-BEGIN $2\$/,/MCA-END/{s/ *#.*//;s/^ *//;p;}" "bin/$1.x86_64.s" | grep -cE "^($3)" || true
}

# loops COMPILER: reads lines of LAB VARIANT COUNT PATTERN. A count of + is one or more.
loops() {
    local lab variant wanted pattern found built=''
    while read -r lab variant wanted pattern; do
        [ "$lab" = "$built" ] || CROSS_CC=$1 CROSS_ISA=x86_64 bash labs/"$lab"-*/build.sh </dev/null
        built=$lab
        grep -q "MCA-BEGIN $variant\$" "bin/$lab.x86_64.s"
        found=$(count "$lab" "$variant" "$pattern")
        [[ $wanted != + || $found = 0 ]] || found=+
        is "$1 $lab $variant $pattern: $found" "$1 $lab $variant $pattern: $wanted"
    done
}

@test "each variant's assembly is what its lesson says, under gcc and clang" {
    need_x86
    need clang
    enter_copy
    for compiler in gcc clang; do
        loops $compiler <<'END'
10 chase 1 .*\(
10 ring_8k 1 movq +\((%r..?)\), \2$
11 power_of_two 1 .*\(
12 small_pages 1 .*\(
13 chases 0 prefetch
13 gather 0 prefetch
13 gather 16 shr
13 prefetched 1 prefetch
14 random 2 j[^m]
14 random 0 cmov
14 sorted 2 j[^m]
14 branch_free 1 j
14 yours 2 j[^m]
15 axpy_aliased + mulss
15 axpy_aliased 0 (add|mul)ps
15 axpy_restrict + mulps
15 sum_ordered + addss
15 sum_ordered 0 addps
15 sum_lanes + addps
15 sum_lanes 0 addss
16 multiplies 8 imul
16 adds 0 imul
16 both 8 imul
16 divide 1 div
16 reciprocal 0 div
16 reciprocal 1 mul
17 forwarded 2 movl +%.*\)$
17 forwarded 0 (mov|add)q +[0-9]*\(
17 spanning 2 movl +%.*\)$
17 spanning 1 (mov|add)q +[0-9]*\(
17 at_offset 4 movq +%.*\)$
18 one_line 1 lock
18 padded 1 lock
18 local_sums 0 lock|mov. +%.*\)$
19 peak 12 vfmadd|mulps
19 peak 0 .*\(
19 peak_plain 12 mulps
19 load_l1 12 .*\(
19 mixed 12 vfmadd|mulps
END
        remarks=$(cat bin/15.x86_64.remarks)
        has "$remarks" "in axpy_aliased:" "not vectorized" "in axpy:" "in yours:"
        lacks "$remarks" "in fill:"
    done
}

loop_of() { sed -n "/MCA-BEGIN $2\$/,/MCA-END/p" "bin/$1.s" | sed 's/#.*//'; }

@test "the compiler takes the hash out of lab 21's two bad benchmarks, and not out of the good one" {
    has "$(cat bin/21.s)" "no region for bare: it has no loop"
    is "$(loop_of 21 summed | grep -cE 'mul|madd') $(loop_of 21 fixed_input | grep -cE 'mul|madd')" "6 0"
}

@test "lab 02's loops each have five adds and the count" {
    need_x86
    for variant in chain tree tree_carried chain_free yours; do
        is "$variant $(sed -n "/MCA-BEGIN $variant\$/,/MCA-END/p" bin/02.s | grep -cE '^ +(add|lea|sub|dec)q')" "$variant 6"
    done
}
