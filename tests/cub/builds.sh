#!/usr/bin/env bash
# builds.sh ROOT NVCC [FLAG...]: a file holds the kernels of the routes that its targets take, and no others.
set -euo pipefail
root=$1
ptx=$(mktemp)
trap 'rm "$ptx"' EXIT
nvcc=("${@:2}" -std=c++17 -Werror=all-warnings -ptx -o "$ptx" "-I$root/include" "$root/tests/cub/builds.cu")

# expect WHAT ROUTES FLAG...
expect() {
  local entries found=""
  "${nvcc[@]}" "${@:3}"
  entries=$(grep '\.entry ' "$ptx")
  grep -q scan_grid <<<"$entries" && found+="ours "
  grep -Eq 'Device(Scan|Reduce)Kernel' <<<"$entries" && found+="CUB's "
  grep -Eq 'DeviceScanKernel.*(local_hub|local_selector)' <<<"$entries" && found+="(private) "
  [[ $found == "$2 " ]] || { echo "$1: expected the kernels $2, but found $found" && exit 1; }
}
expect "Hopper, with the fallback for stock's scratch" "ours CUB's (private)" -arch=compute_90a "-I$root/kernels"
expect "Hopper, with every call on our kernels" "ours" -arch=compute_90a "-I$root/kernels" -DOWN_KERNELS
expect "Blackwell" "ours CUB's (private)" -arch=compute_120 "-I$root/kernels"
expect "without the kernels' folder" "CUB's (private)" -arch=compute_90a
expect "a build in which ours would not link" "CUB's (private)" -arch=compute_90a "-I$root/kernels" -G -rdc=true -DWITH_SORTS
expect "a newer CCCL" "ours CUB's" -arch=compute_120 "-I$root/kernels" -DARCHPOLICY_DETAIL_KNOWS_CCCL=0 -DWITH_SORTS

"${nvcc[@]}" -arch=compute_80 "-I$root/kernels" -DSCANS_OF_INTEGERS
# A mangled name has its length before it.
for kernel in 9scan_grid 16DeviceScanKernel; do
  count=$(grep -c "\.entry .*$kernel" "$ptx")
  [[ $count == 2 ]] || { echo "integers of two widths: expected 2 of $kernel, but found $count" && exit 1; }
done
