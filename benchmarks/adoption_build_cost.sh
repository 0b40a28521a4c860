#!/usr/bin/env bash
# What adoption costs a file that makes no routed call, by what it includes: the CPU seconds stock and adopted. Each is
# the least of three turns, in which the two are compiled side by side.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
printf %s "$(dirname "$(realpath "$(command -v nvcc)")")/../include" >flags
cmake "-DFOLDER=$work/shadow" -DFLAGS_FILE=flags "-DHEADERS=$root/include;$root/kernels" -P "$root/cmake/adopt/shadow.cmake"

export LC_ALL=C
TIMEFORMAT='%U %S'
compile() {
  { time nvcc -std=c++17 -O3 -arch=sm_90 "${@:2}" -c file.cu -o "$1.o" 2>&3; } 3>&2 2>>"$1.times"
}
[[ $# -gt 0 ]] || set -- cuda_runtime.h cub/block/block_reduce.cuh thrust/device_vector.h cub/cub.cuh \
  cub/device/device_scan.cuh "thrust/device_vector.h thrust/sort.h"
for headers; do
  # shellcheck disable=SC2086
  printf '#include <%s>\n' $headers >file.cu
  echo '__global__ void fill(int* x) { x[threadIdx.x] = 1; }' >>file.cu
  rm -f ./*.times
  for _ in 1 2 3; do
    # Each needs a shell of its own, since `time` counts every child that ends meanwhile.
    compile stock &
    stock=$!
    compile adopted -Ishadow "-I$root/include" "-I$root/kernels" &
    wait $!
    wait $stock
  done
  awk -v name="$headers" '{ t = $1 + $2; if (!(FILENAME in best) || t < best[FILENAME]) best[FILENAME] = t }
    END { s = best["stock.times"]; a = best["adopted.times"]; printf "%s: %.2f s, adopted %.2f s (%.2f times)\n", name, s, a, a / s }' \
    stock.times adopted.times
done
