// builds.sh looks at the kernels that these calls give a file.
#include <archpolicy/thrust.cuh>

int calls(void* temp, std::size_t& bytes, std::uint8_t* x, long long* index, int n) {
  archpolicy::tuned::DeviceReduce::ArgMax(temp, bytes, x, x, index, n);
  archpolicy::tuned::DeviceScan::ExclusiveSum(temp, bytes, x, x, n);
  thrust::inclusive_scan(archpolicy::par, x, x + n, x);
#ifdef WITH_SORTS
  archpolicy::tuned::DeviceRadixSort::SortPairsDescending(temp, bytes, x, x, x, x, n);
  thrust::sort(archpolicy::par, x, x + n);
#endif
  return thrust::reduce(archpolicy::par, x, x + n, 0);
}
