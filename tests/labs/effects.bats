#!/usr/bin/env bats
# Labs 10 to 19: that each loop is what its lesson says, and what a machine that cannot show an
# effect is told. That the effects appear is a matter of speed, and is in tests/bench/.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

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

# check shows the claims only once the predictions are in.
predict() {
    tools/lab note "$1" >/dev/null
    sed 's/^Student: /&student01/; s/| ? |/| 1 |/' "notes/$1.md" >note.new
    mv note.new "notes/$1.md"
}

@test "with huge pages off, the variant is left out and the claim is not measurable, with the reason" {
    system_file /sys/kernel/mm/transparent_hugepage/enabled 'always madvise [never]'
    enter_copy
    predict 12
    export LAB_FACTS=$BATS_TEST_TMPDIR/facts.csv
    printf 'fact,value\ntlb_entries,64\nl1_latency,4\n' >"$LAB_FACTS"
    run -1 tools/lab check 12
    has "$output" "claim not measurable here Huge pages" "as huge pages are off" "echo madvise"
    refuses 1 "huge pages are off" bin/12 --variant huge_pages
}

@test "huge pages that were offered and not granted are not timed as huge" {
    [ "$(uname)" = Linux ] || skip "huge pages are Linux's"
    "${CC:-cc}" -o "$BATS_TEST_TMPDIR/small" tests/fixtures/without_huge_pages.c
    run -0 --separate-stderr "$BATS_TEST_TMPDIR/small" bin/12 --csv
    has "$stderr" "huge_pages is left out"
    is "$(cell huge_pages ns)" ""
    [ -n "$(cell small_pages ns)" ]
}

huge_pages_refused() {
    awk '$1 == "thp_fault_fallback" { print $2 }' /proc/vmstat
}

@test "where the system offers huge pages, lab 12 gets them unless the kernel has none left" {
    grep -qsE '\[(always|madvise)\]' /sys/kernel/mm/transparent_hugepage/enabled || skip "huge pages are off"
    refused=$(huge_pages_refused)
    run -0 --separate-stderr bin/12 --csv --variant huge_pages --variant small_pages
    [ "$(huge_pages_refused)" = "$refused" ] || skip "the kernel is short of huge pages"
    [ -n "$(cell huge_pages ns)" ]
}

two_cpus() {
    need taskset
    read -r first second _ <<<"$(tools/pin.sh -qn printenv LAB_CPUS)"
    [ -n "$second" ] || skip "this machine has one CPU"
}

@test "under pin.sh lab 18 runs each of its threads on a CPU of its own, and names its estimator" {
    two_cpus
    ! cmp -s /sys/devices/system/cpu/cpu{"$first","$second"}/topology/thread_siblings_list ||
        skip "the first two CPUs are threads of one core"
    enter_copy
    # At the size that is timed, each thread says once a round where it is.
    sed -e '1i\
#include <stdio.h>\
int sched_getcpu(void);' -e '/ yours(.*{$/a\
static int said[2]; if (data->n == 1001 && !said[data->thread]++) printf("thread %zu on %d\\n", data->thread, sched_getcpu());' \
        "$ROOT"/labs/18-*/exercise.c >labs/18-false-sharing/exercise.c
    make lab18
    LAB_CPUS="$first $second" run -0 --separate-stderr tools/pin.sh -qn -c "$second" bin/18 1001 \
        --variant one_thread --variant yours
    is "$(grep '^thread' <<<"$stderr" | sort -u | xargs)" "thread 0 on $second thread 1 on $first"
    has "$output" "the median of"
}

@test "on one CPU lab 18 is not measurable, but a wrong exercise is still found" {
    two_cpus
    enter_copy
    predict 18
    run -1 taskset -c "$first" tools/lab check 18 --challenge
    has "$output" "claim not measurable here Two counters" "only one CPU" "exercise done" \
        "challenge done there is nothing to judge here"
    sed 's/return result;/return result + me;/' "$ROOT"/labs/18-*/exercise.c >labs/18-false-sharing/exercise.c
    sed 's/loudness\[channel\]/loudness[0]/' "$ROOT"/labs/18-*/challenge.c >labs/18-false-sharing/challenge.c
    run -1 taskset -c "$first" tools/lab check 18 --challenge
    has "$output" "exercise wrong" "challenge wrong"
}

@test "on two threads of one core lab 18 is not measurable" {
    two_cpus
    for cpu in $first $second; do
        system_file "/sys/devices/system/cpu/cpu$cpu/topology/thread_siblings_list" "$first,$second"
    done
    run -0 --separate-stderr taskset -c "$first,$second" bin/18 --csv
    has "$stderr" "one_line is left out" "hardware threads of too few cores"
    is "$(cut -d, -f2 <<<"$output" | sort -u | xargs)" "one_thread variant"
}

@test "without the caches' sizes, lab 19 leaves their bandwidths out" {
    system_file /proc/cpuinfo ''
    run -0 --separate-stderr bin/19 4K --csv
    has "$stderr" "load_l1 is left out, as the system reports no such cache"
    is "$(cell load_l2 gb_per_s)" ""
    [ -n "$(cell peak gflops)" ]
}

@test "a sweep takes half steps or every value, and says what it found" {
    run -0 --separate-stderr bin/10 12K --sweep --csv --variant chase
    is "$(cell chase ns 3 | xargs)" "4096 6144 8192 12288"
    run -0 --separate-stderr bin/11 3 --sweep --no-counts --variant power_of_two
    is "$(awk '$1 ~ /^[0-9]$/ { print $1 }' <<<"$output" | xargs)" "1 2 3"
    # Whatever it costs, one value makes no step.
    run -0 --separate-stderr bin/11 1 --sweep --no-counts --variant power_of_two
    has "$output" "found: no step"
}

@test "rates follow from the time, and the roofline has earlier labs' kernels" {
    run -0 --separate-stderr bin/19 4K --csv --variant mixed --fmas 5
    is "$(awk -v ns="$(cell mixed ns)" -v f="$(cell mixed gflops)" -v b="$(cell mixed gb_per_s)" \
        'BEGIN { printf "%.1f %.1f", f * ns, b * ns }')" "10.0 4.0"
    run -0 --separate-stderr tools/lab plot 19 -o "$BATS_TEST_TMPDIR/roof.svg" -- 4K --variant peak --variant load_l1
    fits_80_columns "$output"
    has "$(cat "$BATS_TEST_TMPDIR/roof.svg")" ">peak<" ">load_l1<" ">08 tiled<" ">15 sum_lanes<" "flops for each byte"
}

@test "following the page on adding a lab gives a lab that builds, checks and plots" {
    enter_copy
    # The page's shell blocks are run, and each block under a file's name is written to that file.
    awk '/^```$/ { if (file) print "END_OF_FILE"; file = shell = 0 }
        file || shell { print }
        /^```sh$/ { shell = 1 }
        /^```(c|text|markdown|bash)$/ { print "cat >" name " <<\"END_OF_FILE\""; file = 1 }
        /^`[^`]*`/ { split($0, parts, "`"); name = parts[2] }' docs/adding-a-lab.md >steps.sh
    run -1 bash -e steps.sh
    has "$output" "Lab 42: " "wrote labs/42-bit-count/plot.svg" "yours is right" "next: "
    has "$(cat bin/42.s)" "MCA-BEGIN bit_by_bit" "MCA-BEGIN in_parallel"
    has "$(tools/lab list)" "counting bits"
    has "$(tools/lab hint 42)" "Bits that differ"
    cp expected/42/solution.c labs/42-bit-count/exercise.c
    make lab42
    bin/42 --variant yours
}
