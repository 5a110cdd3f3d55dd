#!/usr/bin/env bash
# `make lint`: format, shellcheck, strict compiles under gcc and clang, and clang-tidy.
#
#   tests/lint.sh [--fix] [--deep] [FILE...]
#
# --fix first rewrites the C files in the project's format. --deep lets the static analyzer follow
# each function as far as it does by default, which takes three times as long in all.
set -eu -o pipefail
cd "$(dirname "$0")/.."

for tool in gcc clang clang-format clang-tidy shellcheck; do
    if ! command -v $tool >/dev/null; then
        echo "lint: $tool is not installed; \`make setup\` installs it" >&2
        exit 1
    fi
done

fix='' states=20000
while [[ ${1-} == -* ]]; do
    case $1 in
    --fix) fix=yes ;;
    --deep) states=225000 ;;
    *) echo "lint: unknown flag '$1'; the flags are --fix and --deep" >&2 && exit 2 ;;
    esac
    shift
done
[ $# -gt 0 ] || set -- labs expected tools tests build.sh .ci
places=("$@")
jobs=$(getconf _NPROCESSORS_ONLN)

# each 'PATTERN...' XARGS-ARGUMENT...: runs a command on the files with such names, if there are any.
each() {
    local patterns pattern names=(-name '') files
    read -ra patterns <<<"$1"
    for pattern in "${patterns[@]}"; do names+=(-o -name "$pattern"); done
    files=$(find "${places[@]}" -type f \( "${names[@]}" \) -print) || return
    [ -z "$files" ] || tr '\n' '\0' <<<"$files" | xargs -0 -P "$jobs" "${@:2}"
}

flags=(-std=c11 -D_GNU_SOURCE -Itools -Itools/harness '-DLAB_NUMBER="00"')
strict=(-Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Werror)

[ -z "$fix" ] || each '*.[ch] *.cc' clang-format -i
echo "lint: clang-format"
each '*.[ch] *.cc' clang-format --dry-run -Werror
echo "lint: shellcheck"
each '*.sh *.bash *.bats *.sbatch lab run' -n 16 shellcheck -x
echo "lint: gcc and clang ${strict[*]}"
# Optimising brings out gcc's warnings about flow. clang gives its own without that.
each '*.c' -n 1 gcc "${flags[@]}" "${strict[@]}" -O1 -S -o /dev/null
each '*.c' -n 32 clang "${flags[@]}" "${strict[@]}" -O1 -fsyntax-only
echo "lint: clang-tidy"
each '*.c' -I {} clang-tidy --quiet {} -- "${flags[@]}" -Xclang -analyzer-config -Xclang max-nodes=$states 2>&1 |
    sed '/warnings\{0,1\} generated\.$/d'
echo "lint: clean"
