#!/usr/bin/env bats
# Lab 09 under the real Slurm and the real MPICH, inside tests/slurm.sh's private network.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers
load ../ranks

setup_file() {
    export CLUSTER='' LACK=''
    for program in srun slurmctld slurmd munged mpiexec ip nsenter; do
        PATH=$PATH:/usr/sbin:/sbin command -v $program >/dev/null || LACK="$program is not installed; .ci/run installs it"
    done
    [ -n "$LACK" ] || unshare --net --uts true 2>/dev/null || LACK="a private network for Slurm needs root"
    [ -z "$LACK" ] || return 0
    CLUSTER=$BATS_FILE_TMPDIR
    tests/slurm.sh start "$CLUSTER"
}

teardown_file() {
    [ -z "$CLUSTER" ] || "$ROOT/tests/slurm.sh" stop "$CLUSTER"
}

setup() {
    [ -z "${LAB_REQUIRE_LAUNCHERS-}" ] || is "$LACK" ""
    [ -z "$LACK" ] || skip "$LACK"
    log=$BATS_TEST_TMPDIR/job.err
    wanted=$(bin/09 203 --checksum | total)
}

cluster() { "$ROOT/tests/slurm.sh" run "$CLUSTER" timeout 60 "$@"; }

@test "the cluster can be reached by loopback alone" {
    is "$(cluster ip -o link show up | cut -d' ' -f2)" lo:
    [ "$(cluster readlink /proc/self/ns/net)" != "$(readlink /proc/self/ns/net)" ]
    is "$(cluster srun readlink /proc/self/ns/net)" "$(cluster readlink /proc/self/ns/net)"
}

@test "20 ranks under perf, as the exercise types it, add up and are averaged" {
    need perf
    for launcher in "srun -O -n20" "srun -O -n20 -l" "srun -O -n20 -l -u" "mpiexec -n 20 -l"; do
        # shellcheck disable=SC2086 # Several words.
        sum=$(cluster $launcher perf stat -B -e cache-references,cache-misses bin/09 203 --variant tiled --checksum 2>"$log" | total)
        close_to "$sum" "$wanted"
        run -0 --separate-stderr tools/lab counters "$log" --ranks 20
        is "$stderr" ""
        has "$output" "20 reports"
        grep -qE '^cache-misses +(20 .* ok|20 .* scaled|0 +not-supported)$' <<<"$output"
    done
}

@test "counters sums 20 real ranks as awk does" {
    need perf
    cluster srun -O -n20 perf stat -o "$log" --append -x, -e page-faults true
    cluster srun -O -n20 perf stat --no-big-num -e page-faults bin/09 203 2>"$log.text"
    run -0 tools/lab counters --csv "$log" "$log.text"
    is "$(column ranks) $(column status)" "20 20 ok ok"
    is "$(column sum)" "$(awk -F, '/page-faults/ { s += $1 } END { print s }' "$log") $(awk '/page-faults/ { s += $1 } END { print s }' "$log.text")"
}

@test "scale runs up to 20 ranks through srun and through mpiexec" {
    cores=$(lscpu -p=core | grep -v '#' | sort -u | wc -l)
    for launcher in srun mpiexec; do
        run -0 --separate-stderr cluster tools/lab scale 09 203 --ranks 1,20 --launcher $launcher \
            --variant tiled --tile 8 --no-counts --csv -o /dev/null
        is "$(column ranks) $(column status)" "1 20 ok ok"
        for sum in $(column checksum); do close_to "$sum" "$wanted"; done
        ((cores >= 20)) || has "$stderr" "ranks outnumber cores"
        is "$(column cores | cut -d' ' -f2)" $((cores < 20 ? cores : 20))
    done
    is "$(cluster squeue -h -t running,pending)" ""
}

@test "scale gets its CPUs inside a step that holds them all, as srun --pty bash does" {
    cpus=$(getconf _NPROCESSORS_ONLN)
    run -0 --separate-stderr cluster srun -c "$cpus" --mem 0 tools/lab scale 09 203 --ranks "1,$cpus" --launcher srun \
        --variant tiled --tile 8 --no-counts --csv -o /dev/null --deadline 40
    is "$(column status | tr -d 'ok ')$(column ranks | sed 's/.* //')" "$cpus"
    lacks "$stderr" warning:
}

@test "a launch that waits in the queue is ended at its deadline, and leaves no job" {
    cluster scontrol update PartitionName=tests State=DOWN
    run --separate-stderr cluster tools/lab scale 09 203 --ranks 1 --launcher srun --variant tiled --tile 8 \
        --no-counts -o /dev/null --deadline 1
    cluster scontrol update PartitionName=tests State=UP
    is "$status" 1
    has "$stderr" "ended after 1 s; --deadline"
    is "$(cluster squeue -h -t running,pending)" ""
}

@test "under either launcher, the rank that dies is the one that is named" {
    enter_copy
    sabotage_last_rank 'raise(SIGSEGV);'
    for launcher in srun mpiexec; do
        run -1 --separate-stderr cluster tools/lab scale 09 203 --ranks 4 --launcher $launcher --variant yours --no-counts --csv
        is "$(column status)" failed
        has "$stderr" "no result from rank 3 (" "Segmentation fault"
    done
}

@test "a batch script's own process is one rank, whatever the job asked for" {
    cluster sbatch --wait -O -n4 -o "$log" --wrap 'bin/09 203 --checksum'
    has "$(cat "$log")" "rank 0/1"
}

@test "the sbatch script runs once its partition is changed" {
    enter_copy
    sed -i.old s/CHANGE_ME/tests/ labs/09-*/job.sbatch
    cluster sbatch --wait labs/09-*/job.sbatch 40 || { cat lab09-*.out && false; }
    has "$(cat lab09-*.out)" "launcher: srun" "tiled 1" "miss %"
    ! perf stat -e page-faults true 2>/dev/null || has "$(cat lab09-*.out)" "tiled.err:" cache-misses
    has "$(cat lab09-*.svg)" "<svg"
}

@test "stopping the cluster leaves none of its processes" {
    ids=$(cat "$CLUSTER"/*.id)
    is "$(wc -w <<<"$ids")" 3
    tests/slurm.sh stop "$CLUSTER"
    for id in $ids; do
        is "$(tr -d '\0' 2>/dev/null <"/proc/$id/cmdline")" ""
    done
}
