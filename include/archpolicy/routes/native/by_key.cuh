// The adapters of the calls by key.
#pragma once

#include <archpolicy/by_key/enqueue.cuh>
#include <archpolicy/routes/native/common.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Keys, class Accum>
constexpr bool is_narrow = sizeof(value_t<Keys>) <= 4 && sizeof(Accum) <= 4;

template <class Key, class Accum, class Keys, class Values, class KeysOut, class Out, class CountOut, class Equal,
          class Op>
struct native<reduce_by_key_call<Key, Accum, Keys, Values, KeysOut, Out, CountOut, Equal, Op>>
    : job_adapter<reduce_by_key_call<Key, Accum, Keys, Values, KeysOut, Out, CountOut, Equal, Op>,
                  detail::by_key::chooser> {
  static constexpr bool counts = std::is_same_v<Values, absent>;
  using terms = std::conditional_t<counts, const Accum*, Values>;
  static constexpr const char* refusal =
      std::is_same_v<Key, value_t<Keys>>
          ? first_refusal(refusal_of_types<Keys, value_t<Keys>>, refusal_of_types<terms, Accum>)
          : "the keys would be compared as the output's type";
  static constexpr const char* name = counts ? "encode" : "reduce_by_key";
  static constexpr const char* call_class =
      counts ? (std::is_pointer_v<Keys> ? "pointer" : "iterator") : (is_narrow<Keys, Accum> ? "narrow" : "wide");

  template <class Call>
  static auto job(const Call& call) {
    using result = result_for<Op, value_t<terms>, Accum, unwrapped_t<Out>>;
    return detail::by_key::make_keyed<result>(call.keys, cub_detail::given_or<detail::ones>(call.values),
                                              detail::by_key::runs_to(call.keys_out, call.out, call.count_out),
                                              call.count, cub_detail::given_or<detail::is_equal>(call.equal),
                                              cub_detail::segmented_scan_of<result, Accum>(call.op, absent{}));
  }
};

template <class Accum, class Keys, class Values, class Out, class Equal, class Op, class Init>
struct native<scan_by_key_call<Accum, Keys, Values, Out, Equal, Op, Init>>
    : job_adapter<scan_by_key_call<Accum, Keys, Values, Out, Equal, Op, Init>, detail::by_key::chooser> {
  static constexpr const char* refusal =
      first_refusal(refusal_of_types<Keys, value_t<Keys>>, refusal_of_types<Values, Accum>);
  static constexpr const char* name = "scan_by_key";
  static constexpr const char* call_class = !is_narrow<Keys, Accum>   ? "wide"
                                            : std::is_pointer_v<Keys> ? "narrow"
                                                                      : "narrow iterator";

  template <class Call>
  static auto job(const Call& call) {
    using result = result_for<Op, value_t<Values>, Accum, unwrapped_t<Out>>;
    return detail::by_key::make_keyed<result>(
        call.keys, call.values, detail::by_key::items_to(call.out, !std::is_same_v<Init, absent>), call.count,
        call.equal, cub_detail::segmented_scan_of<result, Accum>(call.op, call.init));
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
