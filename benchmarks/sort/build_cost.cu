// One sort of pairs, as a user would call it. build_cost.sh compiles this for each class and library.
#if defined(OURS) && defined(SEGMENTED)
#include <archpolicy/cub/device_segmented_sort.cuh>
#elif defined(OURS)
#include <archpolicy/cub/device_radix_sort.cuh>
#elif defined(SEGMENTED)
#include <cub/device/device_segmented_sort.cuh>
#else
#include <cub/device/device_radix_sort.cuh>
#endif

#if defined(OURS)
namespace library = archpolicy::tuned;
#else
namespace library = cub;
#endif

cudaError_t call(void* temp, size_t& bytes, const KEY* keys_in, KEY* keys_out, const int* values_in, int* values_out,
                 int count, [[maybe_unused]] int segments, [[maybe_unused]] const int* offsets) {
#if defined(SEGMENTED)
  return library::DeviceSegmentedSort::SortPairs(temp, bytes, keys_in, keys_out, values_in, values_out, count, segments,
                                                 offsets, offsets + 1);
#else
  return library::DeviceRadixSort::SortPairs(temp, bytes, keys_in, keys_out, values_in, values_out, count);
#endif
}
