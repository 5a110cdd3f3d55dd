#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats's `run` sets $stderr.

load ../helpers

SAMPLES=tests/fixtures/perf-stat

setup() {
    log=$BATS_TEST_TMPDIR/job.err
}

# report REFERENCES MISSES [COMMAND]: one rank's report.
report() {
    printf "\n Performance counter stats for '%s':\n\n" "${3:-./bin/09}"
    printf '%18s      %-25s\n' "$1" cache-references:u "$2" cache-misses:u
    printf '\n       1.500000000 seconds time elapsed\n\n'
}

# row EVENT: its ranks, sum, mean, min, max and status, from the CSV in $output.
row() { grep -F ",$1," <<<"$output" | cut -d, -f3-; }
read_log() { run -0 --separate-stderr tools/lab counters --csv "$@" "$log"; }

need_perf() {
    need perf
    perf stat -e page-faults true 2>/dev/null || skip "perf may not count here"
}

@test "the reader of perf stat is never wrong on interleaved, torn, cut or damaged logs" {
    unit perf_log
}

@test "counters gives the sum, mean, range and miss percentage, from a file or stdin" {
    { report 1,000 100 && echo '7 cache-misses' && report 3,001 900; } >"$log"
    read_log
    is "$stderr" ""
    is "$output" "file,event,ranks,sum,mean,min,max,status
$log,cache-references,2,4001,2000.50,1000,3001,ok
$log,cache-misses,2,1000,500,100,900,ok
$log,miss-percent,2,,24.994,,,ok"
    run -0 tools/lab counters <"$log"
    has "$output" "stdin: 2 reports" "cache-misses 2 1000 500 100 900 ok" "Miss percentage: 24.994%"
}

@test "counts read the same in every locale and format" {
    run -0 tools/lab counters --csv $SAMPLES/locales.txt
    is "$(row page-faults)" 5,26016,5203.20,5201,5205,ok
    is "$(row task-clock)" 5,83.44,16.69,15.89,16.92,ok
    is "$(row cycles)" 0,,,,,not-supported
    run -0 tools/lab counters --csv $SAMPLES/records.txt
    is "$(row page-faults)" 12,62437,5203.08,5201,5205,ok
    is "$(row task-clock)" 12,200.81,16.73,15.67,18.09,ok
    printf '%s\n' '"7","","cycles","5","100","",""' 'done8,,cycles,5,100.00,,' >"$log"
    read_log
    is "$(row cycles)" 1,7,7,7,7,incomplete
}

@test "a log reads the same after Windows, an editor, a terminal or grep has had it" {
    { report 1,000,000 5,000 && report 2,000,000 7,000; } >"$log.clean"
    for change in "sed 's/\$/\r/'" "tr '\n' '\r'" 'iconv -t UTF-16' "sed 's/^ *//; s/ *\$//'" \
        "tr -s ' '" 'unexpand -a' "sed 's/^/    /'" 'grep cache-' $'sed "s/cache-m/\e[31m&/"' \
        "sed 's/^/12:00:01Z /'" $'sed "s/ /\xC2\xA0/g"'; do
        eval "$change" <"$log.clean" >"$log"
        read_log
        is "$change $(row cache-misses)" "$change 2,12000,6000,5000,7000,ok"
    done
}

@test "a hybrid CPU's kinds of core are weighted by their shares, report by report" {
    run -0 tools/lab counters --csv $SAMPLES/hybrid.txt
    is "$(row cache-misses)" 2,12000000,6000000,5000000,7000000,scaled
    is "$(row instructions | cut -d, -f1,6)" 2,scaled
    printf '%s\n' '10,,cpu_atom/cycles/,5,20.00,,' '60,,cpu_core/cycles/,5,30.00,,' \
        '<not counted>,,branches,0,0.00,,' >"$log"
    read_log
    is "$(row cycles)" 1,40,40,40,40,scaled
    is "$(row branches)" 0,,,,,not-counted
}

@test "an event counts once a report, and keeps its modifier only where it needs it" {
    { report 10 1 && report 20 2 | sed 's/:u//'; } >"$log"
    read_log
    is "$(row cache-references)" 2,30,15,10,20,ok
    report 10 1 | sed '/references/p; /misses/{p;s/:u/:k/;}' >"$log"
    read_log
    is "$(row cache-references) $(row cache-misses:k)" "1,10,10,10,10,ok 1,1,1,1,1,ok"
}

@test "a rank that is missing or cut short is named, and the rest are reported" {
    { report 10 1 | sed 's/^/0: /' && report 20 2 | sed 's/^/2: /'; } >"$log"
    read_log
    is "$(row cache-misses)" 2,3,1.50,1,2,incomplete
    has "$stderr" "no report from rank 1;"
    read_log --ranks 4
    has "$stderr" "no report from rank 1, 3;"

    report 10 1 >"$log"
    read_log --ranks 8
    has "$stderr" "only 1 of 8 ranks"
    report 20 2 | head -c 126 >>"$log"
    has "$(tail -1 "$log")" "2 cache-"
    read_log
    is "$(cut -d, -f2,3,8 <<<"$output" | xargs)" \
        "event,ranks,status cache-references,2,incomplete cache-misses,1,incomplete miss-percent,1,incomplete"
    has "$stderr" "1 of 2 reports was cut short"
}

@test "a failed program and a mixture of jobs get warnings" {
    { report 10 1 && echo 'srun: error: node1: task 0: Exited with exit code 3'; } >"$log"
    read_log
    is "$(row cache-misses)" 1,1,1,1,1,failed
    { report 10 1 && echo 'srun: error: node1: tasks 1-2: Killed'; } >"$log"
    read_log
    is "$(row cache-misses)" 1,1,1,1,1,incomplete
    has "$stderr" "only 1 of 3 ranks"
    { report 10 1 './a rowwise' && report 10 1 './a tiled'; } >"$log"
    read_log
    has "$stderr" "different commands, such as './a rowwise' and './a tiled'"
}

@test "the real perf's formats are read, and its crash is noticed" {
    need_perf
    for flags in "" "-r 2" "-x," "-x|" "-x::" -j -v; do
        # shellcheck disable=SC2086 # Some are two words.
        LC_ALL=C perf stat $flags -e page-faults true 2>"$log"
        read_log
        count=$(grep page-faults "$log" | grep -oE '[0-9]+' | head -1)
        [ "$flags" != "-r 2" ] || has "$(cat "$log")" "2 runs"
        is "$flags $(row page-faults)" "$flags 1,$count,$count,$count,$count,ok"
    done
    LC_ALL=C perf stat -e page-faults sh -c 'kill -SEGV $$' 2>"$log" || true
    read_log
    has "$(row page-faults) $stderr" failed "Segmentation fault"
}

@test "a layout that is not supported is refused by name, in each format" {
    need_perf
    perf stat -a -e page-faults true 2>/dev/null || skip "perf may not count the whole system here"
    for layout in "-I 50" --per-core --per-socket --per-die --per-node -A --metric-only; do
        for format in "" "-x," -j; do
            # shellcheck disable=SC2086 # Some are two words.
            perf stat -a $layout $format -e task-clock,page-faults sleep 0.06 2>"$log"
            refuses 1 "${layout% *}" tools/lab counters "$log"
        done
    done
    for format in "" "-x," -j; do
        perf stat --per-thread -p $$ $format -e page-faults sleep 0.01 2>"$log"
        refuses 1 --per-thread tools/lab counters "$log"
    done
    report 10 1 | sed 's/:u */& system.slice/' >"$log"
    refuses 1 -G tools/lab counters "$log"
}

@test "a file with no report is an error that says why, and spares the other files" {
    echo 'slurmstepd: error: execve(): perf: No such file or directory' >"$log"
    refuses 1 "perf is installed" tools/lab counters "$log"
    refuses 1 "2> FILE" tools/lab counters README.md
    refuses 1 "binary file" tools/lab counters bin/03
    refuses 1 "cannot read it" tools/lab counters tests
    refuses 1 "check the path" tools/lab counters nonesuch
    refuses 2 "--ranks" tools/lab counters --ranks 0 "$log"
    report 10 1 >"$BATS_TEST_TMPDIR/=a,b"
    cd "$BATS_TEST_TMPDIR"
    run -1 --separate-stderr "$ROOT/tools/lab" counters --csv job.err =a,b
    has "$output" job.err,,0,,,,,error "\"'=a,b\",cache-misses,1,1,"
}

@test "huge counts and long names keep the table within 80 columns, and the CSV exact" {
    long=mem_load_l3_miss_retired.remote_dram_or_further
    for _ in 1 2 3; do report 9,007,199,254,740,991 1 | sed "s/cache-misses/$long/"; done >"$log"
    read_log
    is "$(row cache-references | cut -d, -f2)" 27021597764222973
    run -0 tools/lab counters <"$log"
    fits_80_columns "$output"
    has "$output" $long
}

@test "a long log is read in the memory of a short one" {
    tools/lab counters --help >/dev/null
    cli=$(make -s cli-path)
    run -0 bash -c "ulimit -v 16000
        { head -c 30000000 /dev/zero | tr '\0' x && yes \"\$1\" | head -n 700000; } | $cli counters --csv" \
        - "$(report 10 1)"
    is "$(row cache-misses)" 100000,100000,1,1,1,ok
}

@test "labelled reports and many files are read in that memory too" {
    cli=$(make -s cli-path)
    run -0 --separate-stderr bash -c "ulimit -v 16000; yes \"\$1\" | head -n 800000 | $cli counters --csv" \
        - "$(report 10 1 | sed 's/^/[3] /')"
    is "$(row cache-misses)" 100000,100000,1,1,1,incomplete
    # A rank with a high number takes about 1 MiB for each file.
    report 10 1 | sed 's/^/2000: /' >"$log"
    run -0 --separate-stderr bash -c "ulimit -v 16000; yes \"\$1\" | head -n 100 | tr '\n' '\0' | xargs -0 $cli counters --csv" \
        - "$log"
    is "$(row cache-misses | uniq -c | xargs)" "100 1,1,1,1,1,incomplete"
}

# counted COMMAND SECONDS LINE...: one report.
counted() {
    printf "\n Performance counter stats for '%s':\n\n" "$1"
    printf '%18s      %s\n' "${@:3}"
    printf '\n      %s.000000000 seconds time elapsed\n' "$2"
}

@test "perf round a launcher is not taken for the ranks, and gets the right order" {
    for launcher in srun /opt/mpi/bin/mpirun; do
        counted "$launcher -n 8 bin/09" 30 900 cache-misses >"$log"
        read_log
        is "$(row cache-misses)" 1,900,900,900,900,incomplete
        has "$stderr" "perf counted ${launcher##*/} itself" "${launcher##*/} -n 4 perf stat"
    done
    counted "./srunner" 30 900 cache-misses >"$log"
    read_log
    is "$stderr" ""
}

@test "where whole CPUs are counted, a share is multiplexing and the kinds of core add up" {
    for place in 'system wide' 'CPU(s) 0-15'; do
        counted "$place" 1 600 'cpu_core/cycles/    (40.00%)' 200 'cpu_atom/cycles/    (40.00%)' >"$log"
        read_log
        is "$(row cycles)" 1,800,800,800,800,scaled
    done
    printf '%s\n' '600,,cpu_core/cycles/,5,100.00,,' '200,,cpu_atom/cycles/,5,75.00,,' >"$log"
    read_log
    is "$(row cycles)" 1,800,800,800,800,scaled
}

@test "one code on two kinds of PMU is two events, and on numbered instances it is one" {
    counted 'system wide' 1 50 amd_l3/event=0x4/ 7 uncore_imc_0/event=0x4/ 2 uncore_imc_1/event=0x4/ 3 msr/tsc/ >"$log"
    read_log
    is "$(cut -d, -f2,4 <<<"$output" | xargs)" "event,sum amd_l3/event=0x4/,50 uncore_imc/event=0x4/,9 tsc,3"
}

@test "reports that look like several jobs get a warning, and those of one job do not" {
    { counted bin/09 60 9 cycles && counted bin/09 31 5 cycles && counted bin/09 30 5 cycles; } >"$log"
    read_log
    has "$stderr" "look like several jobs" "from 30.0 to 60.0 s"
    read_log --ranks 3
    is "$stderr" ""
    { counted bin/09 31 5 cycles && counted bin/09 30 5 cycles; } >"$log"
    read_log
    is "$stderr" ""
    sed -i.old 's/^/0: /' "$log"
    read_log
    has "$stderr" "look like several jobs, as a rank has two"
}
