// Inputs of reduce and scan whose results can be checked on the device, and those checks.
#pragma once

#include "inputs.cuh"
#include "verify.cuh"

namespace bench {

struct problem {
  int rows;
  int length;
  int offset;

  int items() const { return rows * length; }
};

// A random level for each index. Their differences are the scan's input: every run of those has an exact sum in `T`.
// Halves have few levels, since CUB adds their odd and even items apart.
template <class T>
__device__ double level(std::int64_t i) {
  constexpr int bits = sizeof(T) == 1 ? 7 : sizeof(T) == 2 ? 5 : sizeof(T) == 4 ? 23 : 52;
  return static_cast<double>(random_bits(i) >> (64 - bits));
}

template <class T>
struct level_step {
  __device__ T operator()(std::int64_t i) const { return static_cast<T>(level<T>(i) - level<T>(i - 1)); }
};

// The differences of levels from 0 to 7. Any subset of them has a small sum, which every order of addition gives
// exactly.
__device__ inline int small_level(std::int64_t i) { return static_cast<int>(random_bits(i) >> 61); }

template <class T>
struct small_step {
  __device__ T operator()(std::int64_t i) const { return static_cast<T>(small_level(i) - small_level(i - 1)); }
};

template <class T>
struct wrong_sum_of_small_steps {
  const T* out;
  std::int64_t length;

  __device__ bool operator()(std::int64_t row) const {
    return static_cast<double>(out[row]) != small_level((row + 1) * length - 1) - small_level(row * length - 1);
  }
};

// Doubles hold these sums exactly for integers of up to 32 bits, and well enough for floats.
template <class T>
static __global__ void add_rows(const T* in, problem p, double* sums) {
  constexpr int run = 1024;
  const int runs = (p.length + run - 1) / run;
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  if (own >= p.rows * runs) return;
  double sum = 0;
  for (int i = own % runs; i < p.length; i += runs) sum += static_cast<double>(in[own / runs * p.length + i]);
  atomicAdd(sums + own / runs, sum);
}

template <class T>
static void reference_sums(const T* in, const problem& p, double* sums) {
  check(cudaMemset(sums, 0, p.rows * sizeof(double)));
  add_rows<<<(p.items() / 1024 + p.rows) / 256 + 1, 256>>>(in, p, sums);
}

template <class T>
struct wrong_sum {
  const T* out;
  const double* sums;
  double tolerance;

  __device__ bool operator()(int row) const {
    if constexpr (std::is_integral_v<T>) {
      return out[row] != static_cast<T>(static_cast<long long>(sums[row]));
    } else {
      return !(fabs(static_cast<double>(out[row]) - sums[row]) <= tolerance);
    }
  }
};

template <class T>
struct wrong_argmax {
  const T* in;
  const T* values;
  const std::int64_t* indices;
  int length;

  __device__ bool operator()(int i) const {
    const int column = i % length;
    const T value = values[i / length];
    const std::int64_t index = indices[i / length];
    if (index < 0 || index >= length) return true;
    return column < index ? !(in[i] < value) : column == index ? !(in[i] == value) : value < in[i];
  }
};

template <class T>
struct wrong_scan {
  const T* out;
  problem p;

  __device__ bool operator()(int i) const {
    return static_cast<double>(out[i]) != level<T>(p.offset + i) - level<T>(p.offset + i / p.length * p.length - 1);
  }
};

}  // namespace bench
