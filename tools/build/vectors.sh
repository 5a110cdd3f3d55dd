#!/usr/bin/env bash
# Prints the flags for the widest x86 vectors of this CPU; nothing on another kind, or without AVX2.
# With --avx2 it goes no wider than that. CFLAGS can take some away, as -mno-avx512f does.
# shellcheck disable=SC2086 # One word for each flag.
macros=$(${CROSS_CC:-${CC:-cc}} -march=native ${CFLAGS-} -dM -E - </dev/null 2>/dev/null)
[[ $macros == *__AVX2__* && $macros == *__FMA__* ]] || exit 0
[[ $macros != *__AVX512F__* || ${1-} == --avx2 ]] || widest=' -mavx512f'
echo "-mavx2 -mfma${widest-}"
