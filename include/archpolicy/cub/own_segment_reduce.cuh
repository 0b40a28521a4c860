// CUB's segmented reductions as jobs of our kernels. own_kernels.cuh says what each struct has.
#pragma once

#include <archpolicy/cub/own_arg_functor.cuh>
#include <archpolicy/reduce/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class In>
constexpr bool is_indexing = false;
template <class... Types>
constexpr bool is_indexing<cub::ArgIndexInputIterator<Types...>> = true;

template <class Accum, class In, class Out, class Begins, class Ends, class Op, class Init>
struct segment_reduce_arguments : own_call<In, Accum> {
  using whole = own_reduce<Accum, In, Out, Op, identity, Init>;
  static constexpr const char* refusal =
      is_indexing<In> ? "CUB counts the keys of an ArgIndexInputIterator from each segment's start" : whole::refusal;

  In in;
  Out out;
  long long count;
  Begins begins;
  Ends ends;
  Op op;
  Init init;
  cudaStream_t stream;

  auto job() const {
    using result = typename whole::result;
    using kind = operator_for<Op, Accum>;
    auto shape = detail::unwrap_segments(segments(count, begins, ends));
    return detail::reduce::segment_reducer<detail::input_of<In>, Out, decltype(shape), kind, detail::unchanged, result,
                                           true>{in,    out,
                                                 shape, cub_detail::restart_of<result, Accum>(op, absent{}),
                                                 {},    detail::to_accumulator<result, kind>(static_cast<Accum>(init))};
  }
};

// `Sink` takes the segment, the first of its best items as a `Value`, and that one's index, or -1 if there is none.
template <bool Largest, class Value, class In, class Sink, class Begins, class Ends>
struct segment_extreme_arguments : own_call<In, Value> {
  static constexpr const char* refusal = std::is_same_v<value_t<In>, Value> && detail::has_order_key<Value>
                                             ? own_call<In, Value>::refusal
                                             : "archpolicy's argmin and argmax take numbers";

  In in;
  Sink sink;
  long long count;
  Begins begins;
  Ends ends;
  cudaStream_t stream;

  auto job() const {
    auto shape = detail::unwrap_segments(segments(count, begins, ends));
    return detail::reduce::segment_extreme<detail::input_of<In>, Sink, decltype(shape), int,
                                           functor_order<Largest, Value>>{in, sink, shape, {}};
  }
};

template <class... Types>
using own_segment_reduce = own_job<segment_reduce_arguments<Types...>, detail::reduce::reduce_segments>;
template <bool Largest, class... Types>
using own_segment_extreme = own_job<segment_extreme_arguments<Largest, Types...>, detail::reduce::reduce_segments>;

// Segments of one size are a batch. The count of such a call is that of all their items.
template <class Arch, class In, class Out, class Kind, class Transform, class Result>
struct rows_on {
  using chooser = detail::reduce::chooser<detail::input_of<In>, Out, Kind, Transform, Result>;

  static std::size_t scratch_up_to(long long items) {
    device gpu;
    return (current_device(gpu).ok() ? chooser::scratch_for_rows(Arch::target, gpu, items) : 0) +
           detail::scratch_alignment;
  }

  static status run(detail::scratch&& memory, const typename chooser::reducer& job, const batch& shape,
                    cudaStream_t stream) {
    if (status valid = detail::check_shape("reduce", shape); !valid.ok()) return valid;
    return detail::run_chosen<chooser>(shape, job, {memory, stream});
  }
};

template <class Accum, class In, class Out, class Op, class Init>
struct own_row_reduce : own_reduce<Accum, In, Out, Op, identity, Init> {
  using whole = own_reduce<Accum, In, Out, Op, identity, Init>;
  template <class Arch>
  using on = rows_on<Arch, In, Out, typename whole::kind, typename whole::transform, typename whole::result>;
  static constexpr route ahead{always_own};

  long long rows;

  own_row_reduce(In from, Out to, long long row_count, int length, Op join, Init first, cudaStream_t queue)
      : whole(from, to, length, join, {}, first, queue), rows(row_count) {}

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long items) {
    return on<Arch>::scratch_up_to(items);
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    return on<Arch>::run({temp, bytes}, whole::template job<typename on<Arch>::chooser::reducer>(whole::out),
                         {rows, whole::count}, whole::stream);
  }
};

template <bool Largest, class Value, class In, class Sink>
struct own_row_extreme : own_extreme<Largest, Value, In, Sink> {
  using whole = own_extreme<Largest, Value, In, Sink>;
  template <class Arch>
  using on = rows_on<Arch, In, Sink, typename whole::kind, detail::unchanged, Value>;

  long long rows;

  own_row_extreme(In from, Sink to, long long row_count, int length, cudaStream_t queue)
      : whole(from, to, length, queue), rows(row_count) {}

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long items) {
    return on<Arch>::scratch_up_to(items);
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    return on<Arch>::run({temp, bytes}, {whole::in, whole::sink, nullptr, {}}, {rows, whole::count}, whole::stream);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
