// The base of the reduce paths: which reducer serves an operator.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/reduce/extreme_reducer.cuh>
#include <archpolicy/reduce/sum_reducer.cuh>
#include <archpolicy/reduce/tree_reducer.cuh>
#include <archpolicy/reduce/unordered_reducer.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// As the `Op` of a reduce family, these name the kernels of `reproducible_sum`, `max` and `argmax`, `min` and
// `argmin`.
struct reproducible {};
template <class Index = std::int64_t>
struct largest {};
template <class Index = std::int64_t>
struct smallest {};

// This one names the kernel for an operator that may take the items in any order.
template <class Op>
struct commutative {};

template <class In, class Out, class Op, class Transform, class Result>
struct choose_reducer {
  using type = std::conditional_t<is_number_sum<Result, Op>, sum_reducer<In, Out, Transform, Result>,
                                  tree_reducer<In, Out, Op, Transform, Result>>;
};
// A sum of integers is exact in any order.
template <class In, class Out, class Transform, class Result>
struct choose_reducer<In, Out, reproducible, Transform, Result> {
  using type = std::conditional_t<is_integer<Result>, sum_reducer<In, Out, Transform, Result>,
                                  tree_reducer<In, Out, plus, Transform, Result>>;
};
template <class In, class Out, class Op, class Transform, class Result>
struct choose_reducer<In, Out, commutative<Op>, Transform, Result> {
  using type = unordered_reducer<In, Out, Op, Transform, Result>;
};
template <class In, class Out, class Index, class Transform, class Result>
struct choose_reducer<In, Out, largest<Index>, Transform, Result> {
  using type = extreme_reducer<In, Out, Index, true>;
};
template <class In, class Out, class Index, class Transform, class Result>
struct choose_reducer<In, Out, smallest<Index>, Transform, Result> {
  using type = extreme_reducer<In, Out, Index, false>;
};

template <class Reducer>
inline constexpr bool is_tree = false;
template <class... Types>
inline constexpr bool is_tree<tree_reducer<Types...>> = true;

template <class Reducer, class Result>
inline constexpr joined_class class_of{type_class_of<Result>(), Reducer::kind};

// The policy of the chooser. Bytes are those of one row.
struct thresholds {
  int warp_bytes;          // A warp takes rows of this size, however few they are.
  int warp_bytes_per_row;  // It also takes rows of this size times rows / SMs,
  int warp_max_bytes;      // but none above this size.
  ARCHPOLICY_FIELDS(warp_bytes, warp_bytes_per_row, warp_max_bytes);
  static constexpr const char* retired_fields = "cluster_min_bytes cluster_max_bytes cluster_rows_percent";
};

// A reducer is the job of every reduce path.
template <class In, class Out, class Op, class Transform, class Result>
struct reduce_family : path_family {
  using reducer = typename choose_reducer<input_of<In>, Out, Op, Transform, Result>::type;
  using partial = typename reducer::partial;
  static_assert(sizeof(partial) <= 128, "archpolicy: reduce takes results of at most 128 bytes");
  static_assert(std::is_default_constructible_v<item_of<In>> && std::is_default_constructible_v<partial>,
                "archpolicy: give the type that is reduced a default constructor");

  static constexpr const char* type_class = class_of<reducer, Result>.only_if(is_tuned_call<In, Result*, Result>);

  // This gives a policy's `min_blocks`. Without one, ptxas saves registers by keeping fewer loads in flight.
  __host__ __device__ static constexpr int resident_blocks(target t, int threads, int min_registers = 0) {
    return blocks_per_sm(t.limits(), threads, 0, max_of(int{reducer::registers}, min_registers));
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
