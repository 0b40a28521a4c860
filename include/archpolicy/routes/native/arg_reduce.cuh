// The adapter of ArgMin and ArgMax.
#pragma once

#include <archpolicy/routes/native/reduce.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <bool Largest, bool ByFunctor, class Value, class In, class Sink>
struct native<arg_reduce_call<Largest, ByFunctor, Value, In, Sink>>
    : reduce_adapter<arg_reduce_call<Largest, ByFunctor, Value, In, Sink>> {
  static constexpr bool has_numbers = std::is_same_v<value_t<In>, Value> && detail::has_order_key<Value>;
  static constexpr const char* refusal = has_numbers && std::is_pointer_v<In>
                                             ? refusal_of_types<In, Value>
                                             : "archpolicy's argmin and argmax take contiguous numbers";
  static constexpr const char* name = "arg_reduce";
  static constexpr const char* call_class = ByFunctor ? "by functor" : "any";

  using kind = std::conditional_t<Largest, detail::reduce::largest<void>, detail::reduce::smallest<void>>;
  using transform = detail::unchanged;
  using result = Value;
  using output = Sink;
  using row_output = Sink;

  template <class Reducer>
  static Reducer job(const arg_reduce_call<Largest, ByFunctor, Value, In, Sink>& call) {
    return {call.in, call.sink, nullptr, {}};
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
