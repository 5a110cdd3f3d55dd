#!/usr/bin/env bash
# With AVX2 where this CPU has it, as slower arithmetic would hide the wait for memory.
# The binary then also holds a plain build, for a cluster's older nodes.
wide=$(bash "$(dirname "$0")/../../tools/build/vectors.sh" --avx2)
exec bash "$(dirname "$0")/../../build.sh" --lab "$0" -O3 -ffast-math -fno-unroll-loops ${wide:+"$wide"}
