// ArgMin and ArgMax by `cub::ArgMin` and `cub::ArgMax`, for the calls in which CUB uses those. A program may specialise
// their operator, as CuPy does so that a NaN wins, and nothing tells whether it has.
#pragma once

#include <archpolicy/cub/own_reduce.cuh>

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

// The same as a reduction of a whole array, whose `Sink` is that of `own_extreme`.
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

template <bool Largest, class Value, class In, class Sink>
struct own_extreme_by_functor : own_extreme<Largest, Value, In, Sink> {
  using base = own_extreme<Largest, Value, In, Sink>;
  using base::base;
  using search = functor_search<Largest, Value, Sink>;
  template <class Arch>
  using on = reduce_on<Arch, In, typename search::output, detail::reduce::commutative<typename search::join>,
                       typename search::term, typename search::found>;

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long length) {
    return on<Arch>::scratch_up_to(length);
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    const detail::running<typename search::found> when_empty{{-1, Value{}}, this->count == 0};
    return on<Arch>::run({temp, bytes}, {this->in, {this->sink}, {}, {}, when_empty}, this->count, this->stream);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
