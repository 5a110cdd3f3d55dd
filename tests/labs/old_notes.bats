#!/usr/bin/env bats
# Notes that release 1.0.0 recorded must open under today's labs. The fixtures never change.

load ../helpers

@test "released notes open whole and unchanged, with their points" {
    class=$BATS_TEST_TMPDIR/class
    mkdir -p "$class/student01"
    cp tests/fixtures/released/notes/*.md "$class/student01"
    run -0 --separate-stderr tools/lab grade "$class" --csv
    is "$(sed 1d <<<"$output" | cut -d, -f1-5 | xargs)" "student01,03,10,20,10 student01,11,6,20,10"
    lacks "$output" changed
    diff -r "$class/student01" tests/fixtures/released/notes
}
