// The adapters of the reductions of segments, over offsets and of one size.
#pragma once

#include <cub/iterator/arg_index_input_iterator.cuh>
#include <cub/thread/thread_operators.cuh>

#include <archpolicy/reduce/segments_path.cuh>
#include <archpolicy/routes/native/arg_reduce.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// The order of a `segment_extreme` by `cub::ArgMin` or `cub::ArgMax`, as in CUB. A program may specialise their
// operator. The functor's keys are `int`s, so it is told only which item is the earlier.
template <bool Largest, class Value>
struct functor_order {
  using key = Value;

  __device__ static key key_of(const Value& value) { return value; }

  // CUB's own operator keeps its left side unless the right one compares better, so a NaN goes on the right. With
  // constant keys, each of the two calls compiles to one comparison.
  __device__ static bool prefers_later(const Value& earlier, const Value& later) {
    using functor = std::conditional_t<Largest, cub::ArgMax, cub::ArgMin>;
    const cub::KeyValuePair<int, Value> first(0, earlier);
    const cub::KeyValuePair<int, Value> second(1, later);
    const bool in_order = functor{}(first, second).key != 0;
    const bool swapped = functor{}(second, first).key != 0;
    return in_order | (is_nan(earlier) & !is_nan(later) & swapped);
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

namespace {

template <class In>
constexpr bool is_indexing = false;
template <class... Types>
constexpr bool is_indexing<cub::ArgIndexInputIterator<Types...>> = true;

template <class Accum, class In, class Out, class Op, class Init, class Begins, class Ends>
struct native<segments_call<reduce_call<Accum, In, Out, Op, identity, Init>, Begins, Ends>>
    : job_adapter<segments_call<reduce_call<Accum, In, Out, Op, identity, Init>, Begins, Ends>,
                  detail::reduce::reduce_segments> {
  using whole = native<reduce_call<Accum, In, Out, Op, identity, Init>>;
  static constexpr const char* refusal =
      is_indexing<In> ? "CUB counts the keys of an ArgIndexInputIterator from each segment's start" : whole::refusal;
  static constexpr const char* name = "segment_reduce";
  static constexpr const char* call_class = segments_class<Accum, In>;

  template <class Call>
  static auto job(const Call& call) {
    using result = typename whole::result;
    using kind = operator_for<Op, Accum>;
    auto shape = detail::unwrap_segments(segments(call.count, call.begins, call.ends));
    using reducer = detail::reduce::segment_reducer<detail::input_of<In>, Out, decltype(shape), kind, detail::unchanged,
                                                    result, true>;
    return reducer{call.each.in, call.each.out,
                   shape,        cub_detail::segmented_scan_of<result, Accum>(call.each.op, absent{}),
                   {},           detail::to_accumulator<result, kind>(static_cast<Accum>(call.each.init))};
  }
};

// The sink takes the segment in place of the 0.
template <bool Largest, class Value, class In, class Sink, class Begins, class Ends>
struct native<segments_call<arg_reduce_call<Largest, true, Value, In, Sink>, Begins, Ends>>
    : job_adapter<segments_call<arg_reduce_call<Largest, true, Value, In, Sink>, Begins, Ends>,
                  detail::reduce::reduce_segments> {
  static constexpr const char* refusal = std::is_same_v<value_t<In>, Value> && detail::has_order_key<Value>
                                             ? refusal_of_types<In, Value>
                                             : "archpolicy's argmin and argmax take numbers";
  static constexpr const char* name = "segment_reduce";
  static constexpr const char* call_class = "arg";

  template <class Call>
  static auto job(const Call& call) {
    auto shape = detail::unwrap_segments(segments(call.count, call.begins, call.ends));
    return detail::reduce::segment_extreme<detail::input_of<In>, Sink, decltype(shape), int,
                                           functor_order<Largest, Value>>{call.each.in, call.each.sink, shape, {}};
  }
};

// Segments of one size are a batch.
template <class Call>
struct native<rows_call<Call>> : adapter {
  using whole = native<Call>;
  static constexpr const char* refusal = whole::refusal;
  static constexpr const char* name = "row_reduce";

  template <class Lazy>
  using chooser = detail::reduce::chooser<std::enable_if_t<sizeof(Lazy) != 0, detail::input_of<decltype(Call::in)>>,
                                          typename whole::row_output, typename whole::kind, typename whole::transform,
                                          typename whole::result>;

  template <class Lazy>
  static std::size_t scratch_up_to(const rows_call<Call>&, target code, long long items) {
    device gpu;
    return (current_device(gpu).ok() ? chooser<Lazy>::scratch_for_rows(code, gpu, items) : 0) +
           detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const rows_call<Call>& call, void* temp, std::size_t& bytes) {
    const batch shape{call.row_count, call.each.count};
    if (status valid = detail::check_shape("reduce", shape); !valid.ok()) return valid;
    detail::scratch memory(temp, bytes);
    const auto job = whole::template job<typename chooser<Lazy>::reducer>(call.each);
    return detail::run_chosen<chooser<Lazy>>(shape, job, {memory, call.stream});
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
