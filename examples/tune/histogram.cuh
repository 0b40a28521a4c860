// A user's own kernel: it counts the bytes of a buffer. Its `select` is a first guess.
#pragma once

#include <archpolicy/dispatch.cuh>

struct histogram {
  static constexpr const char* name = "histogram";

  struct policy {
    int threads;
    int items;
    static constexpr const char* fields = "threads items";
  };

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {256, 8}; }

  template <class Arch>
  __device__ static void run(Arch, const unsigned char* bytes, long long count, unsigned* bins) {
    constexpr policy p = Arch::policy;
    __shared__ unsigned own[256];
    for (int bin = threadIdx.x; bin < 256; bin += p.threads) own[bin] = 0;
    __syncthreads();
    for (int j = 0; j < p.items; ++j) {
      const long long i = (1LL * blockIdx.x * p.items + j) * p.threads + threadIdx.x;
      if (i < count) atomicAdd(&own[bytes[i]], 1);
    }
    __syncthreads();
    for (int bin = threadIdx.x; bin < 256; bin += p.threads) atomicAdd(&bins[bin], own[bin]);
  }
};
