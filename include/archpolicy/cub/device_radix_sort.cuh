// DeviceRadixSort by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/classes.cuh>
#include <archpolicy/cub/own_sort_arguments.cuh>
#include <archpolicy/cub/versions/sort.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_sort.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Family, bool Descending, class Scratch, class Key, class Value, class Count, class Own>
cudaError_t run_sort(Scratch temp, cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<Value>& values, Count count,
                     int begin_bit, int end_bit, bool may_overwrite, cudaStream_t stream, const Own& own) {
  return cub_detail::dispatch_call<Family>(
      temp, count, stream, own,
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items, cudaStream_t on) {
        // A rehearsal, which has a stream of its own, must not change the caller's sides.
        cub::DoubleBuffer<Key> copied_keys = keys;
        cub::DoubleBuffer<Value> copied_values = values;
        return cub_detail::launch_sort<decltype(family), decltype(tile), Descending>(
            data, bytes, on == stream ? keys : copied_keys, on == stream ? values : copied_values,
            static_cast<offset_t<Count>>(items), begin_bit, end_bit, may_overwrite, on);
      });
}

// In a descending sort, CUB takes both zeros for +0 up to one tile, and for -0 beyond. Only a bit range shows that.
struct own_sort_of_some_float_bits : no_own_kernel {
  static constexpr const char* refusal =
      "in a descending sort of some bits of floats, CUB's order varies with the length";
};

// 64-bit offsets take more registers, and the rows are measured with 32.
template <class Policies, bool Descending, class Scratch, class Key, class Value, class Count>
cudaError_t sort_buffers(Scratch temp, cub::DoubleBuffer<Key>& keys, cub::DoubleBuffer<Value>& values, Count count,
                         int begin_bit, int end_bit, bool may_overwrite, cudaStream_t stream) {
  ARCHPOLICY_DETAIL_RANGE("cub::DeviceRadixSort", temp.data);
  const auto run = [&](const auto& ours) {
    return cub_detail::run_sort<sort_family<Policies, Key, Value, sizeof(Count) <= 4>, Descending>(
        temp, keys, values, count, begin_bit, end_bit, may_overwrite, stream, ours);
  };
  const own_sort<Key, Value> own(sort_arguments<Key, Value>{keys, values, may_overwrite, static_cast<long long>(count),
                                                            Descending, begin_bit, end_bit, stream});
  // Thrust's sorts, which find their own scratch, have no bit range.
  if constexpr (Descending && has_class<Key> && !std::is_integral_v<Key> && std::is_same_v<Scratch, given_scratch>) {
    if (temp.data == nullptr) {
      if (const cudaError_t asked = run(own_sort_of_some_float_bits{}); asked != cudaSuccess) return asked;
      const std::size_t for_some_bits = temp.bytes;
      const cudaError_t asked = run(own);
      temp.bytes = (std::max)(temp.bytes, for_some_bits);
      return asked;
    }
    if (begin_bit > 0 || end_bit < static_cast<int>(8 * sizeof(Key))) return run(own_sort_of_some_float_bits{});
  }
  return run(own);
}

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
