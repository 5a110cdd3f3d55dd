#!/usr/bin/env bats
# The parameters and commands that single labs add.

load ../helpers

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

@test "lab 21's stopwatch prints each job's minimum, median, mean and maximum" {
    run -0 bin/21 --stopwatch
    fits_80_columns "$output"
    is "$(awk 'NF == 5 && $2 > 0 && $2 <= $3 && $3 <= $5 && $2 <= $4 && $4 <= $5 && NR > 1 { print $1 }' <<<"$output" | xargs)" \
        "steady lumpy"
}
