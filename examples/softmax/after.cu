// The softmax on archpolicy. The block size is decided once, and the host asks which image runs.
#include <archpolicy/dispatch.cuh>
#include <archpolicy/primitives.cuh>

#include <climits>
#include <cstdint>

#include "key.cuh"
#include "softmax.hpp"

struct softmax_rows {
  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return {t.has(archpolicy::feature::redux_int) ? 512 : 256};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const float* in, float* out, int length) {
    constexpr int threads = Arch::policy.threads;
    __shared__ archpolicy::block_storage<int, threads> keys;
    __shared__ archpolicy::block_storage<float, threads> sums;
    in += std::int64_t{blockIdx.x} * length;
    out += std::int64_t{blockIdx.x} * length;

    int key = INT_MIN;
    for (int i = threadIdx.x; i < length; i += threads) key = max(key, key_of(in[i]));
    const float top = value_of(archpolicy::block_all_reduce(arch, keys, key, archpolicy::maximum{}));

    float sum = 0;
    for (int i = threadIdx.x; i < length; i += threads) sum += expf(in[i] - top);
    const float total = archpolicy::block_all_reduce(arch, sums, sum, archpolicy::plus{});

    for (int i = threadIdx.x; i < length; i += threads) out[i] = expf(in[i] - top) / total;
  }
};

cudaError_t softmax(const float* in, float* out, int rows, int length, cudaStream_t stream) {
  return archpolicy::prepare<softmax_rows>().launch(rows, stream, in, out, length);
}
