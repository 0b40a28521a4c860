// DeviceSegmentedSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <cub/device/device_segmented_sort.cuh>

#include <archpolicy/cub/segmented_sort_forms.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// CUB's counts have grown to 64 bits.
using segmented_sort_count = std::conditional_t<(CCCL_VERSION >= 3000000), ::cuda::std::int64_t, int>;

// Our sort is stable, so it serves both names.
template <class Policies>
struct device_segmented_sort : cub::DeviceSegmentedSort {
#define ARCHPOLICY_DETAIL_FORMS(...)                                                                            \
  ARCHPOLICY_DETAIL_SEGMENTED_SORT_FORMS(DeviceSegmentedSort, segmented_sort_count, ARCHPOLICY_DETAIL_ALL_BITS, \
                                         __VA_ARGS__)
  ARCHPOLICY_DETAIL_FORMS(SortKeys, SortPairs, false)
  ARCHPOLICY_DETAIL_FORMS(SortKeysDescending, SortPairsDescending, true)
  ARCHPOLICY_DETAIL_FORMS(StableSortKeys, StableSortPairs, false)
  ARCHPOLICY_DETAIL_FORMS(StableSortKeysDescending, StableSortPairsDescending, true)
#undef ARCHPOLICY_DETAIL_FORMS
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceSegmentedSort);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
