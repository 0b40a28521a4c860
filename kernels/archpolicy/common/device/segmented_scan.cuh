// A thread's scan that starts again at each head: the first item of a segment, or of a run of equal keys.
#pragma once

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/device/optional_total.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// With `IsSum` there is always an `init`, which is -0 if the call gives none.
template <class T, class Op, bool IsSum>
struct segmented_scan {
  static constexpr bool is_sum = IsSum;

  Op combine;
  optional_total<T> init;  // What each head is joined to.

  __host__ __device__ static T identity() { return detail::convert<T>(-0.0f); }

  __device__ segmented_scan without_init() const {
    segmented_scan bare{combine, {}};
    if constexpr (IsSum) bare.init = {identity(), true};
    return bare;
  }

  // `total` means nothing if the item is a head.
  __device__ void add(T& total, const T& item, bool is_head) const {
    Op op = combine;
    if (!IsSum && is_head && !init.exists) {
      total = item;
    } else {
      total = op(detail::either(is_head, init.value, total), item);
    }
  }

  // The total of the first `count` items since their last head, or of all of them if they have none.
  template <int N, class Mask>
  __device__ T total(const pack<T, N>& items, Mask heads, int count) const {
    T sum = items[0];
    if ((heads & 1) != 0) add(sum, items[0], true);
#pragma unroll
    for (int i = 1; i < N; ++i) {
      if (i < count) add(sum, items[i], (heads >> i & 1) != 0);
    }
    return sum;
  }

  // Adds the item, and returns its result in an inclusive or an exclusive scan.
  __device__ T scan(T& total, const T& item, bool is_head, bool is_exclusive) const {
    const T before = detail::either(is_head, init.value, total);
    add(total, item, is_head);
    return detail::either(is_exclusive, before, total);
  }
};

// The scan by `op` for results of this type, from no initial value or from one.
template <class Result, class Op>
using segmented_scan_for = segmented_scan<accumulator_of<Result, Op>, Op, is_number_sum<Result, Op>>;

template <class Result, class Op>
segmented_scan_for<Result, Op> make_segmented_scan(const Op& op) {
  if constexpr (is_number_sum<Result, Op>) {
    return {op, {detail::to_accumulator<Result, Op>(-0.0f), true}};
  } else {
    return {op, detail::no_total<Result>()};
  }
}
template <class Result, class Op, class Init>
segmented_scan_for<Result, Op> make_segmented_scan(const Op& op, const Init& init) {
  return {op, {detail::to_accumulator<Result, Op>(init), true}};
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
