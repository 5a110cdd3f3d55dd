# shellcheck shell=bash
# What the tests of the harness share.

# own_lab NAME KERNEL [EXERCISE]: for setup_file. Makes $COPY, a copy of the checkout whose one lab is
# made of files in fixtures/harness, and builds it. So a lesson can change without breaking a test.
own_lab() {
    export COPY="$BATS_FILE_TMPDIR/my course"
    local folder=$COPY/labs/$1
    mkdir -p "$folder"
    tar -cf - --exclude 'bin/.build/unit' --exclude 'bin/.build/[0-9]*' Makefile build.sh tools bin/.build |
        tar -xf - -C "$COPY"
    cp "tests/fixtures/harness/$2" "$folder/kernel.c"
    [ -z "${3-}" ] || cp "tests/fixtures/harness/$3" "$folder/exercise.c"
    cat >"$folder/build.sh" <<'END'
exec bash "$(dirname "$0")/../../build.sh" --lab "$0" -O2 -fno-tree-vectorize -fno-unroll-loops
END
    cd "$COPY" || exit
    make -s "lab${1%%-*}"
}

# child_of PID PATTERN: waits for a child whose command line matches, and prints its PID. It fails
# when the parent ends first, or after a minute.
child_of() {
    local child
    for _ in $(seq 1200); do
        grep -qs '^State:.[RSD]' "/proc/$1/status" || break
        child=$(xargs <"/proc/$1/task/$1/children") && [ -n "$child" ] &&
            grep -qsa "$2" "/proc/$child/cmdline" && echo "$child" && return
        sleep 0.05
    done
    echo "process $1 started no child that matches $2" >&2
    return 1
}

# reported KIND: the fields of each such line in the report that was written to $report.
reported() {
    # shellcheck disable=SC2154 # The test's setup sets it.
    awk -F '\t' -v kind="$1" '$1 == kind { $1 = ""; print substr($0, 2) }' "$report"
}
