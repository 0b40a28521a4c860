#!/bin/sh
# fuzz.sh FOLDER [SECONDS]: builds the fuzz target in FOLDER with Clang, seeds it with a file of each format, and runs it.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1/corpus"
cd "$1"
cmake -S "$root" -B . -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_CXX_FLAGS=-O1 -DARCHPOLICY_BUILD_TOOLS=ON \
  -DARCHPOLICY_BUILD_FUZZER=ON -DARCHPOLICY_BUILD_TESTS=OFF -DARCHPOLICY_BUILD_EXAMPLES=OFF
cmake --build . --target fuzz_inspect

kernel=$root/tests/architectures/project/kernel.cu
nvcc -fatbin -arch=sm_80 --no-compress "$kernel" -o corpus/plain
nvcc -fatbin -arch=sm_90a -Xfatbin=-compress-all --compress-mode=speed "$kernel" -o corpus/lz4
nvcc -fatbin -arch=sm_100f --compress-mode=size "$kernel" -o corpus/zstd
nvcc -cubin -arch=sm_90a "$kernel" -o corpus/cubin
nvcc -dc -dlto -arch=sm_80 "$kernel" -o corpus/lto.o
nvcc -dc -arch=sm_80 "$kernel" -o corpus/relocatable.o
nvcc -dlink -arch=sm_80 corpus/relocatable.o -o corpus/linked.o
ar rcs corpus/library.a corpus/relocatable.o corpus/linked.o
python3 -B "$root/tests/inspect/fuzz_seeds.py" corpus

# An image of up to 1 GiB is within the limits.
exec tools/fuzz_inspect corpus -max_len=16384 -max_total_time="${2:-600}" -timeout=10 -malloc_limit_mb=1100 -rss_limit_mb=4096
