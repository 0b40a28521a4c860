// The adapters of the reductions to a value.
#pragma once

#include <archpolicy/reduce/enqueue.cuh>
#include <archpolicy/routes/native/common.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// CUB asks no more of a reduction's output than `*out = result`.
template <class Out>
struct only_result {
  Out out;

  __device__ decltype(auto) operator[](std::int64_t) { return *out; }
};

namespace {

// An adapter on the paths of reduce. It has the `kind`, `transform`, `result` and `output` of their chooser, and
// `job<Reducer>(call)`.
template <class Call>
struct reduce_adapter : adapter {
  template <class Lazy, class Self = std::enable_if_t<sizeof(Lazy) != 0, native<Call>>>
  using chooser = detail::one_row_chooser<
      detail::reduce::chooser<detail::input_of<decltype(Call::in)>, typename Self::output, typename Self::kind,
                              typename Self::transform, typename Self::result>>;

  template <class Lazy>
  static std::size_t scratch_up_to(const Call&, target code, long long count) {
    return chooser<Lazy>::scratch_up_to(code, count) + detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const Call& call, void* temp, std::size_t& bytes) {
    if (status valid = detail::check_shape("reduce", call.count); !valid.ok()) return valid;
    detail::scratch memory(temp, bytes);
    const auto job = native<Call>::template job<typename chooser<Lazy>::reducer>(call);
    return detail::run_chosen<chooser<Lazy>>(batch(call.count), job, {memory, call.stream});
  }
};

template <class Accum, class In, class Out, class Op, class Transform, class Init>
struct native<reduce_call<Accum, In, Out, Op, Transform, Init>>
    : reduce_adapter<reduce_call<Accum, In, Out, Op, Transform, Init>> {
  // For no items CUB writes `init` itself, so that must survive its trip through the accumulator.
  static constexpr bool keeps_init = [] {
    if constexpr (std::is_arithmetic_v<Init> && std::is_arithmetic_v<Accum>) {
      return std::is_same_v<std::common_type_t<Init, Accum>, Accum> &&
             (std::is_same_v<Init, Accum> || sizeof(Init) < sizeof(Accum) || std::is_same_v<Out, Accum*>);
    } else {
      return std::is_same_v<Init, Accum>;
    }
  }();
  static constexpr const char* refusal =
      keeps_init ? refusal_of_types<In, Accum> : "the accumulator cannot hold the initial value";
  static constexpr const char* name = "reduce";
  static constexpr const char* call_class = std::is_pointer_v<In> && std::is_same_v<Transform, identity> ? "pointer"
                                            : sizeof(Accum) <= 4                                         ? "computed"
                                                                 : "wide computed";

  static constexpr bool is_plain = std::is_same_v<Transform, identity> && detail::has_order_key<value_t<In>>;
  using result = std::conditional_t<is_plain, result_for<Op, value_t<In>, Accum, Out>, Accum>;
  using output = std::conditional_t<std::is_pointer_v<Out>, Out, only_result<Out>>;
  using row_output = Out;
  // Our own operators have faster instructions for integers.
  static constexpr bool compares = is_plain && detail::is_integer<Accum> && std::is_same_v<value_t<In>, Accum>;
  static constexpr bool is_max = compares && is_any_of<Op, ::cuda::maximum<>, ::cuda::maximum<Accum>>;
  static constexpr bool is_min = compares && is_any_of<Op, ::cuda::minimum<>, ::cuda::minimum<Accum>>;
  using other_op = std::conditional_t<is_max, maximum, std::conditional_t<is_min, minimum, op_wrapper<Accum, Op>>>;
  using transform = std::conditional_t<(is_plain && adds_numbers<Op, Accum>) || is_max || is_min, detail::unchanged,
                                       transform_wrapper<Accum, Transform>>;
  using kind = std::conditional_t<adds_numbers<Op, Accum>, plus, detail::reduce::commutative<other_op>>;

  template <class Reducer>
  static Reducer job(const reduce_call<Accum, In, Out, Op, Transform, Init>& call) {
    const decltype(Reducer::out) out{call.out};
    const auto first = static_cast<Accum>(call.init);
    if constexpr (is_max || is_min) {
      return {call.in, out, {}, {}, {first, true}};
    } else if constexpr (!adds_numbers<Op, Accum>) {
      return {call.in, out, {call.op}, {call.transform}, {first, true}};
    } else if constexpr (is_plain) {
      return {call.in, out, {}, {}, detail::to_accumulator<result, plus>(first)};
    } else {
      return {call.in, out, {}, {call.transform}, detail::to_accumulator<result, plus>(first)};
    }
  }
};

template <class Accum, class In, class Out, class Op>
struct native<indexed_reduce_call<Accum, In, Out, Op>> : reduce_adapter<indexed_reduce_call<Accum, In, Out, Op>> {
  static constexpr const char* refusal = refusal_of_types<In, Accum>;
  static constexpr const char* name = "arg_reduce";

  using kind = detail::reduce::commutative<decltype(Op::join)>;
  using transform = Op;
  using result = Accum;
  using output = Out;

  template <class Reducer>
  static Reducer job(const indexed_reduce_call<Accum, In, Out, Op>& call) {
    return {call.in, call.out, call.op.join, call.op, {}};
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
