#!/usr/bin/env bash
# bench_intervals.sh [-r RUNS] [-k FOLDER] [NN...]: whether intervals hold what reruns give, and
# are narrow; and whether runs say `disturbed` when they should. The labs take turns, so that a lab's
# runs are spread over the whole time.
# shellcheck source=tests/bench/helpers.bash
. tests/bench/helpers.bash
read_arguments 20 "$@"

for ((i = 0; i < runs; i++)); do
    for lab in $labs; do
        seconds "bin/$lab" --no-counts --report "$kept/$lab.$$.$i" >>"$work/seconds" || cat "$work/err" >&2
    done
done

# judged LAB: a line for each cost, and each speedup over the first variant, of each run. It has the
# lab, the run and the kind; 1 or 0 for whether the run was disturbed, and whether the interval holds
# the median of all the lab's runs; then in percent, the value's distance from that, and the interval's
# width; and 1 if the run's note on loose values names it.
# shellcheck disable=SC2016 # The programs are awk's.
judged() {
    from_reports 'FNR == 1 { run++ }
        name && !first { first = $2 }
        name ~ / (ns|cycles)$/ || name ~ "^" first "/" { print name, value, low, high, disturbed, run }' "$kept/$1".* |
        sort -k1,2 -k3,3g >"$work/figures"
    awk -v lab="$1" '{ key = $1 " " $2 }
        NR == FNR { values[key, ++count[key]] = $3; next }
        (n = count[key]) >= 3 {
            median = (values[key, int((n + 1) / 2)] + values[key, int(n / 2) + 1]) / 2
            print lab, $7, $2, $6, ($4 <= median && median <= $5), 100 * ($3 > median ? $3 - median : median - $3) / median,
                100 * ($5 / $4 - 1), ($5 > 1.08 * $3 || $3 > 1.08 * $4)
        }' "$work/figures" "$work/figures"
}

# rows CONDITION EXPRESSION
rows() {
    awk '{ lab = $1; kind = $3; disturbed = $4; holds = $5; off = $6; width = $7; noted = $8 } '"$1 { print ($2) }" "$work/judged"
}

for lab in $labs; do
    set -- "$kept/$lab".*
    if [ $# -ge 3 ]; then judged "$lab" >>"$work/judged"; else target "lab $lab: runs" 0 3 "$runs"; fi
done
echo "each lab's cycles, in percent: runs that said disturbed; intervals that hold; their median width"
for lab in $labs; do
    of_lab="lab == \"$lab\" && kind == \"cycles\""
    figure "lab $lab" "$(rows "$of_lab" disturbed | percent); $(rows "$of_lab" holds | percent); $(rows "$of_lab && !disturbed" width | quantile 0.5)"
done
echo "all labs"
target "intervals of costs that hold the median, %" "$(rows 'kind != "speedup"' holds | percent)" 95 100
figure "  of cycles; of ns" "$(rows 'kind == "cycles"' holds | percent); $(rows 'kind == "ns"' holds | percent)"
target "the same of speedups, %" "$(rows 'kind == "speedup"' holds | percent)" 95 100
target "median width of cycles in undisturbed runs, %" "$(rows 'kind == "cycles" && !disturbed' width | quantile 0.5)" 0 8
# shellcheck disable=SC2016 # The program is awk's.
awk '$3 == "cycles" { run = $1 " " $2; said[run] = $4; far[run] += $6 > 3 }
    END { for (run in said) print said[run], far[run] }' "$work/judged" >"$work/runs"
figure "runs that said disturbed, %" "$(percent <"$work/runs")"
target "the same of those whose values are all within 3%" "$(grep ' 0$' "$work/runs" | percent)" 0 10
wrong='kind == "cycles" && off > 8'
figure "values that are over 8% off, %" "$(rows 'kind == "cycles"' 'off > 8' | percent)"
if [ -n "$(rows "$wrong" off)" ]; then
    target "of those, flagged or inside their interval, %" "$(rows "$wrong" 'disturbed || noted || holds' | percent)" 90 100
    figure "the same if only \`disturbed\` is a flag, %" "$(rows "$wrong" 'disturbed || holds' | percent)"
fi
[ "$runs" = 0 ] || target "the slowest run without counts, s" "$(quantile 1 <"$work/seconds")" 0 5
