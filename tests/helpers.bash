# shellcheck shell=bash
# What the bats files share.
# shellcheck disable=SC2154 # bats's `run` sets $status, $output and $stderr.

bats_require_minimum_version 1.5.0
ROOT=$(cd "$BATS_TEST_DIRNAME/../.." && pwd)
cd "$ROOT" || exit
# No test asserts a speed, so none waits for a quiet core.
export LAB_PATIENCE=0

need() {
    command -v "$1" >/dev/null || skip "$1 is not installed; make setup installs it"
}

need_x86() {
    [ "$(uname -m)" = x86_64 ] || skip "the figures are for x86-64"
}

# Moves into a private copy of the checkout, at a path with a space. What is built stays built.
enter_copy() {
    mkdir "$BATS_TEST_TMPDIR/my course"
    tar -cf - --exclude ./.git --exclude ./tests --exclude ./dist --exclude ./bin/.build . |
        tar -xf - -C "$BATS_TEST_TMPDIR/my course"
    # The build replaces its files and never rewrites them, so links will do. Another test's build
    # may take a temporary file away meanwhile.
    local built=("$ROOT"/bin/.build/{host-*,target-*,lab-*,[0-9]*}) to="$BATS_TEST_TMPDIR/my course/bin/.build"
    mkdir -p "$to"
    cp -al "${built[@]}" "$to" 2>/dev/null || cp -an "${built[@]}" "$to" 2>/dev/null || :
    cd "$BATS_TEST_TMPDIR/my course" || exit
}

# Prints a PATH that has every program of this one but those that match the given patterns.
path_without() {
    local folder pattern bin=$BATS_TEST_TMPDIR/path
    mkdir "$bin"
    for folder in ${PATH//:/ }; do
        ln -s "$folder"/* "$bin" 2>/dev/null || true
    done
    for pattern in "$@"; do
        find "$bin" -name "$pattern" -delete
    done
    echo "$bin"
}

# stub NAME SCRIPT: a program that stands in for one on PATH.
stub() {
    mkdir -p "$BATS_TEST_TMPDIR/stubs"
    printf '#!/bin/sh\n%s\n' "$2" >"$BATS_TEST_TMPDIR/stubs/$1"
    chmod +x "$BATS_TEST_TMPDIR/stubs/$1"
    PATH=$BATS_TEST_TMPDIR/stubs:$PATH
}

# system_file PATH TEXT: describes another machine to the programs under test.
system_file() {
    export LAB_SYSROOT=$BATS_TEST_TMPDIR/root
    mkdir -p "$(dirname "$LAB_SYSROOT$1")"
    printf '%b\n' "$2" >"$LAB_SYSROOT$1"
}

# has TEXT PART...: wrapped lines count as one.
has() {
    local text part
    text=$(tr -s ' \n' ' ' <<<"$1")
    shift
    for part in "$@"; do
        [[ $text == *"$part"* ]] || { printf 'no "%s" in:\n%s\n' "$part" "$text" && return 1; }
    done
}

lacks() {
    [[ $1 != *"$2"* ]] || { printf 'unwanted "%s" in:\n%s\n' "$2" "$1" && return 1; }
}

is() {
    [ "$1" = "$2" ] || { printf 'got:    %s\nwanted: %s\n' "$1" "$2" && return 1; }
}

fits_80_columns() {
    is "$(awk 'length > 80' <<<"$1")" ""
}

# refuses STATUS PART COMMAND...: one line on stderr that has PART, and nothing on stdout.
refuses() {
    local wanted=$1 part=$2
    shift 2
    run --separate-stderr "$@"
    has "$stderr" "$part"
    is "$status:$output:$(grep -c '' <<<"$stderr")" "$wanted::1"
}

# cell VARIANT METRIC [COLUMN]: from the CSV in $output. The default column is the value.
cell() {
    awk -F, -v v="$1" -v m="$2" -v c="${3:-6}" '$2 == v && $5 == m { print $c }' <<<"$output"
}

# unit NAME [ARGUMENT...]: builds tests/*/NAME.c under ASan and UBSan, and runs it.
unit() {
    make -s -j2 -f tests/unit/unit.mk "bin/.build/unit/$1"
    "bin/.build/unit/$1" "${@:2}"
}

# ends_soon PID: a process that a test started, and that should be ending.
ends_soon() {
    for _ in $(seq 100); do
        grep -qs '^State:.[RSD]' "/proc/$1/status" || return 0
        sleep 0.05
    done
    kill -KILL "$1"
    false
}

# broken_links PAGE...: each link to a file that is not there, or to a heading that it lacks.
# shellcheck disable=SC2016 # The backticks are Markdown's.
broken_links() {
    awk 'function read_page(path, line) {
            if (path in exists) return
            exists[path] = !system("test -e \"" path "\"")
            while (exists[path] && path ~ /\.md$/ && (getline line <path) > 0)
                if (sub(/^#+ /, "", line)) {
                    line = tolower(line); gsub(/ /, "-", line); gsub(/[^a-z0-9_-]/, "", line)
                    heading[path, line]
                }
            close(path)
        }
        FNR == 1 { fenced = 0; folder = FILENAME; sub(/[^\/]*$/, "", folder) }
        /^```/ { fenced = !fenced }
        !fenced {
            gsub(/`[^`]*`/, "")
            for (; match($0, /\]\([^():]+\)/); $0 = substr($0, RSTART + RLENGTH)) {
                file = link = substr($0, RSTART + 2, RLENGTH - 3)
                part = sub(/#.*/, "", file) ? substr(link, length(file) + 2) : ""
                file = file == "" ? FILENAME : folder file
                while (sub(/[^\/.][^\/]*\/\.\.\//, "", file)) continue
                # Under another name, as awk may be reading the same page.
                read_page(file = (file ~ /^\// ? "/." : "./") file)
                if (!exists[file] || (part != "" && !((file, part) in heading))) print FILENAME ": " link
            }
        }' "$@"
}
