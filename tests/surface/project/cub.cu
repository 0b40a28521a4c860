// The calls inside the classes and under the policies are CUB's and Thrust's, so one of each stands for the rest.
#include <archpolicy/cub/device_merge_sort.cuh>
#include <archpolicy/cub/device_partition.cuh>
#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_run_length_encode.cuh>
#include <archpolicy/cub/device_scan.cuh>
#include <archpolicy/cub/device_segmented_radix_sort.cuh>
#include <archpolicy/cub/device_segmented_reduce.cuh>
#include <archpolicy/cub/device_segmented_scan.cuh>
#include <archpolicy/cub/device_segmented_sort.cuh>
#include <archpolicy/cub/device_select.cuh>
#include <archpolicy/cub/tune.cuh>
#include <archpolicy/thrust.cuh>

#include <thrust/device_allocator.h>
#include <thrust/system/cuda/memory_resource.h>

#include "returns.hpp"

using archpolicy::target;
namespace tuned = archpolicy::tuned;

struct from_own : tuned::own_kernels {};
struct from_cub : tuned::cub_kernels {};

extern void* temp;
extern std::size_t bytes;
extern cudaStream_t stream;
extern int* in;
extern int* out;
extern int* count;
extern const int* offsets;
extern const bool* flags;

#define EACH_ROUTE(...)                                               \
  RETURNS(cudaError_t, tuned::__VA_ARGS__);                           \
  RETURNS(cudaError_t, tuned::with<tuned::own_kernels>::__VA_ARGS__); \
  RETURNS(cudaError_t, tuned::with<tuned::cub_kernels>::__VA_ARGS__); \
  RETURNS(cudaError_t, tuned::with<from_own>::__VA_ARGS__);           \
  RETURNS(cudaError_t, tuned::with<from_cub>::__VA_ARGS__)

EACH_ROUTE(DeviceReduce::Sum(temp, bytes, in, out, 5));
EACH_ROUTE(DeviceScan::InclusiveSum(temp, bytes, in, out, 5));
EACH_ROUTE(DeviceRadixSort::SortKeys(temp, bytes, in, out, 5));
EACH_ROUTE(DeviceSelect::Unique(temp, bytes, in, out, count, 5));
EACH_ROUTE(DevicePartition::Flagged(temp, bytes, in, flags, out, count, 5, stream));
EACH_ROUTE(DeviceRunLengthEncode::Encode(temp, bytes, in, out, out, count, 5));
EACH_ROUTE(DeviceSegmentedReduce::Sum(temp, bytes, in, out, 2, offsets, offsets + 1));
EACH_ROUTE(DeviceMergeSort::SortKeys(temp, bytes, out, 5, cuda::std::less<>{}));
EACH_ROUTE(DeviceSegmentedSort::SortKeys(temp, bytes, in, out, 5, 2, offsets, offsets + 1));
EACH_ROUTE(DeviceSegmentedRadixSort::SortKeys(temp, bytes, in, out, 5, 2, offsets, offsets + 1));

// CUB has this class from CCCL 3.3. Before that, it is only a name.
static_assert(std::is_class_v<tuned::DeviceSegmentedScan> &&
              std::is_class_v<tuned::with<from_own>::DeviceSegmentedScan>);
#if CCCL_VERSION >= 3003000
EACH_ROUTE(DeviceSegmentedScan::InclusiveSegmentedSum(temp, bytes, in, out, offsets, offsets + 1, 2));
#endif

extern thrust::device_allocator<char> allocator;
extern thrust::system::cuda::memory_resource resource;

RETURNS(int, thrust::reduce(archpolicy::par_nosync, in, in + 5));
RETURNS(int, thrust::reduce(archpolicy::par_nosync(allocator).with<from_own>().on(stream), in, in + 5));
RETURNS(int, thrust::reduce(archpolicy::par_nosync(&resource), in, in + 5));
RETURNS(int, thrust::reduce(archpolicy::par(&resource).on(stream), in, in + 5));

struct mine {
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
