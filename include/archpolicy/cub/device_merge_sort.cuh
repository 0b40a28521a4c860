// DeviceMergeSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/merge_sort.cuh>
#endif

#include <cub/device/device_merge_sort.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
#define ARCHPOLICY_DETAIL_MERGE_FORMS(KEYS, COPY, PAIRS)                                                               \
  using cub::DeviceMergeSort::KEYS;                                                                                    \
  using cub::DeviceMergeSort::COPY;                                                                                    \
  using cub::DeviceMergeSort::PAIRS;                                                                                   \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Keys, class Count, class Less>                                                                       \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, Keys keys, Count count, Less less,      \
                                               cudaStream_t stream = nullptr) {                                        \
    ARCHPOLICY_DETAIL_ROUTE(DeviceMergeSort::KEYS,                                                                     \
                            cub_detail::make_merge_sort(keys, keys, no_values, no_values, count, less, stream), keys,  \
                            static_cast<Count>(items), less);                                                          \
  }                                                                                                                    \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class In, class Out, class Count, class Less>                                                              \
  CUB_RUNTIME_FUNCTION static cudaError_t COPY(void* temp, std::size_t& bytes, In in, Out out, Count count, Less less, \
                                               cudaStream_t stream = nullptr) {                                        \
    ARCHPOLICY_DETAIL_ROUTE(DeviceMergeSort::COPY,                                                                     \
                            cub_detail::make_merge_sort(in, out, no_values, no_values, count, less, stream), in, out,  \
                            static_cast<Count>(items), less);                                                          \
  }                                                                                                                    \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Keys, class Values, class Count, class Less>                                                         \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(void* temp, std::size_t& bytes, Keys keys, Values values, Count count, \
                                                Less less, cudaStream_t stream = nullptr) {                            \
    ARCHPOLICY_DETAIL_ROUTE(DeviceMergeSort::PAIRS,                                                                    \
                            cub_detail::make_merge_sort(keys, keys, values, values, count, less, stream), keys,        \
                            values, static_cast<Count>(items), less);                                                  \
  }

// Our sort is stable, so it serves both names.
template <class Policies>
struct device_merge_sort : cub::DeviceMergeSort {
  ARCHPOLICY_DETAIL_MERGE_FORMS(SortKeys, SortKeysCopy, SortPairs)
  ARCHPOLICY_DETAIL_MERGE_FORMS(StableSortKeys, StableSortKeysCopy, StableSortPairs)

  using cub::DeviceMergeSort::SortPairsCopy;
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class KeysIn, class ValuesIn, class Keys, class Values, class Count, class Less>
  CUB_RUNTIME_FUNCTION static cudaError_t SortPairsCopy(void* temp, std::size_t& bytes, KeysIn keys_in,
                                                        ValuesIn values_in, Keys keys, Values values, Count count,
                                                        Less less, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceMergeSort::SortPairsCopy,
                            cub_detail::make_merge_sort(keys_in, keys, values_in, values, count, less, stream), keys_in,
                            values_in, keys, values, static_cast<Count>(items), less);
  }
};

#undef ARCHPOLICY_DETAIL_MERGE_FORMS

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceMergeSort);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
