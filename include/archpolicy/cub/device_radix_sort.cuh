// DeviceRadixSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/classes.cuh>
#include <archpolicy/routes/sort.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies, bool Descending, class Key, class Value, class Count>
cudaError_t sort_copying(void* temp, std::size_t& bytes, const Key* keys_in, Key* keys_out, const Value* values_in,
                         Value* values_out, Count count, int begin_bit, int end_bit, cudaStream_t stream) {
  // Never written, since it may not overwrite.
  cub::DoubleBuffer<Key> keys(const_cast<Key*>(keys_in), keys_out);
  cub::DoubleBuffer<Value> values(const_cast<Value*>(values_in), values_out);
  return cub_detail::sort_buffers<Policies, Descending>(given_scratch{temp, bytes}, keys, values, count, begin_bit,
                                                        end_bit, false, stream);
}

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
#define ARCHPOLICY_DETAIL_SORT_FORMS(KEYS, PAIRS, DESCENDING)                                                         \
  using cub::DeviceRadixSort::KEYS;                                                                                   \
  using cub::DeviceRadixSort::PAIRS;                                                                                  \
  template <class Key, class Count>                                                                                   \
  static cudaError_t KEYS(void* temp, std::size_t& bytes, const Key* in, Key* out, Count count, int begin_bit = 0,    \
                          int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {                             \
    return cub_detail::sort_copying<Policies, DESCENDING, Key, cub::NullType>(temp, bytes, in, out, nullptr, nullptr, \
                                                                              count, begin_bit, end_bit, stream);     \
  }                                                                                                                   \
  template <class Key, class Count>                                                                                   \
  static cudaError_t KEYS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys, Count count,                  \
                          int begin_bit = 0, int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {          \
    cub::DoubleBuffer<cub::NullType> none;                                                                            \
    return cub_detail::sort_buffers<Policies, DESCENDING>(given_scratch{temp, bytes}, keys, none, count, begin_bit,   \
                                                          end_bit, true, stream);                                     \
  }                                                                                                                   \
  template <class Key, class Value, class Count>                                                                      \
  static cudaError_t PAIRS(void* temp, std::size_t& bytes, const Key* keys_in, Key* keys_out, const Value* values_in, \
                           Value* values_out, Count count, int begin_bit = 0, int end_bit = sizeof(Key) * 8,          \
                           cudaStream_t stream = nullptr) {                                                           \
    return cub_detail::sort_copying<Policies, DESCENDING>(temp, bytes, keys_in, keys_out, values_in, values_out,      \
                                                          count, begin_bit, end_bit, stream);                         \
  }                                                                                                                   \
  template <class Key, class Value, class Count>                                                                      \
  static cudaError_t PAIRS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,                              \
                           cub::DoubleBuffer<Value>& values, Count count, int begin_bit = 0,                          \
                           int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr) {                            \
    return cub_detail::sort_buffers<Policies, DESCENDING>(given_scratch{temp, bytes}, keys, values, count, begin_bit, \
                                                          end_bit, true, stream);                                     \
  }

template <class Policies>
struct device_radix_sort : cub::DeviceRadixSort {
  ARCHPOLICY_DETAIL_SORT_FORMS(SortKeys, SortPairs, false)
  ARCHPOLICY_DETAIL_SORT_FORMS(SortKeysDescending, SortPairsDescending, true)
};

#undef ARCHPOLICY_DETAIL_SORT_FORMS

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
