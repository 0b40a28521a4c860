#include <archpolicy/common/host/scratch.cuh>
#include <archpolicy/dispatch.cuh>

#include "part.hpp"

using archpolicy::current_policy;
using archpolicy::prepare;
using archpolicy::status;

// The two files' launch bounds agree, so those cannot tell the copies apart.
struct by_target {
  struct policy {
    int threads;
    int items;
  };
  __host__ __device__ static constexpr policy select(archpolicy::target t) { return {32, t.sm.number}; }
};

template <class Family>
__global__ void __launch_bounds__(current_policy<Family>.threads) in_both(int* out) {
  constexpr int items = current_policy<Family>.items;
  *out = items;
}

static __global__ void __launch_bounds__(current_policy<by_target>.threads) in_one() {}

static __global__ void __launch_bounds__(current_policy<by_target>.threads) where(unsigned* out, int bytes) {
  __shared__ volatile char odd[5];
  odd[bytes % 5] = 0;
  volatile char* const first = archpolicy::dynamic_shared<char>();
  first[bytes - 1] = odd[bytes % 5];
  const volatile auto address = __cvta_generic_to_shared(const_cast<char*>(first));
  *out = static_cast<unsigned>(address) + first[bytes - 1];
}

static status launch() { return prepare<by_target, in_one>().launch(1, nullptr); }

static status take_scratch() { return archpolicy::detail::scratch(nullptr).acquire(1000); }

static cudaStream_t null_stream() {
  cudaLaunchConfig_t config{};
  cudaLaunchAttribute attributes[4];
  return prepare<by_target, in_one>().configure(1, nullptr, config, attributes).ok() ? config.stream : nullptr;
}

static status prepare_static() { return prepare<by_target, in_one>().status(); }
static status prepare_shared() { return prepare<by_target, in_both<by_target>>().status(); }

static status find_shared(unsigned* out, int bytes, bool by_plan) {
  if (by_plan)
    return prepare<by_target, where>().launch(archpolicy::grid(1).with_shared_bytes(bytes), nullptr, out, bytes);
  where<<<1, 1, bytes>>>(out, bytes);
  return status::from_cuda(cudaGetLastError(), "<<<>>>");
}

const part TEST_PART = {launch, take_scratch, null_stream, prepare_static, prepare_shared, find_shared};
