#!/usr/bin/env bash
# Prints the CPU seconds and the bytes of code that build_cost.cu takes for sm_90a. A time is the least of three turns.
set -euo pipefail
cccl=${1:?usage: build_cost.sh CCCL_INCLUDE_FOLDER}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

export LC_ALL=C
TIMEFORMAT='%U %S'
for library in STOCK OURS STOCK OURS STOCK OURS; do
  { time nvcc -std=c++17 -O3 -gencode arch=compute_90a,code=sm_90a "-D$library" -I "$cccl" -I "$here/../../include" \
    -I "$here/../../kernels" -c "$here/build_cost.cu" -o "$work/$library.o" 2>&3; } 3>&2 2>>"$work/$library.times"
done
for library in STOCK OURS; do
  seconds=$(awk '{ print $1 + $2 }' "$work/$library.times" | sort -n | head -1)
  echo "$library: $seconds s, $(size "$work/$library.o" | awk 'NR == 2 { print $4 }') bytes"
done
