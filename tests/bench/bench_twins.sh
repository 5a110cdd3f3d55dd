#!/usr/bin/env bash
# bench_twins.sh [-r RUNS] [-k FOLDER]: a lab whose truth is known. Two variants differ when the
# interval of their speedup leaves out 1.
# shellcheck source=tests/bench/helpers.bash
. tests/bench/helpers.bash
read_arguments 200 "$@"

fresh_copy
mkdir "$work/copy/labs/99-twins"
cp tests/bench/peer/twins.c "$work/copy/labs/99-twins/kernel.c"
cp labs/03-*/build.sh "$work/copy/labs/99-twins"
make -s -C "$work/copy" lab99 2>/dev/null
for ((i = 0; i < runs; i++)); do
    "$work/copy/bin/99" --report "$kept/twins.$$.$i" >/dev/null 2>&1
done

set -- "$kept"/twins.*
echo "$# runs of a chain, its twin, and one that is 2% longer"
figure "runs that said they were disturbed, %" "$(each_run "first ns" disturbed "$@" | percent)"
target "twins called different, %" "$(each_run "twin/first speedup" "(low > 1 || high < 1)" "$@" | percent)" 0 5
target "the 2% difference found in undisturbed runs, %" \
    "$(from_reports 'name == "longer/first speedup" && !disturbed { print (low > 1) }' "$@" | percent)" 90 100
figure "the same in all runs, %" "$(each_run "longer/first speedup" "(low > 1)" "$@" | percent)"
figure "the median difference, %" "$(each_run "longer/first speedup" "100 * (value - 1)" "$@" | quantile 0.5)"
