#!/usr/bin/env bash
# links.sh OUT NVCC [FLAG...]: `tuned::` in three files of sm_80, sm_90 and sm_90a code, linked in every way and both
# orders. Builds the programs OUT/link_*, then runs them, which takes a Hopper card.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"
cd "$1"
nvcc=("${@:2}" -Wno-deprecated-gpu-targets)

ways=(plain rdc)
if [[ -e $(dirname "$(realpath "$(command -v "$2")")")/../nvvm/lib64/libnvvm.so ]]; then
  ways+=(dlto)
else
  echo "skipped: -dlto, since this toolkit lacks nvvm/lib64/libnvvm.so"
fi

for code in 80 90 90a; do
  for way in "${ways[@]}"; do
    real=sm_${code/80/90}
    [[ $way == dlto ]] && real=lto_$code
    rdc=true
    [[ $way == plain ]] && rdc=false
    echo "-DPART=part_$code -gencode=arch=compute_$code,code=$real -rdc=$rdc -o ${way}_$code.o"
  done
done | xargs -L 1 -P "${JOBS:-$(nproc)}" "${nvcc[@]}" -c "$here/link_part.cu" -Xcompiler=-O0,-fPIC
for code in 80 90 90a; do "${nvcc[@]}" -shared "plain_$code.o" -o "libpart_$code.so"; done
"${nvcc[@]}" -c "$here/link_main.cpp" -o main.o

for order in "80 90 90a" "90a 90 80"; do
  for way in "${ways[@]}" shared; do
    inputs=()
    for code in $order; do
      if [[ $way == shared ]]; then inputs+=("-lpart_$code"); else inputs+=("${way}_$code.o"); fi
    done
    [[ $way == dlto ]] && inputs+=(-dlto)
    "${nvcc[@]}" main.o -gencode=arch=compute_90a,code=sm_90a -L. "${inputs[@]}" -o "link_${way}_${order%% *}"
  done
done

for program in link_*; do
  echo "$program"
  LD_LIBRARY_PATH=.${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} "./$program"
done
