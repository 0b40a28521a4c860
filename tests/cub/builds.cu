// builds.sh looks at the kernels that these calls give a file.
#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_scan.cuh>
#include <archpolicy/thrust.cuh>

#ifdef OWN_KERNELS
using tuned = archpolicy::tuned::with<archpolicy::tuned::own_kernels>;
#define PAR archpolicy::par.with<archpolicy::tuned::own_kernels>()
#else
namespace tuned = archpolicy::tuned;
#define PAR archpolicy::par
#endif

#ifdef SCANS_OF_INTEGERS
template <class... Types>
void scan_each(void* temp, std::size_t& bytes, void* x, int n) {
  (tuned::DeviceScan::InclusiveSum(temp, bytes, static_cast<Types*>(x), static_cast<Types*>(x), n), ...);
}
template void scan_each<int, unsigned, long, unsigned long, long long>(void*, std::size_t&, void*, int);
#else
int calls(void* temp, std::size_t& bytes, std::uint8_t* x, long long* index, int n) {
  tuned::DeviceReduce::ArgMax(temp, bytes, x, x, index, n);
  tuned::DeviceScan::ExclusiveSum(temp, bytes, x, x, n);
  thrust::inclusive_scan(PAR, x, x + n, x);
#ifdef WITH_SORTS
  tuned::DeviceRadixSort::SortPairsDescending(temp, bytes, x, x, x, x, n);
  thrust::sort(archpolicy::par, x, x + n);
#endif
  return thrust::reduce(PAR, x, x + n, 0);
}
#endif
