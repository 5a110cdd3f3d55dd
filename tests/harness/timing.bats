#!/usr/bin/env bats
# The sampler and the hardware's events. How true the figures are is in tests/bench/.
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers

@test "intervals come from the rounds, and a round is disturbed only on evidence" {
    unit rounds
}

@test "LAB_SAMPLES keeps every sample, each between two readings of the gauges" {
    LAB_SAMPLES=$BATS_TEST_TMPDIR/samples run -0 bin/03 1000 --variant chain1 --variant chain4
    has "$(sed 1q "$BATS_TEST_TMPDIR/samples")" "elements 1000"
    is "$(awk '$1 == "S" { print $2 }' "$BATS_TEST_TMPDIR/samples" | sort -u | xargs)" "0 2"
    [[ $(cut -c1 "$BATS_TEST_TMPDIR/samples" | tr -d '\n') =~ ^(e(R+S)+R+){3,}$ ]]
    LAB_SAMPLES=/no/such/folder refuses 1 "cannot write the samples to /no/such/folder" bin/03
}

# Builds lab 03 with a line of C at the start of `yours`.
yours_starts_with() {
    enter_copy
    {
        printf '#include <stdio.h>\nint sched_getcpu(void);\nint getpid(void);\nint usleep(unsigned);\n'
        awk -v line="$1" '{ print } / yours\(.*\{$/ { print line }' "$ROOT"/labs/03-*/exercise.c
    } >labs/03-chains/exercise.c
    make lab03
}

@test "each round is a process with addresses of its own" {
    [ "$(cat /proc/sys/kernel/randomize_va_space)" != 0 ] || skip "addresses are not randomised"
    yours_starts_with 'static int said; if (!said++) printf("round %d %p%c", getpid(), (void *)&said, 10);'
    run -0 --separate-stderr bin/03 --variant yours
    has "$output" "in fresh processes"
    rounds=$(grep -c '^round ' <<<"$stderr")
    [ "$rounds" -ge 3 ]
    for column in 2 3; do
        is "$(awk -v c=$column '$1 == "round" { print $c }' <<<"$stderr" | sort -u | grep -c .)" "$rounds"
    done
}

@test "a variant that is wrong only in a later round is named, and the others are measured" {
    yours_starts_with 'static int small; if (data->n == 1) small = 1; if (!small) return 0;'
    run -1 --separate-stderr bin/03 1000 --csv --variant chain1 --variant yours
    has "$stderr" "yours is wrong at n = 1000"
    is "$(cut -d, -f2 <<<"$output" | sort -u | xargs)" "chain1 variant"
}

@test "input from a pipe is read once, and the run says that its rounds share a layout" {
    printf '1,2\n3,4\n5,6\n' >"$BATS_TEST_TMPDIR/points"
    run -0 bin/09 --no-counts --points "$BATS_TEST_TMPDIR/points"
    has "$output" "n = 3" "in fresh processes"
    run -0 bin/09 --no-counts --points <(cat "$BATS_TEST_TMPDIR/points")
    has "$output" "n = 3" "in forks of one process"
}

@test "a run outlives its input file, and its own binary" {
    enter_copy
    for lost in points bin/09; do
        printf '1,2\n3,4\n5,6\n' >points
        awk -v lost=$lost 'NR == 1 { print "int remove(const char *);" } { print }
            / yours\(.*\{$/ { print "remove(\"" lost "\");" }' "$ROOT"/labs/09-*/exercise.c >"$(echo labs/09-*)/exercise.c"
        make lab09
        run -0 bin/09 --no-counts --points points
        has "$output" "n = 3" "in forks of one process"
        [ ! -e $lost ]
    done
}

@test "a run keeps the gauge's idle level, and is called shared only beside a better one" {
    need_x86
    system_file /proc/cpuinfo 'flags : fpu hypervisor'
    unit keep_idle_level "$BATS_TEST_TMPDIR" 0.01
    enter_copy
    rm -f bin/.facts-*
    mv "$BATS_TEST_TMPDIR"/.facts-*.idle bin
    kept=$(cat bin/.facts-*.idle)
    run -0 --separate-stderr bin/03 --variant chain1
    has "$stderr" "disturbed: this core's other hardware thread" "may be a neighbour's"
    is "$(cat bin/.facts-*.idle)" "$kept"
    # The same level is no evidence outside a guest.
    system_file /proc/cpuinfo 'flags : fpu'
    run -0 --separate-stderr bin/03 --variant chain1
    lacks "$stderr" "hardware thread"
}

@test "a patience that is no number of seconds is refused" {
    for patience in soon -1 1e9 nan 2s; do
        LAB_PATIENCE=$patience run ! --separate-stderr bin/03
        has "$stderr" "LAB_PATIENCE is '$patience'" "0 to 60"
        is "$output" ""
    done
}

# The CPUs on which `yours` was called, in a run that starts on $first.
cpus_used() {
    env LAB_CPUS="$first $second" "$@" taskset -c "$first" bin/03 1000 --variant yours 2>&1 |
        sed -n 's/^on CPU //p' | sort -nu | xargs
}

@test "after a round in which it lost its CPU a run tries another allowed CPU, unless it must stay" {
    need taskset
    read -r first second _ <<<"$(tools/pin.sh -qn printenv LAB_CPUS)"
    [ -n "$second" ] || skip "this machine has one CPU"
    # A call that sleeps for 0.11 s has its CPU for as little of the time as one beside a busy process.
    yours_starts_with 'if (data->n == 1000) printf("on CPU %d%c", sched_getcpu(), 10), usleep(110000);'
    # With no topology to read, the two CPUs count as alike.
    system_file /proc/cpuinfo ''
    is "$(cpus_used LAB_STAY=yes)" "$first"
    is "$(cpus_used)" "$first $second"
}

# callgrind's count of an event in the known loop, for one iteration.
known_count() {
    awk -v event="$1" '/^events:/ { for (i = 2; i <= NF; i++) if ($i == event) at = i }
        /^(summary|totals):/ { printf "%.1f\n", $at / 4096; exit }' "$BATS_TEST_TMPDIR/counts"
}

@test "the known loop has the events that counters are held to" {
    need valgrind
    "${CC:-cc}" -Itools tests/fixtures/run_known_loop.c tools/harness/count/known_loop.c \
        tools/common/{error,memory,text}.c -o "$BATS_TEST_TMPDIR/loop"
    count=(valgrind -q --tool=callgrind --cache-sim=yes --branch-sim=yes '--D1=32768,8,64'
        --toggle-collect=known_loop_run --callgrind-out-file="$BATS_TEST_TMPDIR/counts"
        "$BATS_TEST_TMPDIR/loop")
    "${count[@]}"
    is "$(known_count Ir) $(known_count Dr) $(known_count Dw) $(known_count Bcm)" "7.0 2.0 1.0 0.0"
    "${count[@]}" random
    is "$(known_count D1mr) $(known_count Bcm)" "1.0 0.5"
}

@test "a counter opens whether its driver insists on leaving guests out or refuses to" {
    [ -e /usr/include/linux/perf_event.h ] || skip "perf_event_open is Linux's"
    "${CC:-cc}" -Itools tests/fixtures/picky_pmu.c tools/common/perf_seam.c -o "$BATS_TEST_TMPDIR/pmu"
    "$BATS_TEST_TMPDIR/pmu" 1
    "$BATS_TEST_TMPDIR/pmu" 0
}

@test "a run names just the variants whose interval reaches over 8% from the value" {
    run -0 --separate-stderr unit imprecision
    is "$(tr -s '\n ' ' ' <<<"$stderr" | sed 's/ *note: a rerun may differ by up to /|/g; s/, so go by the intervals. *//g')" \
        "|9% for high, low|20% for shared|9% for no_cycles"
}

@test "the estimator finds the truth in recorded samples, and says when it cannot" {
    unit estimate
}
