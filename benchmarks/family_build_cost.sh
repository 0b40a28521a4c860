#!/usr/bin/env bash
# The CPU seconds that 128 trivial kernels take to compile: bare, as families with `run`, and as kernels of one's own
# under a policy. Each is the least of three turns.
set -euo pipefail
include=$(cd "$(dirname "$0")/../include" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

echo '#include <archpolicy/dispatch.cuh>' | tee family.cu >own.cu
for i in $(seq 128); do
  body="{ const int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] += $i; }"
  family="struct f$i { struct policy { int threads; int items; };
    __host__ __device__ static constexpr policy select(archpolicy::target t) {
      return {t.has(archpolicy::feature::cp_async) ? 256 : 128, 4}; }"
  call="cudaError_t call$i(float* x, int n, cudaStream_t stream)"
  echo "__global__ void __launch_bounds__(256) k$i(float* x, int n) $body
    $call { k$i<<<n, 256, 0, stream>>>(x, n); return cudaGetLastError(); }" >>bare.cu
  echo "$family template <class Arch> __device__ static void run(Arch, float* x, int n) $body };
    $call { return archpolicy::prepare<f$i>().launch(n, stream, x, n); }" >>family.cu
  echo "$family };
    static __global__ void __launch_bounds__(archpolicy::current_policy<f$i>.threads) k$i(float* x, int n) $body
    $call { return archpolicy::prepare<f$i, k$i>().launch(n, stream, x, n); }" >>own.cu
done

export LC_ALL=C
TIMEFORMAT='%U %S'
for _ in 1 2 3; do
  for name in bare family own; do
    { time nvcc -std=c++17 -O3 -gencode arch=compute_90,code=sm_90 -I"$include" -c $name.cu 2>&3; } 3>&2 2>>$name.times
  done
done
awk '{ t = $1 + $2; if (!(FILENAME in best) || t < best[FILENAME]) best[FILENAME] = t }
     END { b = best["bare.times"]; f = best["family.times"]; o = best["own.times"]
           printf "bare %.1f s, families %.1f s (%.2f times), own kernels %.1f s (%.2f times)\n", b, f, f / b, o, o / b }' *.times
