// DeviceRadixSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#include <archpolicy/cub/sort_arrays.cuh>
#include <archpolicy/routes/sort.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// A sort that may overwrite changes the side of its `buffers` if that is where the result is.
template <class Policies, bool Descending, class Key, class Value, class Count, class... Buffers>
cudaError_t sort_array(void* temp, std::size_t& bytes, const sort_arrays<Key, Value>& arrays, Count count,
                       int begin_bit, int end_bit, cudaStream_t stream, Buffers&... buffers) {
  bool ends_in_other = false;
  const sort_call<Key, Value> call{{},     arrays,        static_cast<long long>(count), Descending, begin_bit, end_bit,
                                   stream, &ends_in_other};
  const cudaError_t result = cub_detail::sort_as<Policies, Descending, Count>(given_scratch{temp, bytes}, call);
  ((buffers.selector ^= ends_in_other ? 1 : 0), ...);
  return result;
}

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
#define ARCHPOLICY_DETAIL_SORT_FORMS(KEYS, PAIRS, DESCENDING)                                                          \
  using cub::DeviceRadixSort::KEYS;                                                                                    \
  using cub::DeviceRadixSort::PAIRS;                                                                                   \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Key, class Count>                                                                                    \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, const Key* in, Key* out, Count count,   \
                                               int begin_bit = 0, int end_bit = sizeof(Key) * 8,                       \
                                               cudaStream_t stream = nullptr) {                                        \
    ARCHPOLICY_DETAIL_ENTER_SORT(DeviceRadixSort::KEYS, in, out, count, begin_bit, end_bit);                           \
    return cub_detail::sort_array<Policies, DESCENDING>(temp, bytes, cub_detail::arrays_of(in, out), count, begin_bit, \
                                                        end_bit, stream);                                              \
  }                                                                                                                    \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Key, class Count>                                                                                    \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,           \
                                               Count count, int begin_bit = 0, int end_bit = sizeof(Key) * 8,          \
                                               cudaStream_t stream = nullptr) {                                        \
    ARCHPOLICY_DETAIL_ENTER_SORT(DeviceRadixSort::KEYS, keys, count, begin_bit, end_bit);                              \
    return cub_detail::sort_array<Policies, DESCENDING>(temp, bytes, cub_detail::arrays_of(keys), count, begin_bit,    \
                                                        end_bit, stream, keys);                                        \
  }                                                                                                                    \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Key, class Value, class Count>                                                                       \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(                                                                       \
      void* temp, std::size_t& bytes, const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,    \
      Count count, int begin_bit = 0, int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {                  \
    ARCHPOLICY_DETAIL_ENTER_SORT(DeviceRadixSort::PAIRS, keys_in, keys_out, values_in, values_out, count, begin_bit,   \
                                 end_bit);                                                                             \
    return cub_detail::sort_array<Policies, DESCENDING>(                                                               \
        temp, bytes, cub_detail::arrays_of(keys_in, keys_out, values_in, values_out), count, begin_bit, end_bit,       \
        stream);                                                                                                       \
  }                                                                                                                    \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                          \
  template <class Key, class Value, class Count>                                                                       \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,          \
                                                cub::DoubleBuffer<Value>& values, Count count, int begin_bit = 0,      \
                                                int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {        \
    ARCHPOLICY_DETAIL_ENTER_SORT(DeviceRadixSort::PAIRS, keys, values, count, begin_bit, end_bit);                     \
    return cub_detail::sort_array<Policies, DESCENDING>(temp, bytes, cub_detail::arrays_of(keys, values), count,       \
                                                        begin_bit, end_bit, stream, keys, values);                     \
  }

template <class Policies>
struct device_radix_sort : cub::DeviceRadixSort {
  ARCHPOLICY_DETAIL_SORT_FORMS(SortKeys, SortPairs, false)
  ARCHPOLICY_DETAIL_SORT_FORMS(SortKeysDescending, SortPairsDescending, true)
};

#undef ARCHPOLICY_DETAIL_SORT_FORMS

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceRadixSort);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
