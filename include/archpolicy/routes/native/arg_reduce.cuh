// The adapter of ArgMin and ArgMax. Where CUB compares by `cub::ArgMin` or `cub::ArgMax`, so must we: a program may
// specialise their operator, as CuPy does so that a NaN wins, and nothing tells whether it has.
#pragma once

#include <archpolicy/routes/native/reduce.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// The order of a `segment_extreme`. The functor's keys are `int`s, so it is told only which item is the earlier.
template <bool Largest, class Value>
struct functor_order {
  using key = Value;

  __device__ static key key_of(const Value& value) { return value; }

  // CUB's own operator keeps its left side unless the right one compares better, so a NaN goes on the right.
  __device__ static bool prefers_later(const Value& earlier, const Value& later) {
    using pair = cub::KeyValuePair<int, Value>;
    const bool swaps = is_nan(earlier) && !is_nan(later);
    const pair left(swaps ? 1 : 0, swaps ? later : earlier);
    const pair right(swaps ? 0 : 1, swaps ? earlier : later);
    return std::conditional_t<Largest, cub::ArgMax, cub::ArgMin>{}(left, right).key != 0;
  }

 private:
  __device__ static bool is_nan([[maybe_unused]] const Value& value) {
    if constexpr (detail::is_float<Value>) {
      const auto number = detail::convert<std::conditional_t<sizeof(Value) == 8, double, float>>(value);
      return number != number;
    } else {
      return false;
    }
  }
};

// The same as a reduction of a whole array.
template <bool Largest, class Value, class Sink>
struct functor_search {
  struct found {
    std::int64_t index;
    Value value;
  };

  struct term {
    __device__ found operator()(const Value& value, std::int64_t index) const { return {index, value}; }
  };

  struct join {
    __device__ found operator()(const found& a, const found& b) const {
      const bool is_in_order = a.index < b.index;
      const bool later_wins = functor_order<Largest, Value>::prefers_later(is_in_order ? a.value : b.value,
                                                                           is_in_order ? b.value : a.value);
      return detail::either(later_wins == is_in_order, b, a);
    }
  };

  struct output {
    Sink sink;

    __device__ output& operator[](std::int64_t) { return *this; }
    __device__ void operator=(const found& best) { sink(0, best.value, best.index); }
  };
};

namespace {

template <bool Largest, bool ByFunctor, class Value, class In, class Sink>
struct native<arg_reduce_call<Largest, ByFunctor, Value, In, Sink>>
    : reduce_adapter<arg_reduce_call<Largest, ByFunctor, Value, In, Sink>> {
  static constexpr bool has_numbers = std::is_same_v<value_t<In>, Value> && detail::has_order_key<Value>;
  static constexpr const char* refusal = has_numbers && std::is_pointer_v<In>
                                             ? refusal_of_types<In, Value>
                                             : "archpolicy's argmin and argmax take contiguous numbers";
  static constexpr const char* name = "arg_reduce";

  using search = functor_search<Largest, Value, Sink>;
  using extreme = std::conditional_t<Largest, detail::reduce::largest<void>, detail::reduce::smallest<void>>;
  using kind = std::conditional_t<ByFunctor, detail::reduce::commutative<typename search::join>, extreme>;
  using transform = std::conditional_t<ByFunctor, typename search::term, detail::unchanged>;
  using result = std::conditional_t<ByFunctor, typename search::found, Value>;
  using output = std::conditional_t<ByFunctor, typename search::output, Sink>;
  using row_output = Sink;

  template <class Reducer>
  static Reducer job(const arg_reduce_call<Largest, ByFunctor, Value, In, Sink>& call) {
    if constexpr (ByFunctor) {
      return {call.in, {call.sink}, {}, {}, {{-1, Value{}}, call.count == 0}};
    } else {
      return {call.in, call.sink, nullptr, {}};
    }
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
