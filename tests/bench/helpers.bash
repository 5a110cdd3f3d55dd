# shellcheck shell=bash
# What the benchmarks share. A script's status is 1 if any target was missed.
set -eu

work=$(mktemp -d)
missed=0 neighbour='' usual_labs='[0-9][0-9]'
finish() {
    local status=$?
    [ -z "$neighbour" ] || kill "$neighbour"
    rm -rf "$work"
    exit $((status || missed))
}
trap finish EXIT

# read_arguments RUNS ARGUMENT...: reads `[-r RUNS] [-k FOLDER] [NN...]` into $runs, $kept and $labs.
# A script that takes -k adds its runs to those in the folder, so it can be run in pieces.
# shellcheck disable=SC2034,SC2086 # The scripts use them, and $usual_labs is a pattern.
read_arguments() {
    local flag OPTIND=2 lab
    runs=$1 kept=$work/kept labs=''
    while getopts r:k: flag; do
        case $flag in
        r) runs=$OPTARG ;;
        k) mkdir -p "$OPTARG" && kept=$(cd "$OPTARG" && pwd) ;;
        *) runs='' ;;
        esac
    done
    [[ $runs =~ ^(0|[1-9][0-9]*)$ ]] || refuse "usage: $0 [-r RUNS] [-k FOLDER] [NN...]"
    shift $((OPTIND - 1))
    mkdir -p "$kept"
    for lab in "$@"; do [ -d "expected/$lab" ] || refuse "there is no lab '$lab'; give two digits, as in 03"; done
    [ $# -gt 0 ] || set -- expected/$usual_labs
    labs=${*##*/}
}

refuse() {
    echo "$1" >&2
    trap - EXIT
    rm -rf "$work"
    exit 2
}

# from_reports AWK-PROGRAM FILE...: runs it on reports that `bin/NN --report` wrote. It can use
# `disturbed`, and for a result or a speedup `name`, `value`, `low` and `high`. The names are like
# "chain1 cycles" and "chain1/chain4 speedup".
from_reports() {
    awk -F'\t' '{ name = "" }
        $1 == "run" { disturbed = $5 != 0 }
        $1 == "result" { name = $2 " " $6; value = $7; low = $8; high = $9 }
        $1 == "speedup" { name = $2 "/" $3 " speedup"; value = $4; low = $5; high = $6 }
        '"$1" "${@:2}"
}

# each_run NAME EXPRESSION FILE...: the expression, for that figure of each report.
each_run() { from_reports "name == \"$1\" { print $2 }" "${@:3}"; }

# quantile FRACTION: of the numbers on stdin; nothing when there are none.
quantile() {
    sort -g | awk -v f="$1" '{ x[NR] = $1 }
        END { p = 1 + f * (NR - 1); i = int(p); if (NR) print x[i] + (p - i) * (x[i < NR ? i + 1 : i] - x[i]) }'
}

# Of the ones and zeros on stdin.
percent() { awk '{ sum += $1 } END { if (NR) printf "%.1f\n", 100 * sum / NR }'; }

last_cpu() { sed -n 's/^Cpus_allowed_list:.*[^0-9]\([0-9][0-9]*\)$/\1/p' /proc/self/status; }

start_neighbour() {
    taskset -c "$1" sh -c 'while :; do :; done' &
    neighbour=$!
}

stop_neighbour() {
    kill "$neighbour"
    wait "$neighbour" 2>/dev/null || :
    neighbour=''
}

# seconds COMMAND...: its wall time. Its stdout and stderr go to $work/out and $work/err.
seconds() {
    local TIMEFORMAT=%R
    { time "$@" >"$work/out" 2>"$work/err"; } 2>&1
}

figure() { printf '  %-54s %9s\n' "$1" "$2"; }

# target NAME VALUE LOWEST HIGHEST: a value that is absent misses.
target() {
    local verdict=met
    awk -v x="$2" -v low="$3" -v high="$4" 'BEGIN { exit !(x != "" && x >= low && x <= high) }' ||
        verdict=MISSED missed=1
    printf '  %-54s %9s  %-6s (%s to %s)\n' "$1" "$2" $verdict "$3" "$4"
}

# Keeps the core's facts, and copies them to $work/facts. A fact that was timed beside a busy sibling
# has a wide interval, and a claim that needs it would be inconclusive.
probe_until_quiet() {
    for _ in 1 2 3 4 5; do
        tools/lab probe --csv >"$work/facts" 2>/dev/null
        grep -q ',shared$' "$work/facts" || break
    done
    target "facts that the probe could time only on a shared core" "$(grep -c ',shared$' "$work/facts")" 0 0
}

# Copies the checkout, without what is built, to $work/copy.
fresh_copy() {
    rm -rf "$work/copy"
    mkdir "$work/copy"
    tar -cf - --exclude ./.git --exclude ./bin . | tar -xf - -C "$work/copy"
}
