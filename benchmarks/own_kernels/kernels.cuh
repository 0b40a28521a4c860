// SiLU with a gate, and RMS norm, as an inference library writes them. Each is here three times: as a bare kernel, as a
// kernel of one's own under a policy, and as a family. A block takes a row.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/dispatch.cuh>

constexpr int bare_threads = 256;

struct silu {
  template <int Threads, class T>
  __device__ __forceinline__ static void row(T* y, const T* x, const T* gate, int length) {
    const long long first = static_cast<long long>(blockIdx.x) * length;
#pragma unroll 4
    for (int i = threadIdx.x; i < length; i += Threads) {
      const float item = x[first + i];
      y[first + i] = item / (1 + __expf(-item)) * static_cast<float>(gate[i]);
    }
  }
};

struct rms_norm {
  template <int Threads, class T>
  __device__ __forceinline__ static void row(T* y, const T* x, const T* weight, int length) {
    __shared__ float of_warp[Threads / 32];
    const long long first = static_cast<long long>(blockIdx.x) * length;
    float squares = 0;
#pragma unroll 4
    for (int i = threadIdx.x; i < length; i += Threads) {
      const float item = x[first + i];
      squares += item * item;
    }
    for (int step = 16; step > 0; step /= 2) squares += __shfl_xor_sync(~0U, squares, step);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = squares;
    __syncthreads();
    squares = 0;
    for (const float part : of_warp) squares += part;
    const float scale = rsqrtf(squares / static_cast<float>(length) + 1e-6f);
#pragma unroll 4
    for (int i = threadIdx.x; i < length; i += Threads) {
      y[first + i] = static_cast<float>(x[first + i]) * scale * static_cast<float>(weight[i]);
    }
  }
};

template <class Op, class T>
static __global__ void __launch_bounds__(bare_threads)
    bare(T* __restrict__ y, const T* __restrict__ x, const T* __restrict__ weight, int length) {
  Op::template row<bare_threads>(y, x, weight, length);
}

struct by_rows {
  struct policy {
    int threads;
  };
  __host__ __device__ static constexpr policy select(archpolicy::target) { return {bare_threads}; }
};

template <class Op, class T>
static __global__ void __launch_bounds__(archpolicy::current_policy<by_rows>.threads)
    own(T* __restrict__ y, const T* __restrict__ x, const T* __restrict__ weight, int length) {
  constexpr by_rows::policy p = archpolicy::current_policy<by_rows>;
  Op::template row<p.threads>(y, x, weight, length);
}

template <class Op, class T>
struct family : by_rows {
  static constexpr bool restrict_pointers = true;

  template <class Arch>
  __device__ static void run(Arch, T* y, const T* x, const T* weight, int length) {
    Op::template row<Arch::policy.threads>(y, x, weight, length);
  }
};
