// What the adapters of the sorts share: which types our kernels take, and the job for a call.
#pragma once

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value>
struct sort_adapter : adapter {
  using call_type = sort_call<Key, Value>;
  static constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;
  static constexpr const char* refusal =
      !has_class<Key> ? "archpolicy's sort takes only numbers of up to 64 bits as keys"
      : has_values && !(std::is_trivially_copyable_v<Value> && detail::sort::moves_with_key<Value>)
          ? "archpolicy's sort is the faster only on values of 1, 2, 4 or 8 aligned bytes"
          : nullptr;

  using keys = detail::sort::keys_of<Key, detail::sort::signed_floats>;
  using word = detail::sort::word_for<std::conditional_t<has_values, Value, detail::no_value>>;

  // CUB does not check the range, and bits outside the key tell no two keys apart.
  static detail::sort::key_order<keys> order(const call_type& call) {
    const int end_bit = detail::clamp<int>(call.end_bit, 0, 8 * sizeof(Key));
    return detail::sort::key_order<keys>::template of<Key>(call.descending, detail::clamp(call.begin_bit, 0, end_bit),
                                                           end_bit);
  }

  // The problem whose scratch serves any bit range and any pointers.
  static detail::sort::problem widest_problem(const call_type& call, long long length) {
    return {length, sizeof(Key), true, call.arrays.may_overwrite};
  }

  // `changes_sides` says that a call that may overwrite ends in the other arrays.
  static detail::sort::job<keys, word> job(const call_type& call, bool changes_sides) {
    const auto current = detail::sort::as_arrays<keys, word>(call.arrays.keys, call.arrays.values);
    const auto alternate = detail::sort::as_arrays<keys, word>(call.arrays.other_keys, call.arrays.other_values);
    if (!call.arrays.may_overwrite) return {order(call), current, alternate, {}, false};
    return {order(call), current, changes_sides ? alternate : current, changes_sides ? current : alternate, false};
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
