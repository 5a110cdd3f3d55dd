#!/usr/bin/env bash
# The probe against published values. The L1's size and ways come from the system. Give the others,
# from the maker's manual, as in: PUBLISHED='multiplies_per_cycle=1 l1_latency=5 window=352'
# shellcheck source=tests/bench/helpers.bash
. tests/bench/helpers.bash

runs=${RUNS:-20}
published="l1_bytes=$(getconf LEVEL1_DCACHE_SIZE || :) l1_ways=$(getconf LEVEL1_DCACHE_ASSOC || :) ${PUBLISHED-}"
echo "the probe, over $runs runs"
fresh_copy
cd "$work/copy"
tools/lab --version >/dev/null
for _ in $(seq "$runs"); do
    rm -f bin/.facts-*.csv # Or the best of the earlier readings would be shown.
    seconds tools/lab probe --csv >>"$work/times"
    cat "$work/out" >>"$work/facts"
    grep -c -m1 ',shared$' "$work/out" >>"$work/shared" || :
done
figure "median time, s" "$(quantile 0.5 <"$work/times")"
target "longest time, s" "$(quantile 1 <"$work/times")" 0 10
figure "runs with a fact that was timed on a shared core, %" "$(percent <"$work/shared")"
for fact in width adds_per_cycle multiplies_per_cycle loads_per_cycle; do
    target "$fact: runs within 10% of the best, %" "$(awk -F, -v fact=$fact -v runs="$runs" '
        $1 == fact { rates[n++] = $2; best = $2 > best ? $2 : best }
        END { for (i in rates) near += rates[i] >= 0.9 * best; print 100 * near / runs }' "$work/facts")" 95 100
done
for pair in $published; do
    [[ ${pair#*=} == [1-9]* ]] || continue
    target "$pair: runs within 10%, %" "$(awk -F, -v fact="${pair%=*}" -v true="${pair#*=}" -v runs="$runs" '
        $1 == fact && $5 != "system" && $2 >= 0.9 * true && $2 <= 1.1 * true { near++ }
        END { print 100 * near / runs }' "$work/facts")" 95 100
done
[ -n "${PUBLISHED-}" ] || echo "  set PUBLISHED to check the multipliers, the L1's latency and the window too"
cut -d, -f1 "$work/facts" | grep -vx fact | sort -u | while read -r fact; do
    figure "$fact, least and most" "$(awk -F, -v fact="$fact" '$1 == fact { print $2 }' "$work/facts" |
        sort -g | sed -n '1p;$p' | xargs)"
done
