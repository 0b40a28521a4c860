#include "cub_peer.cuh"

#include <cuda_fp16.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#if CUB_VERSION >= 300600
#include <cub/device/device_segmented_scan.cuh>
#endif

namespace bench {

namespace {

struct row_start {
  int length;
  __host__ __device__ int operator()(int row) const { return row * length; }
};

struct row_of {
  int length;
  __host__ __device__ int operator()(int i) const { return i / length; }
};

}  // namespace

int cub_version() { return CUB_VERSION; }

template <class T>
cudaError_t peer<T>::sum(void* scratch, std::size_t& bytes, const T* in, T* out, int rows, int length,
                         [[maybe_unused]] int form) {
  if (rows == 1) return cub::DeviceReduce::Sum(scratch, bytes, in, out, length);
  if constexpr (std::is_same_v<T, float>) {
#if CUB_VERSION >= 300600
    if (form == 1) return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, rows, length);
#endif
    const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_start{length});
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, in, out, rows, starts, starts + 1);
  } else {
    return cudaErrorNotSupported;
  }
}

template <class T>
cudaError_t peer<T>::argmax(void* scratch, std::size_t& bytes, const T* in, T* value, std::int64_t* index, int length) {
  return cub::DeviceReduce::ArgMax(scratch, bytes, in, value, index, length);
}

template <class T>
cudaError_t peer<T>::scan(void* scratch, std::size_t& bytes, const T* in, T* out, int rows, int length,
                          [[maybe_unused]] int form) {
  if (rows == 1) return cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, length);
  if constexpr (std::is_same_v<T, float> || sizeof(T) == 1) {
#if CUB_VERSION >= 300600
    const auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_start{length});
    if (form == 1)
      return cub::DeviceSegmentedScan::InclusiveSegmentedSum(scratch, bytes, in, out, starts, starts + 1, rows);
#endif
    const auto keys = thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_of{length});
    return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, keys, in, out, rows * length);
  } else {
    return cudaErrorNotSupported;
  }
}

template struct peer<std::int8_t>;
template struct peer<__half>;
template struct peer<std::int32_t>;
template struct peer<float>;
template struct peer<double>;

}  // namespace bench
