// Top-k, where CCCL has it.
#include "calls.cuh"

#if CCCL_VERSION >= 3002000
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

namespace sweep {

// No two are equal, so that both sides must choose the same items. Half are negative.
template <class T>
struct distinct_number {
  explicit distinct_number(const problem&) {}
  __device__ T operator()(std::uint64_t i) const {
    constexpr unsigned mask = (1 << 26) - 1;
    unsigned word = static_cast<unsigned>(i) * 0x9e3779b1 & mask;
    word = (word ^ word >> 13) * 0x85ebca6b & mask;
    return __uint_as_float(word << 31 | (0x3f000000 + (word >> 1)));
  }
};

// Half of the cases have a k of up to 1,000, and the others one of up to 128,000.
static int k_of(const problem& p) { return std::min(p.items, p.share > 128 ? p.run : p.run * p.share); }

static auto any_order(const problem& p) {
  namespace exec = cuda::execution;
  return cuda::std::execution::env{cuda::stream_ref(p.stream),
                                   exec::require(exec::determinism::not_guaranteed, exec::output_ordering::unsorted)};
}

template <class TopK>
static cudaError_t max_pairs(const problem& p, void* temp, std::size_t& bytes) {
  return TopK::MaxPairs(temp, bytes, p.in.as<const float>(), p.out.as<float>(), thrust::counting_iterator<int>(0),
                        p.other_out.as<int>(), p.items, k_of(p), any_order(p));
}

template <class TopK>
static cudaError_t min_keys(const problem& p, void* temp, std::size_t& bytes) {
  return TopK::MinKeys(temp, bytes, p.in.as<const int>(), p.out.as<int>(), p.items, k_of(p), any_order(p));
}

static void sort_outputs(const problem& p) {
  thrust::sort_by_key(thrust::device, p.out.as<int>(), p.out.as<int>() + k_of(p), p.other_out.as<int>());
}

[[maybe_unused]] static const bool are_added = [] {
  using ours = SWEEP_OURS::DeviceTopK;
  variants().push_back({"MaxPairs f32", shape::array, 64 * Mi, of<distinct_number, float>, nothing, 0,
                        max_pairs<cub::DeviceTopK>, max_pairs<ours>, last_route, false, sort_outputs});
  variants().push_back({"MinKeys i32", shape::array, 64 * Mi, of<any_number, int>, nothing, 0,
                        min_keys<cub::DeviceTopK>, min_keys<ours>, last_route, false, sort_outputs});
  return true;
}();

}  // namespace sweep
#endif
