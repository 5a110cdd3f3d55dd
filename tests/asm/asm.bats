#!/usr/bin/env bats
# The decoder and the loop finder, under ASan and UBSan.

load ../helpers

@test "assembly parses, and hot loops are found or refused" {
    unit assembly
}
