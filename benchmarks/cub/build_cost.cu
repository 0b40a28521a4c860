// A sum and a scan, through stock CUB or with -DOURS through the drop-in.
#ifdef OURS
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_scan.cuh>
namespace library = archpolicy::tuned;
#else
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
namespace library = cub;
#endif

cudaError_t sum_and_scan(void* temp, std::size_t& bytes, const float* in, float* out, int count) {
  const cudaError_t summed = library::DeviceReduce::Sum(temp, bytes, in, out, count);
  return summed != cudaSuccess ? summed : library::DeviceScan::InclusiveSum(temp, bytes, in, out, count);
}
