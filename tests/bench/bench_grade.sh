#!/usr/bin/env bash
# tools/lab grade on made-up classes of 300 and 3,000, with a roster, and 20 notes, 20 exercises and
# a plot each, and at last with a whole term's marks. A course of 20 labs is made up too, from lab 03.
# shellcheck source=tests/bench/helpers.bash
. tests/bench/helpers.bash

if [ ! -x /usr/bin/time ]; then
    echo "bench_grade: GNU time is not installed (Debian: sudo apt-get install time)" >&2
    exit 1
fi
fresh_copy
cd "$work/copy"
labs=$(seq -w 1 20)
for lab in $labs; do
    [ "$lab" = 03 ] && continue
    rm -rf "labs/$lab"-*
    rm -rf "expected/$lab"
    cp -R labs/03-chains "labs/$lab-copy"
    cp -R expected/03 "expected/$lab"
done
make -s -j2 cli
tools/lab plot 03 -o "$work/03.svg" >/dev/null 2>&1
make -s -f tests/unit/unit.mk bin/.build/unit/make_class HOSTCFLAGS=

mkdir -p "$work/student/notes"
mv "$work/03.svg" "$work/student/notes/"
for lab in $labs; do
    mkdir -p "$work/student/labs/$lab-copy"
    cp expected/03/solution.c "$work/student/labs/$lab-copy/exercise.c"
done

# measure STUDENTS RUNS [marked]: sets the median time and the peak memory of regrading.
measure() {
    local class=$work/class-$1 folder
    # shellcheck disable=SC2086 # One word for each lab.
    bin/.build/unit/make_class "$class" "$1" $labs
    for folder in "$class"/*/; do
        cp -Rl "$work/student/." "$folder"
        basename "$folder"
    done | sed '1i login' >"$work/roster.csv"
    mv "$work/roster.csv" "$class/"
    tools/lab grade "$class" >/dev/null
    for _ in $(seq "$2"); do
        /usr/bin/time -f '%e %M' -a -o "$class.times" tools/lab grade "$class" --csv \
            --html "$work/report.html" --gradebook "$work/book.csv" --gradescope "$work/results.json" \
            >"$work/out" 2>/dev/null
    done
    echo "$1 students with 20 notes each"
    target "notes with full points from the tool, and no flag" \
        "$(grep -c ',10,20,10,.*,,v2-' "$work/out")" $((20 * $1)) $((20 * $1))
    figure "the report, MiB" $(($(wc -c <"$work/report.html") >> 20))
    time=$(cut -d' ' -f1 "$class.times" | quantile 0.5)
    memory=$(awk '{ printf "%.1f\n", $2 / 1024 }' "$class.times" | quantile 1)
    figure "lab 03's marking page and feedback, with plots, s" \
        "$(seconds tools/lab grade "$class" --labs 03 --marking "$work/one.html" --feedback "$class/feedback")"
    [ -z "${3-}" ] || measure_marked "$class"
    rm -r "$class"
}

# measure_marked CLASS: three markers have each saved a file in each of 20 weeks. Every item has a
# mark, and every note a comment.
measure_marked() {
    mkdir "$1/markers"
    awk -F, -v folder="$1/markers" -v class="$(sed 1q "$1/class-id.txt")" 'NR > 1 {
        marker = "marker" NR % 3; file = folder "/" marker "-" $2 ".csv"; split($14, key, "-")
        if (!begun[file]++) print "class,student,lab,item,mark,comment,marker,time,key,digest" >file
        for (i = split("claim evidence surprise explanation", items, " "); i > 0; i--)
            print class "," $1 "," $2 "," items[i] ",1," (i == 1 ? "Say which figure shows it." : "") "," marker \
                ",2031-01-19T17:00:00.000Z,v2-" key[2] "-" key[3] "," >file
    }' "$1/marks.csv"
    for _ in 1 2 3 4 5; do
        /usr/bin/time -f '%e %M' -a -o "$work/marked.times" tools/lab grade "$1" --csv --gradebook "$work/book.csv" >"$work/out" 2>/dev/null
    done
    target "with a term's marks: finished notes" "$(grep -c ',14,20,0,' "$work/out")" 6000 6000
    target "  time for the gradebook and the CSV, s" "$(cut -d' ' -f1 "$work/marked.times" | quantile 0.5)" 0 2
    target "  peak memory, MiB" "$(awk '{ printf "%.1f\n", $2 / 1024 }' "$work/marked.times" | quantile 1)" 0 100
}

ratio() { awk -v a="$1" -v b="$2" 'BEGIN { printf "%.1f\n", a / b }'; }

measure 300 5 marked
target "time, s" "$time" 0 2
target "peak memory, MiB" "$memory" 0 100
small_time=$time small_memory=$memory
measure 3000 1
figure "time, s" "$time"
figure "peak memory, MiB" "$memory"
target "time, over that for 300" "$(ratio "$time" "$small_time")" 0 12
target "memory, over that for 300" "$(ratio "$memory" "$small_memory")" 0 12
