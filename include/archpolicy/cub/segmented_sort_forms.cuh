// The signatures that the two segmented sorts share.
#pragma once

#include <archpolicy/cub/forms.cuh>
#include <archpolicy/cub/sort_arrays.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/segment_sort.cuh>
#endif

// The four forms of a segmented sort of `cub::CLASS`, whose counts are a `COUNT`. `BITS` names the macros for the
// parameters that follow the offsets, the arguments for them, the range that those mean, and whether it is the radix
// sort. Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
#define ARCHPOLICY_DETAIL_SEGMENTED_SORT_FORMS(CLASS, COUNT, BITS, KEYS, PAIRS, DESCENDING)                          \
  using cub::CLASS::KEYS;                                                                                            \
  using cub::CLASS::PAIRS;                                                                                           \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                        \
  template <class Key, class Begins, class Ends>                                                                     \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, const Key* in, Key* out, COUNT items, \
                                               COUNT count, Begins begins, Ends ends, BITS##_PARAMETERS) {           \
    ARCHPOLICY_DETAIL_SEGMENTED_SORT(CLASS, BITS, KEYS, DESCENDING, in, out);                                        \
  }                                                                                                                  \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                        \
  template <class Key, class Begins, class Ends>                                                                     \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,         \
                                               COUNT items, COUNT count, Begins begins, Ends ends,                   \
                                               BITS##_PARAMETERS) {                                                  \
    ARCHPOLICY_DETAIL_SEGMENTED_SORT(CLASS, BITS, KEYS, DESCENDING, keys);                                           \
  }                                                                                                                  \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                        \
  template <class Key, class Value, class Begins, class Ends>                                                        \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(void* temp, std::size_t& bytes, const Key* keys_in, Key* keys_out,   \
                                                const Value* values_in, Value* values_out, COUNT items, COUNT count, \
                                                Begins begins, Ends ends, BITS##_PARAMETERS) {                       \
    ARCHPOLICY_DETAIL_SEGMENTED_SORT(CLASS, BITS, PAIRS, DESCENDING, keys_in, keys_out, values_in, values_out);      \
  }                                                                                                                  \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                        \
  template <class Key, class Value, class Begins, class Ends>                                                        \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,        \
                                                cub::DoubleBuffer<Value>& values, COUNT items, COUNT count,          \
                                                Begins begins, Ends ends, BITS##_PARAMETERS) {                       \
    ARCHPOLICY_DETAIL_SEGMENTED_SORT(CLASS, BITS, PAIRS, DESCENDING, keys, values);                                  \
  }

// The body of each. Its last arguments are the arrays. Only the stock call ever changes a `DoubleBuffer`'s side.
#define ARCHPOLICY_DETAIL_SEGMENTED_SORT(CLASS, BITS, NAME, DESCENDING, ...)                                  \
  ARCHPOLICY_DETAIL_ENTER_SORT(CLASS::NAME, __VA_ARGS__, items, count, begins, ends BITS##_ARGUMENTS);        \
  ARCHPOLICY_DETAIL_RANGE("cub::" #CLASS, temp);                                                              \
  const auto arrays = cub_detail::arrays_of(__VA_ARGS__);                                                     \
  const segment_sort_call<Key, typename decltype(arrays)::value, Begins, Ends, BITS##_BY_RADIX> call{         \
      {{}, arrays, items, DESCENDING, BITS##_RANGE, stream}, at_least_none(count), begins, ends};             \
  return cub_detail::run_or_stock<Policies>(temp, bytes, call, [&](auto data, std::size_t& size, long long) { \
    return cub::CLASS::NAME(data, size, __VA_ARGS__, items, count, begins, ends BITS##_ARGUMENTS, stream);    \
  })

#define ARCHPOLICY_DETAIL_ALL_BITS_PARAMETERS cudaStream_t stream = nullptr
#define ARCHPOLICY_DETAIL_ALL_BITS_ARGUMENTS
#define ARCHPOLICY_DETAIL_ALL_BITS_BY_RADIX false
#define ARCHPOLICY_DETAIL_ALL_BITS_RANGE 0, sizeof(Key) * 8
#define ARCHPOLICY_DETAIL_SOME_BITS_PARAMETERS \
  int begin_bit = 0, int end_bit = sizeof(Key) * 8, cudaStream_t stream = nullptr
#define ARCHPOLICY_DETAIL_SOME_BITS_ARGUMENTS , begin_bit, end_bit
#define ARCHPOLICY_DETAIL_SOME_BITS_BY_RADIX true
#define ARCHPOLICY_DETAIL_SOME_BITS_RANGE begin_bit, end_bit
