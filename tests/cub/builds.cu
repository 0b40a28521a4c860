// builds.sh looks at the kernels that these calls give a file.
#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_scan.cuh>
#include <archpolicy/thrust.cuh>

#ifdef OWN_KERNELS
using tuned = archpolicy::tuned::with<archpolicy::tuned::own_kernels>;
#else
namespace tuned = archpolicy::tuned;
#endif

int calls(void* temp, std::size_t& bytes, std::uint8_t* x, long long* index, int n) {
  tuned::DeviceReduce::ArgMax(temp, bytes, x, x, index, n);
  tuned::DeviceScan::ExclusiveSum(temp, bytes, x, x, n);
  thrust::inclusive_scan(archpolicy::par, x, x + n, x);
#ifdef WITH_SORTS
  tuned::DeviceRadixSort::SortPairsDescending(temp, bytes, x, x, x, x, n);
  thrust::sort(archpolicy::par, x, x + n);
#endif
  return thrust::reduce(archpolicy::par, x, x + n, 0);
}
