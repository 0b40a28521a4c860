#!/usr/bin/env bash
# Prints the CPU seconds and the bytes of code that one sort of pairs takes for one target, beside CUB's.
set -euo pipefail
cccl=${1:?usage: build_cost.sh CCCL_INCLUDE_FOLDER}
here=$(dirname "$0")
object=$(mktemp)
trap 'rm -f "$object"' EXIT

TIMEFORMAT='%U s user, %S s system'
for call in "ARRAY int" "ARRAY long" "SEGMENTED int"; do
  for library in OURS CUB; do
    echo "$call keys, $library"
    time nvcc -std=c++17 -O3 -gencode arch=compute_90,code=sm_90 "-D$library" "-D${call% *}" "-DKEY=${call#* }" \
      -I "$cccl" -I "$here/../../include" -I "$here/../../kernels" -c "$here/build_cost.cu" -o "$object"
    size "$object" | awk 'NR == 2 { print $4, "bytes" }'
  done
done
