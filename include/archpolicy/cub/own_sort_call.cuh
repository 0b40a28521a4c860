// What CUB's sorts share on their way to our kernels: which types those take, and the job for a call.
#pragma once

#include <archpolicy/cub/own_sort_arguments.cuh>
#include <archpolicy/cub/route.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value>
struct own_sort_call {
  static constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;
  static constexpr const char* refusal =
      !has_class<Key> ? "archpolicy's sort takes only numbers of up to 64 bits as keys"
      : has_values && !(std::is_trivially_copyable_v<Value> && detail::sort::moves_with_key<Value>)
          ? "archpolicy's sort is the faster only on values of 1, 2, 4 or 8 aligned bytes"
          : nullptr;
  static constexpr std::size_t item_bytes = sizeof(Key);

  using keys = detail::sort::keys_of<Key, detail::sort::signed_floats>;
  using word = detail::sort::word_for<std::conditional_t<has_values, Value, detail::no_value>>;

  static constexpr bool supports(target t) { return detail::path_family::supports(t); }

  sort_arguments<Key, Value> call;

  explicit own_sort_call(const sort_arguments<Key, Value>& arguments) : call(arguments) {}

  // CUB does not check the range, and bits outside the key tell no two keys apart.
  detail::sort::key_order<keys> order() const {
    const int end_bit = detail::clamp<int>(call.end_bit, 0, 8 * sizeof(Key));
    return detail::sort::key_order<keys>::template of<Key>(call.descending, detail::clamp(call.begin_bit, 0, end_bit),
                                                           end_bit);
  }

  // The problem whose scratch serves any bit range and any pointers.
  detail::sort::problem widest_problem(long long length) const {
    return {length, sizeof(Key), true, call.may_overwrite};
  }

  // `changes_sides` says that a call that may overwrite ends in the alternate buffers.
  detail::sort::job<keys, word> job(bool changes_sides) const {
    const auto current = detail::sort::as_arrays<keys, word>(call.keys.Current(), call.values.Current());
    const auto alternate = detail::sort::as_arrays<keys, word>(call.keys.Alternate(), call.values.Alternate());
    if (!call.may_overwrite) return {order(), current, alternate, {}, false};
    return {order(), current, changes_sides ? alternate : current, changes_sides ? current : alternate, false};
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
