#!/usr/bin/env bash
# Builds labs from any working directory.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)

# A lab's own build.sh comes back here with its path and its flags.
if [ "${1-}" = --lab ] && [ $# -ge 2 ]; then
    folder=$(CDPATH='' cd -- "$(dirname -- "$2")" && pwd)
    shift 2
    cd "$root"
    exec make --no-print-directory -f "tools/build/${LAB_MAKEFILE:-lab}.mk" "LAB=labs/${folder##*/}" "LAB_CFLAGS=$*"
fi

cd "$root"
labs=$(for folder in labs/[0-9][0-9]-*/; do printf ' %s' "${folder:5:2}"; done)
targets=
for lab in "$@"; do
    case $lab in
    -h | --help)
        echo "usage: ./build.sh [NN...]   builds bin/NN and bin/NN.s; every lab by default"
        echo "example: CC=clang ./build.sh${labs:0:3}"
        exit 0
        ;;
    --version) exec sed -n 's/^#define COURSE_VERSION "\(.*\)"$/\1/p' tools/common/version.h ;;
    [0-9]) number=0$lab ;;
    [0-9][0-9]) number=$lab ;;
    *) number=none ;;
    esac
    if [[ "$labs " != *" $number "* ]]; then
        echo "build.sh: no lab '${lab//[[:cntrl:]]/ }'; the labs are$labs" >&2
        exit 2
    fi
    targets="$targets lab$number"
done
# shellcheck disable=SC2086 # One word for each target.
exec make --no-print-directory $targets
