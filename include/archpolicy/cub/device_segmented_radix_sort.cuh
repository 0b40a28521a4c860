// DeviceSegmentedRadixSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <cub/device/device_segmented_radix_sort.cuh>

#include <archpolicy/cub/segmented_sort_forms.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// CUB's counts have grown to 64 bits.
template <class Count>
using segmented_radix_sort_of = cudaError_t (*)(void*, std::size_t&, const int*, int*, Count, Count, int*, int*, int,
                                                int, cudaStream_t);
template <class Count, class = void>
constexpr bool segmented_radix_sort_takes = false;
template <class Count>
constexpr bool segmented_radix_sort_takes<Count, std::void_t<decltype(static_cast<segmented_radix_sort_of<Count>>(
                                                     &cub::DeviceSegmentedRadixSort::SortKeys))>> = true;
using segmented_radix_sort_count = std::conditional_t<segmented_radix_sort_takes<int>, int, ::cuda::std::int64_t>;

template <class Policies>
struct device_segmented_radix_sort : cub::DeviceSegmentedRadixSort {
  ARCHPOLICY_DETAIL_SEGMENTED_SORT_FORMS(DeviceSegmentedRadixSort, segmented_radix_sort_count,
                                         ARCHPOLICY_DETAIL_SOME_BITS, SortKeys, SortPairs, false)
  ARCHPOLICY_DETAIL_SEGMENTED_SORT_FORMS(DeviceSegmentedRadixSort, segmented_radix_sort_count,
                                         ARCHPOLICY_DETAIL_SOME_BITS, SortKeysDescending, SortPairsDescending, true)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceSegmentedRadixSort);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
