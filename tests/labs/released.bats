#!/usr/bin/env bats
# Labs, solutions and notes as release 1.0.0 had them must keep working. The fixtures never change.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers
load ../harness

setup_file() {
    copy_with_released_labs
    for solution in expected/*/solution.c; do
        cp "$solution" labs/"${solution:9:2}"-*/exercise.c
    done
    make -s lab03 lab09 lab11 lab12 lab19 lab20 cli
}

setup() {
    cd "$COPY" || exit
    report=$BATS_TEST_TMPDIR/report
}

@test "every released lab builds, and its variants and its solution are right" {
    for lab in 03:2048 09:40 11:24 12:16 19:4K 20:40; do
        run -0 --separate-stderr "bin/${lab%:*}" "${lab#*:}" --verify
        has "$output" "yours is right"
    done
}

@test "the CSV, --describe and a checksum are as released" {
    run -0 --separate-stderr bin/03 --csv --variant yours
    is "${lines[0]}" lab,variant,size,elements,metric,value,low,high,source
    has "${lines[1]}" 03,yours,2048,2048,ns,
    has "$(bin/09 --describe)" "title: distance matrix across ranks element: one coordinate of one pair of points" \
        "sweep: tile unit: points on a side count: loads count: l1d_misses dimensions: 90" \
        "variants: rowwise tiled yours tuned: tiled"
    has "$(bin/09 101 --checksum)" "rank 0/1 rowwise: 101 of 101 rows" "checksum 39108.24308"
    has "$(bin/09 101 --seed 7 --dimensions 3 --rank 2/3 --variant yours --checksum)" "35 of 101 rows" "checksum 2319.25290"
}

@test ".finds still reads a sweep" {
    run -0 --separate-stderr bin/11 2 --sweep --csv --no-counts --variant power_of_two --report "$report"
    [ -n "$(cell power_of_two cycles)" ] || skip "no cycles on so busy a machine"
    has "$stderr" "found: "
    has "$(reported found)" l1_ways
}

@test "each released way to say that a variant cannot run still leaves it out" {
    system_file /proc/meminfo 'MemAvailable: 9999999 kB'
    run -0 --separate-stderr bin/12 16 --verify --report "$report"
    has "$stderr" "huge_pages is left out, as this system has no transparent huge pages"
    lacks "$output" huge_pages
    refuses 1 "cannot measure load_l3, as the system reports no such cache" bin/19 4K --variant load_l3
    refuses 2 "add --blas PATH" bin/20 --variant blas
    run -0 --separate-stderr bin/20 601 --verify --report "$report"
    has "$stderr" "left out as too slow at n = 601: naive."
    is "$(reported omitted | cut -d ' ' -f 1 | xargs)" "blas naive"
}

@test ".needs_blas still loads a library" {
    cc -shared -fPIC "$ROOT/tests/fixtures/tiny_blas.c" -o "$BATS_TEST_TMPDIR/blas.so"
    run -0 --separate-stderr bin/20 20 --verify --variant packed --blas "$BATS_TEST_TMPDIR/blas.so"
    is "$(xargs <<<"$output")" "packed is right blas is right"
}

@test "released notes open whole and unchanged, with their points" {
    mkdir -p class/student01
    cp notes/*.md class/student01
    cp "$ROOT/expected/rubric.txt" expected
    run -0 --separate-stderr tools/lab grade class --csv
    is "$(sed 1d <<<"$output" | cut -d, -f1-5 | xargs)" "student01,03,10,20,10 student01,11,6,20,10"
    lacks "$output" changed
    diff -r class/student01 "$ROOT/tests/fixtures/released/notes"
}
