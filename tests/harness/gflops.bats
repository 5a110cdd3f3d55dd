#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers

@test "a lab that counts its flops gets GFLOPS, and a variant may count its own" {
    run -0 --separate-stderr ./bin/03 --csv --variant chain1
    lacks "$output" gflops
    enter_copy
    sed -e 's/\.default_size =/.flops = 2, &/' -e 's/\(LAB_VARIANT(chain4,.*"\))/\1, .flops = 8)/' \
        "$ROOT/labs/03-chains/kernel.c" >labs/03-chains/kernel.c
    make lab03
    run -0 --separate-stderr ./bin/03 --csv --variant chain1 --variant chain4
    flops() { awk "BEGIN { printf \"%.2f\", $(cell "$1" gflops "$2") * $(cell "$1" ns "$3") }"; }
    is "$(flops chain1 6 6) $(flops chain1 7 8) $(flops chain4 8 7)" "2.00 2.00 8.00"
    is "$(cell chain1 gflops 9)" clock
    run -0 --separate-stderr ./bin/03
    fits_80_columns "$output"
    has "$output" GFLOPS
    lacks "$output" GFLOPS/element
}

@test "rates follow from the time, and the roofline has earlier labs' kernels" {
    run -0 --separate-stderr bin/19 4K --csv --variant mixed --fmas 5
    is "$(awk -v ns="$(cell mixed ns)" -v f="$(cell mixed gflops)" -v b="$(cell mixed gb_per_s)" \
        'BEGIN { printf "%.1f %.1f", f * ns, b * ns }')" "10.0 4.0"
    run -0 --separate-stderr tools/lab plot 19 -o "$BATS_TEST_TMPDIR/roof.svg" -- 4K --variant peak --variant load_l1
    fits_80_columns "$output"
    has "$(cat "$BATS_TEST_TMPDIR/roof.svg")" ">peak<" ">load_l1<" ">08 tiled<" ">15 sum_lanes<" "flops for each byte"
}
