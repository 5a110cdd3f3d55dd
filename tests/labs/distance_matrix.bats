#!/usr/bin/env bats
# Lab 09: its points, its ranks and its checksum.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers
load ../ranks

setup() {
    points=$BATS_TEST_TMPDIR/points.csv
}

@test "points files parse in every dialect, and a fault is placed" {
    unit points
}

@test "the checksum is the sum of all distances, as awk finds it" {
    awk 'BEGIN { srand(1); for (i = 0; i < 37; i++) print rand() "," 9 * rand() "," (-rand()) }' >"$points"
    wanted=$(awk -F, '{ x[NR] = $1; y[NR] = $2; z[NR] = $3 } END { for (i in x) for (j in x)
        sum += sqrt((x[i] - x[j]) ^ 2 + (y[i] - y[j]) ^ 2 + (z[i] - z[j]) ^ 2); printf "%.12g", sum }' "$points")
    for variant in rowwise tiled yours; do
        close_to "$(bin/09 --points "$points" --variant $variant --checksum | total)" "$wanted"
    done
}

@test "the ranks' sums add up to one total for every variant, tile and rank count" {
    wanted=$(bin/09 101 --checksum | total)
    for ranks in 1 3 20 150; do
        for flags in "--variant rowwise" "--variant tiled --tile "{1,5,16,5000}; do
            # shellcheck disable=SC2086 # Several words.
            close_to "$(for ((rank = 0; rank < ranks; rank++)); do
                PMI_RANK=$rank PMI_SIZE=$ranks bin/09 101 $flags --checksum
            done | total)" "$wanted"
        done
    done
    [ "$(bin/09 101 --seed 1 --checksum | total)" != "$wanted" ]
}

@test "the rank comes from Slurm, MPICH or Open MPI, and the last takes the remainder" {
    has "$(SLURM_PROCID=2 SLURM_NTASKS=3 bin/09 11)" "rank 2/3 rowwise: 5 of 11 rows"
    has "$(SLURM_PROCID=1 SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=3 bin/09 11)" "rank 1/3 rowwise: 3 of"
    has "$(SLURM_PROCID=0 SLURM_NTASKS=8 PMI_RANK=1 PMI_SIZE=2 bin/09 11)" "rank 1/2"
    has "$(OMPI_COMM_WORLD_RANK=3 OMPI_COMM_WORLD_SIZE=4 bin/09 11)" "rank 3/4"
    refuses 2 "name no rank" env PMI_RANK=2 PMI_SIZE=2 bin/09 11
    refuses 2 "name no rank" env SLURM_PROCID=x SLURM_NTASKS=2 bin/09 11
    refuses 2 "not the number of ranks" env PMI_RANK=1 bin/09 11
}

@test "points that a spreadsheet saved give the clean file's checksum" {
    printf '0,0\n1.5,2\n3,4\n' >"$points"
    is "$(bin/09 --points "$points" --checksum | total)" 20
    printf '\xEF\xBB\xBFMy points;;\r\nx;y;\r\n\r\n"0";0;\r\n1,5;2;\r\n3;4,0;\r\n;;\r\n' >"$points"
    is "$(bin/09 --points "$points" --checksum | total)" 20
    is "$(bin/09 --points <(cat "$points") 2 --checksum | total)" 5
    run -0 --separate-stderr bin/09 --points "$points" --no-counts
    has "$output" "n = 3" rowwise tiled yours
}

@test "bad points and bad flags are refused in one line" {
    printf '1,2\n3,NaN\n' >"$points"
    refuses 1 "line 2, column 2: 'NaN' is not a number" bin/09 --points "$points" --checksum
    printf '1,2\n3\n' >"$points"
    refuses 1 "line 2, column 2: the row has 1 column" bin/09 --points "$points"
    printf '1,2\n' >"$points"
    refuses 2 "has 1 point" bin/09 2 --points "$points"
    refuses 1 "binary file" bin/09 --points bin/09
    refuses 1 "check the path" bin/09 --points nonesuch
    refuses 2 "bad rank" bin/09 --rank 4/4
    refuses 2 "no rows" bin/09 3 --rank 0/4
    refuses 2 "bad tile" bin/09 --tile 0 --checksum
    refuses 2 "--checksum" bin/09 --checksum --csv
    refuses 2 "unknown flag" bin/03 --checksum
}

@test "100,000 points of 90 dimensions run within 256 MiB, generated or read" {
    yes "$(seq -s, 90)" | head -n 100000 >"$points"
    ulimit -v $((256 * 1024))
    has "$(bin/09 100000 --rank 0/10000 --variant tiled --tile 5000 --checksum)" "10 of 100000 rows"
    has "$(bin/09 --points "$points" --rank 0/10000 --checksum)" "10 of 100000 rows"
}

@test "simulation shows the reuse that the lesson's formula predicts" {
    need valgrind
    run -0 --separate-stderr bin/09 256 --csv --cache 32K,8,64 --variant rowwise --variant tiled
    awk -v rowwise="$(cell rowwise l1d_misses)" -v tiled="$(cell tiled l1d_misses)" \
        'BEGIN { exit !(rowwise > 0.12 && rowwise < 0.13 && tiled > 0.0075 && tiled < 0.011) }'
}

@test "a variant that ignores its rank's rows is caught, even with one rank" {
    enter_copy
    sed -i.old 's/i = data->first_row/i = 0/' labs/09-*/exercise.c
    make lab09
    run -1 bin/09 40 --variant yours --no-counts
    has "$output" "yours is wrong"
    refuses 1 "yours is wrong" bin/09 40 --variant yours --checksum
}

@test "--describe and the checksums of generated points never change" {
    has "$(bin/09 --describe)" "title: distance matrix across ranks element: one coordinate of one pair of points" \
        "sweep: tile unit: points on a side count: loads count: l1d_misses dimensions: 90" \
        "variants: rowwise tiled yours tuned: tiled"
    has "$(bin/09 101 --checksum)" "rank 0/1 rowwise: 101 of 101 rows" "checksum 39108.24308"
    has "$(bin/09 101 --seed 7 --dimensions 3 --rank 2/3 --variant yours --checksum)" "35 of 101 rows" "checksum 2319.25290"
}
