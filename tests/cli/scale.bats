#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers
load ../ranks

scale() { tools/lab scale 09 -o "$BATS_TEST_TMPDIR/plot.svg" "$@"; }

@test "ranks' reports are read, and made into one figure or one failure" {
    unit gather
}

@test "scale sweeps for the tile, then tabulates and plots both variants" {
    run -0 --separate-stderr scale 40 --ranks 2,1 --no-counts
    has "$output" "the best of a sweep" "variant ranks seconds speedup efficiency" "rowwise 1" "tiled 2" \
        "1.00x 100%" "speedup (times)"
    fits_80_columns "$(grep -v '^wrote ' <<<"$output" | iconv -c -t ASCII)"
    has "$(cat "$BATS_TEST_TMPDIR/plot.svg")" "<svg" rowwise tiled
}

@test "its CSV has the checksum, and speedup and efficiency that follow from its times" {
    run -0 --separate-stderr scale 200 --ranks 1,3 --tile 8 --csv --no-counts
    is "$(column variant) $(column ranks) $(column tile)" "rowwise rowwise tiled tiled 1 3 1 3 - - 8 8"
    is "$(column misses) $(column source)" "- - - - - - - -"
    for sum in $(column checksum); do close_to "$sum" "$(bin/09 200 --checksum | total)"; done
    awk -F, '$5 == 1 { one = $7 } $5 == 3 { rows++
        bad += ($8 * $7 / one - 1) ^ 2 > 1e-5 || ($9 * 3 / $8 - 1) ^ 2 > 1e-5 } END { exit bad || rows != 2 }' <<<"$output"
}

@test "simulated counts are means over the ranks, and say that they are simulated" {
    need valgrind
    run -0 --separate-stderr scale 256 --ranks 1,2 --tile 16 --csv --simulate
    is "$(column source) $(column counted_size)" "simulated simulated simulated simulated 256 256 256 256"
    read -r rowwise1 rowwise2 tiled1 _ <<<"$(column misses)"
    ((rowwise1 > 4 * tiled1 && 100 * rowwise2 / rowwise1 >= 48 && 100 * rowwise2 / rowwise1 <= 52))
}

@test "hardware counts are taken round the kernel, where there are any" {
    enter_copy
    cp "$ROOT/tests/fixtures/cache_seam.c" tools/common/perf_seam.c
    make lab09
    run -0 --separate-stderr scale 40 --ranks 2 --tile 8 --csv
    is "$(column references) $(column misses) $(column miss_percent)" "1000 1000 250 250 25.00 25.00"
    is "$(column source) $(column counted_size)" "counter counter 40 40"
}

@test "without counters or valgrind the counts are absent, with the remedy" {
    ! tools/lab doctor | grep -q '^ok  *counters' || skip "this machine has counters"
    PATH=$(path_without 'valgrind*') run -0 --separate-stderr scale 40 --ranks 1 --tile 8 --csv
    is "$(column miss_percent)" "- -"
    has "$stderr" "valgrind is not installed"
}

@test "more ranks than cores gets a warning, and more ranks than points works" {
    need taskset
    printf '0,0\n3,4\n' >"$BATS_TEST_TMPDIR/my points.csv"
    cpu=$(sed -n 's/^Cpus_allowed_list:\s*\([0-9]*\).*/\1/p' /proc/self/status)
    run -0 --separate-stderr taskset -c "$cpu" tools/lab scale 09 --points "$BATS_TEST_TMPDIR/my points.csv" \
        --ranks 1,5 --csv --no-counts -o /dev/null
    is "$(column checksum | tr -d 0.) $(column cores)" "1 1 1 1 1 1 1 1"
    has "$stderr" "ranks outnumber cores: 5 ranks had 1 core"
}

@test "a rank that dies, or leaves without a word, fails its row alone and is named" {
    enter_copy
    sabotage_last_rank 'if (data->n == 40) raise(SIGKILL); if (data->n == 41) exit(0); if (data->n == 42) return 0;'
    run -1 --separate-stderr scale 40 --ranks 1,3 --variant yours --csv --no-counts
    is "$(column status) $(column seconds | cut -d' ' -f2)" "ok failed -"
    has "$stderr" "yours with 3 ranks failed: no result from rank 2 (rank 2: Killed)"
    run -1 --separate-stderr scale 41 --ranks 1,2 --variant yours --no-counts
    has "$output$stderr" failed "no result from rank 1;"
    run -1 --separate-stderr scale 42 --ranks 1,2 --variant yours --no-counts
    has "$stderr" "its checksum is"
}

@test "a wrong call is refused before anything is launched" {
    refuses 2 "bad ranks" scale --ranks 1,0
    refuses 2 "bad ranks" scale --ranks ,
    refuses 2 "local, srun and mpiexec" scale --launcher pbs
    refuses 2 "no variant" scale --variant best
    refuses 2 "bad size" scale many
    refuses 2 "bad tile" scale --tile 0
    refuses 2 "unknown flag" scale --nodes 2
    refuses 2 "does not divide its work" tools/lab scale 03
    refuses 2 "name the lab" tools/lab scale
    refuses 1 "README.md: line" scale --points README.md
    PATH=$(path_without srun mpiexec)
    refuses 1 "srun is not installed" scale --launcher srun
    refuses 1 "install mpich" scale --launcher mpiexec
}

@test "scale and counters put their evidence in the note, once, and only after predictions" {
    enter_copy
    tools/lab note 09
    run -1 scale 40 --ranks 1,2 --tile 8 --no-counts --note
    has "$output" predict
    sed -i.old 's/| ? |/| 0.1 |/' notes/09.md
    for _ in 1 2; do
        scale 40 --ranks 1,2 --tile 8 --no-counts --note
        tools/lab counters "$ROOT/tests/fixtures/perf-stat/hybrid.txt" --note 09
    done
    has "$(cat notes/09.md)" "(09-scale-local.svg)" "cache-misses 2 12000000 6000000"
    is "$(grep -c 'variant  *ranks' notes/09.md) $(grep -c 12000000 notes/09.md)" "1 1"
    [ -s notes/09-scale-local.svg ]
}

@test "only Open MPI gets --oversubscribe, and only MPICH -bind-to" {
    while IFS='|' read -r version flags; do
        stub mpiexec "if [ \$1 = --version ]; then echo '$version'; else echo \"\$*\" >'$BATS_TEST_TMPDIR/words'; fi"
        run -1 tools/lab scale 09 64 --ranks 2 --launcher mpiexec --variant rowwise --no-counts -o /dev/null </dev/null
        is "$(sed 's/ sh -c.*//' "$BATS_TEST_TMPDIR/words")" "-n 2$flags"
    done <<'END'
mpiexec (Open MPI) 5.0.5| --oversubscribe
mpiexec (OpenRTE) 4.1.2| --oversubscribe
HYDRA build details:| -bind-to core
Intel(R) MPI Library for Linux* OS, Version 2021.13|
END
}
