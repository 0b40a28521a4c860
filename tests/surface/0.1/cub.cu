// The calls inside the classes and under `par` are CUB's and Thrust's, so one of each stands for the rest.
#include <archpolicy/cub.cuh>
#include <archpolicy/cub/tune.cuh>
#include <archpolicy/thrust.cuh>

#include <thrust/device_allocator.h>

using archpolicy::target;
namespace tuned = archpolicy::tuned;

struct mine {
  static constexpr bool fills_gaps = true;

  template <class T>
  __host__ __device__ static constexpr tuned::reduce_policy reduce(target) {
    return {256, 8, 4};
  }
  template <class T>
  __host__ __device__ static constexpr tuned::reduce_policy arg_reduce(target) {
    return {};
  }
  template <class T>
  __host__ __device__ static constexpr tuned::scan_policy scan(target) {
    return {128, 9};
  }
  template <class Key, class Value>
  __host__ __device__ static constexpr tuned::sort_policy sort(target) {
    return {256, 9};
  }
};

constexpr tuned::reduce_policy reduces[] = {{}};
constexpr tuned::scan_policy scans[] = {{}};
constexpr tuned::sort_policy sorts[] = {{}};
static_assert(reduces[0].threads + reduces[0].items + reduces[0].vector + scans[0].threads + scans[0].items +
                  sorts[0].threads + sorts[0].items ==
              0);

bool calls(void* temp, std::size_t& bytes, int* in, int* out, int n, cudaStream_t stream) {
  thrust::device_allocator<char> allocator;
  return tuned::DeviceReduce::Sum(temp, bytes, in, out, n) == cudaSuccess &&
         tuned::DeviceScan::InclusiveSum(temp, bytes, in, out, n, stream) == cudaSuccess &&
         tuned::DeviceRadixSort::SortKeys(temp, bytes, in, out, n) == cudaSuccess &&
         tuned::with<mine>::DeviceReduce::Sum(temp, bytes, in, out, n) == cudaSuccess &&
         tuned::with<tuned::rules>::DeviceScan::InclusiveSum(temp, bytes, in, out, n) == cudaSuccess &&
         tuned::with<mine>::DeviceRadixSort::SortKeys(temp, bytes, in, out, n) == cudaSuccess &&
         thrust::reduce(archpolicy::par, in, in + n) == 0 &&
         thrust::reduce(archpolicy::par(allocator).with<mine>().on(stream), in, in + n) == 0 &&
         tuned::explain().empty();
}

bool tunes(archpolicy::tuner& to) {
  return tuned::tune_reduce<int, int, reduces>(to, {1}).ok() && tuned::tune_arg_reduce<int, reduces>(to, {1}).ok() &&
         tuned::tune_scan<int, int, scans>(to, {1}).ok() && tuned::tune_sort<int, cub::NullType, sorts>(to, {1}).ok();
}
