#!/usr/bin/env bash
# What including dispatch.cuh adds to the compile time of an empty .cu file: CPU seconds, the least of 7 turns each.
set -euo pipefail
include=$(cd "$(dirname "$0")/../include" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
: >empty.cu
echo '#include <archpolicy/dispatch.cuh>' >dispatch.cu

export LC_ALL=C
TIMEFORMAT='%U %S'
for _ in 1 2 3 4 5 6 7; do
  for name in empty dispatch; do
    { time nvcc -std=c++17 -O3 -gencode arch=compute_90,code=sm_90 -I"$include" -c $name.cu 2>&3; } 3>&2 2>>$name.times
  done
done
awk '{ t = $1 + $2; if (!(FILENAME in best) || t < best[FILENAME]) best[FILENAME] = t }
     END { e = best["empty.times"]; d = best["dispatch.times"]
           printf "empty %.2f s, with dispatch.cuh %.2f s: it adds %.2f times the empty file\n", e, d, d / e - 1 }' *.times
