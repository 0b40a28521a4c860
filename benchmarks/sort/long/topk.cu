// A sorted top-k of a quarter of the items, beside CUB's top-k and radix sort, where CCCL has that.
#include <cuda/version>

#include "rig.cuh"

#if CCCL_VERSION >= 3002000
#include <thrust/iterator/counting_iterator.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_topk.cuh>

#include <archpolicy/topk.cuh>

namespace bench {
namespace {

// No two are equal, so that both sides must give the same indices. Each step is one to one on 28 bits.
struct distinct_float {
  __device__ float operator()(std::uint64_t i) const {
    constexpr unsigned mask = (1 << 28) - 1;
    unsigned word = static_cast<unsigned>(i) * 0x9e3779b1 & mask;
    word = (word ^ word >> 13) * 0x85ebca6b & mask;
    return __uint_as_float(0x38000000 + word);
  }
};

void by_archpolicy(long_problem p, pattern) {
  archpolicy::topk_options options;
  options.sorted = true;
  std::size_t bytes = p.scratch.end - p.scratch.next;
  check(archpolicy::topk(p.scratch.next, bytes, p.input_at<float>(0), p.at<float>(4), p.at<int>(6), p.count,
                         p.count / 4, options));
}

void by_cub(long_problem p, pattern) {
  namespace exec = cuda::execution;
  const int k = p.count / 4;
  auto* const values = reinterpret_cast<float*>(p.scratch.allocate(k * sizeof(float)));
  auto* const indices = reinterpret_cast<int*>(p.scratch.allocate(k * sizeof(int)));
  std::size_t bytes = p.scratch.end - p.scratch.next;
  check(cub::DeviceTopK::MaxPairs(
      p.scratch.next, bytes, p.input_at<float>(0), values, thrust::counting_iterator<int>(0), indices, p.count, k,
      cuda::std::execution::env{exec::require(exec::determinism::not_guaranteed, exec::output_ordering::unsorted)}));
  check(cub::DeviceRadixSort::SortPairsDescending(p.scratch.next, bytes, values, p.at<float>(4), indices, p.at<int>(6),
                                                  k));
}

}  // namespace

void add_sorted_topk(std::vector<long_sort>& all) {
  const auto fill_input = [](const long_problem& p, long_key) { fill(p.at<float>(0), p.count, distinct_float{}); };
  all.push_back({"topk_sorted", "f32", 8, {pattern::random}, fill_input, by_archpolicy, by_cub});
}

}  // namespace bench
#else
void bench::add_sorted_topk(std::vector<long_sort>&) {}
#endif
