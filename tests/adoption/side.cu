#include "side.hpp"

#include <thrust/execution_policy.h>
#include <thrust/reduce.h>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

static cudaError_t prefix_sums(void* temp, std::size_t& bytes, const int* in, int* out, int count) {
  return cub::DeviceScan::InclusiveSum(temp, bytes, in, out, count);
}

static cudaError_t sort(void* temp, std::size_t& bytes, const int* in, int* out, int count) {
  return cub::DeviceRadixSort::SortKeys(temp, bytes, in, out, count);
}

static int sum(const int* in, int count) { return thrust::reduce(thrust::device, in, in + count); }

side SIDE() { return {prefix_sums, sort, sum}; }
