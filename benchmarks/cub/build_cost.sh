#!/usr/bin/env bash
# Prints the CPU seconds and the bytes of code that each call of build_cost.cu takes for sm_90a or the TARGETS, through
# stock CUB and through the drop-in. A time is the least of three turns.
set -euo pipefail
cccl=${1:?usage: [TURNS=3] [TARGETS="90a 100"] build_cost.sh CCCL_INCLUDE_FOLDER [CALL...]}
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

declare -A headers=(
  [sum]=reduce [scan]=scan [scan_of_8_types]=scan [select]=select [encode]=run_length_encode [reduce_by_key]=reduce [scan_by_key]=scan
  [segmented_sum]=segmented_reduce [segmented_scan]=segmented_scan [sort_32]=radix_sort [sort_64]=radix_sort
  [segmented_sort]=segmented_sort)
declare -A folder=([STOCK]=cub/device [OURS]=archpolicy/cub)
calls=("${@:2}")
[[ ${#calls[@]} -gt 0 ]] || calls=("${!headers[@]}")

images=()
for code in ${TARGETS:-90a}; do images+=("-gencode=arch=compute_$code,code=sm_$code"); done

export LC_ALL=C
TIMEFORMAT='%U %S'
for call in "${calls[@]}"; do
  for _ in $(seq "${TURNS:-3}"); do
    for library in STOCK OURS; do
      flags=("-D$library" "-DCALL_$call" -I "$cccl" -I "$here/../../include" -I "$here/../../kernels")
      for class in ${headers[$call]:?is none of ${!headers[*]}}; do flags+=(-include "${folder[$library]}/device_$class.cuh"); done
      { time nvcc -std=c++17 -O3 "${images[@]}" "${flags[@]}" -c "$here/build_cost.cu" \
        -o "$work/$library.o" 2>&3; } 3>&2 2>>"$work/$call.$library"
    done
  done
  for library in STOCK OURS; do
    seconds=$(awk '{ print $1 + $2 }' "$work/$call.$library" | sort -n | head -1)
    echo "$call, $library: $seconds s, $(size "$work/$library.o" | awk 'NR == 2 { print $4 }') bytes"
  done
done
