#!/usr/bin/env bash
# bench_intervals.sh [-r RUNS] [-k FOLDER] [NN...]: whether each lab's intervals hold what its
# undisturbed runs give. The labs take turns, so that a lab's runs are spread over the whole time.
# shellcheck source=tests/bench/helpers.bash
. tests/bench/helpers.bash
read_arguments 20 "$@"

for ((i = 0; i < runs; i++)); do
    for lab in $labs; do
        "bin/$lab" --no-counts --report "$kept/$lab.$$.$i" >/dev/null 2>"$work/err" || cat "$work/err" >&2
    done
done

# judged LAB: a line for each cost, and each speedup over the first variant, of each run. It has the
# kind, and 1 or 0 for: the run was disturbed; its interval holds the median of three or more
# undisturbed runs; its value is over 8% from that. Then come the interval's half-width, in percent,
# and 1 if the run flags the value, which it does when disturbed or when the cycles may be 8% off.
# shellcheck disable=SC2016 # The programs are awk's.
judged() {
    from_reports 'name && !first { first = $2 }
        name ~ / ns$/ { ns = name " " value " " low " " high }
        name ~ / cycles$/ { print ns, disturbed, (flagged = disturbed || high > 1.08 * value || value > 1.08 * low) }
        name ~ / cycles$/ || name ~ "^" first "/" { print name, value, low, high, disturbed, flagged }' "$kept/$1".* |
        sort -k1,2 -k3,3g >"$work/figures"
    awk '{ key = $1 " " $2 }
        NR == FNR { if (!$6) quiet[key, ++count[key]] = $3; next }
        (n = count[key]) >= 3 {
            median = (quiet[key, int((n + 1) / 2)] + quiet[key, int(n / 2) + 1]) / 2
            print $2, $6, ($4 <= median && median <= $5), ($3 > 1.08 * median || $3 < 0.92 * median), 50 * ($5 - $4) / $3, $7
        }' "$work/figures" "$work/figures"
}

# rows CONDITION COLUMN
rows() { awk "$1 { print \$$2 }" "$work/judged"; }

# shellcheck disable=SC2016 # The conditions are awk's.
for lab in $labs; do
    set -- "$kept/$lab".*
    [ -e "$1" ] || { target "lab $lab: runs" 0 3 "$runs" && continue; }
    judged "$lab" >"$work/judged"
    echo "lab $lab: $# runs, $(from_reports '$1 == "run" { n += disturbed } END { print n + 0 }' "$@") disturbed"
    target "intervals of costs that hold the median, %" "$(rows '$1 != "speedup"' 3 | percent)" 95 100
    [ -z "$(rows '$1 == "speedup"' 3)" ] ||
        target "the same of speedups, %" "$(rows '$1 == "speedup"' 3 | percent)" 95 100
    target "undisturbed costs that are over 8% off, %" "$(rows '$1 != "speedup" && !$2' 4 | percent)" 0 0.5
    [ -z "$(rows '$1 != "speedup" && !$6' 4)" ] ||
        target "the same of the $(rows '$1 != "speedup" && !$6' 4 | grep -c .) that no note flags" "$(rows '$1 != "speedup" && !$6' 4 | percent)" 0 0.5
    figure "the median half-width in cycles, %" "$(rows '$1 == "cycles" && !$2' 5 | quantile 0.5)"
done
