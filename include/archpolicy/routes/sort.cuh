// The radix sort of an array, on our kernel or on CUB's under a policy.
#pragma once

#include <archpolicy/routes/retile/sort.cuh>
#include <archpolicy/routes/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/sort.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Family, bool Descending, class Count, class Scratch, class Call>
cudaError_t run_sort(Scratch temp, const Call& call) {
  return cub_detail::run_call<Family>(
      temp, call, [&](auto family, auto tile, void* data, std::size_t& bytes, long long items) {
        cub::DoubleBuffer<typename Call::item> keys(call.arrays.keys, call.arrays.other_keys);
        cub::DoubleBuffer<typename decltype(call.arrays)::value> values(call.arrays.values, call.arrays.other_values);
        const cudaError_t result = cub_detail::launch_sort<decltype(family), decltype(tile), Descending>(
            data, bytes, keys, values, static_cast<offset_t<Count>>(items), call.begin_bit, call.end_bit,
            call.arrays.may_overwrite, call.stream);
        if (call.arrays.may_overwrite) *call.ends_in_other = keys.selector != 0;
        return result;
      });
}

// In a descending sort, CUB takes both zeros for +0 up to one tile, and for -0 beyond. Only a bit range shows that.
template <class Key, class Value>
struct some_float_bits_call : sort_call<Key, Value> {};

template <class Key, class Value>
struct native<some_float_bits_call<Key, Value>> {
  static constexpr const char* refusal =
      "in a descending sort of some bits of floats, CUB's order varies with the length";
};

// 64-bit offsets take more registers, and the rows are measured with 32.
template <class Policies, bool Descending, class Count, class Scratch, class Key, class Value>
cudaError_t sort_as(Scratch temp, const sort_call<Key, Value>& call) {
  ARCHPOLICY_DETAIL_RANGE("cub::DeviceRadixSort", temp.data);
  const auto run = [&](const auto& as) {
    return cub_detail::run_sort<sort_family<Policies, Key, Value, sizeof(Count) <= 4>, Descending, Count>(temp, as);
  };
  // Thrust's sorts, which find their own scratch, have no bit range.
  if constexpr (Descending && has_class<Key> && !std::is_integral_v<Key> && std::is_same_v<Scratch, given_scratch>) {
    const some_float_bits_call<Key, Value> some_bits{call};
    if (temp.data == nullptr) {
      if (const cudaError_t asked = run(some_bits); asked != cudaSuccess) return asked;
      const std::size_t for_some_bits = temp.bytes;
      const cudaError_t asked = run(call);
      temp.bytes = detail::max_of(temp.bytes, for_some_bits);
      return asked;
    }
    if (call.begin_bit > 0 || call.end_bit < static_cast<int>(8 * sizeof(Key))) return run(some_bits);
  }
  return run(call);
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
