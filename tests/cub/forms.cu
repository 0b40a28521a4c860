// A call of each class and Thrust algorithm whose other route is the stock call. scripts/matrix compiles it with each
// CCCL, and it is never run.
#include <thrust/iterator/counting_iterator.h>

#include <archpolicy/cub.cuh>
#include <archpolicy/thrust.cuh>

struct is_odd {
  __host__ __device__ bool operator()(int item) const { return item % 2 != 0; }
};

void cub_forms(void* t, std::size_t& b, int* x, int n) {
  namespace tuned = archpolicy::tuned;
  tuned::DeviceSelect::If(t, b, x, x, x, n, is_odd{});
  tuned::DevicePartition::Flagged(t, b, thrust::counting_iterator<int>(0), x, x, x, n);
  tuned::DeviceRunLengthEncode::Encode(t, b, x, x, x, x, n);
  tuned::DeviceReduce::ReduceByKey(t, b, x, x, x, x, x, cuda::std::plus<>{}, n);
  tuned::DeviceScan::InclusiveSumByKey(t, b, x, x, x, n);
  tuned::DeviceSegmentedReduce::Sum(t, b, x, x, n, x, x + 1);
  tuned::DeviceMergeSort::SortKeys(t, b, x, n, cuda::std::greater<>{});
  tuned::DeviceSegmentedSort::SortKeys(t, b, x, x, n, n, x, x + 1);
  tuned::DeviceSegmentedRadixSort::SortKeys(t, b, x, x, n, n, x, x + 1, 0, 8);
#if CCCL_VERSION >= 3001000
  tuned::DeviceSegmentedReduce::Sum(t, b, x, x, n, n);
#endif
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
  tuned::DeviceSegmentedScan::InclusiveSegmentedSum(t, b, x, x, x, x + 1, n);
#endif
#if CCCL_VERSION >= 3002000
  namespace exec = cuda::execution;
  tuned::DeviceTopK::MaxPairs(t, b, x, x, thrust::counting_iterator<int>(0), x, n, 5,
                              exec::require(exec::determinism::not_guaranteed, exec::output_ordering::unsorted));
#endif
}

void thrust_forms(int* x, int n) {
  const thrust::counting_iterator<int> index(0);
  thrust::copy_if(archpolicy::par, index, index + n, x, x, is_odd{});
  thrust::reduce_by_key(archpolicy::par, x, x + n, x, x, x);
}
