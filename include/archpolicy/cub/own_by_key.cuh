// CUB's calls by key as jobs of our kernels. own_kernels.cuh says what each struct has.
#pragma once

#include <archpolicy/by_key/enqueue.cuh>
#include <archpolicy/cub/own_call.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Keys, class Accum>
constexpr bool is_narrow = sizeof(value_t<Keys>) <= 4 && sizeof(Accum) <= 4;

// Without `Values`, it counts each run's items. `Key` is the type in which the caller's library compares keys.
template <class Key, class Accum, class Keys, class Values, class KeysOut, class Out, class CountOut, class Equal,
          class Op>
struct reduce_by_key_arguments : own_call<Keys, value_t<Keys>> {
  using terms = std::conditional_t<std::is_same_v<Values, absent>, const Accum*, Values>;
  static constexpr const char* refusal = std::is_same_v<Key, value_t<Keys>>
                                             ? either_refusal<own_call<Keys, value_t<Keys>>, own_call<terms, Accum>>
                                             : "the keys would be compared as the output's type";

  // On long inputs, CUB's kernel is the faster for a reduce of values with few runs, and for keys that need no load.
  static constexpr route ahead = !std::is_same_v<Values, absent> ? own_below<Keys>(is_narrow<Keys, Accum> ? 1024 : 128)
                                 : std::is_pointer_v<Keys>       ? route{always_own}
                                                                 : own_below<Keys>(2048);

  Keys keys;
  Values values;
  KeysOut keys_out;
  Out out;
  CountOut count_out;
  long long count;
  Equal equal;
  Op op;
  cudaStream_t stream;

  auto job() const {
    using result = result_for<Op, value_t<terms>, Accum, unwrapped_t<Out>>;
    return detail::by_key::make_keyed<result>(
        keys, cub_detail::given_or<detail::ones>(values), detail::by_key::runs_to(keys_out, out, count_out), count,
        cub_detail::given_or<detail::is_equal>(equal), cub_detail::restart_of<result, Accum>(op, absent{}));
  }
};

// With an `Init`, it is exclusive.
template <class Accum, class Keys, class Values, class Out, class Equal, class Op, class Init>
struct scan_by_key_arguments : own_call<Keys, value_t<Keys>> {
  static constexpr const char* refusal = either_refusal<own_call<Keys, value_t<Keys>>, own_call<Values, Accum>>;

  static constexpr route ahead = !is_narrow<Keys, Accum>   ? own_below<Keys>(512)
                                 : std::is_pointer_v<Keys> ? route{always_own}
                                                           : own_below<Keys>(4096);

  Keys keys;
  Values values;
  Out out;
  long long count;
  Equal equal;
  Op op;
  Init init;
  cudaStream_t stream;

  auto job() const {
    using result = result_for<Op, value_t<Values>, Accum, unwrapped_t<Out>>;
    return detail::by_key::make_keyed<result>(keys, values,
                                              detail::by_key::items_to(out, !std::is_same_v<Init, absent>), count,
                                              equal, cub_detail::restart_of<result, Accum>(op, init));
  }
};

template <class... Types>
using own_reduce_by_key = own_job<reduce_by_key_arguments<Types...>, detail::by_key::chooser>;
template <class... Types>
using own_scan_by_key = own_job<scan_by_key_arguments<Types...>, detail::by_key::chooser>;

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
