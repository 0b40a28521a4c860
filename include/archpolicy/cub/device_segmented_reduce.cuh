// DeviceSegmentedReduce by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/segment_reduce.cuh>
#endif

#include <cub/device/device_segmented_reduce.cuh>

#include <climits>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// Writes our kernel's results as CUB would. An index of -1 says that the segment is empty.
template <class Out, class Pair, class Value>
struct to_pairs {
  Out out;
  Value when_empty;

  __device__ void operator()(std::int64_t segment, const Value& value, std::int64_t index) {
    out[segment] = index < 0 ? Pair(1, when_empty) : Pair(static_cast<int>(index), value);
  }
};

using segment_count = std::conditional_t<(CCCL_VERSION >= 3000000), std::int64_t, int>;

namespace {

template <class Policies>
struct segmented_reduce_forms {
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, class Op, class T,
            std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 Begins begins, Ends ends, Op op, T init,
                                                 cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::Reduce,
                            cub_detail::over_offsets(reduce_of(in, out, op, init), count, begins, ends, stream), in,
                            out, static_cast<segment_count>(items), begins, ends, op, init);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              Begins begins, Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::Sum,
                            cub_detail::over_offsets(reduce_of(in, out, sum_op{}, stored_t<Out, value_t<In>>{}), count,
                                                     begins, ends, stream),
                            in, out, static_cast<segment_count>(items), begins, ends);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              Begins begins, Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedReduce::Min,
        cub_detail::over_offsets(reduce_of(in, out, ::cuda::minimum<>{}, extremes<value_t<In>>::highest()), count,
                                 begins, ends, stream),
        in, out, static_cast<segment_count>(items), begins, ends);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              Begins begins, Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedReduce::Max,
        cub_detail::over_offsets(reduce_of(in, out, ::cuda::maximum<>{}, extremes<value_t<In>>::lowest()), count,
                                 begins, ends, stream),
        in, out, static_cast<segment_count>(items), begins, ends);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t ArgMin(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 Begins begins, Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::ArgMin,
                            cub_detail::over_offsets(extreme_of<false>(in, out), count, begins, ends, stream), in, out,
                            static_cast<segment_count>(items), begins, ends);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t ArgMax(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 Begins begins, Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::ArgMax,
                            cub_detail::over_offsets(extreme_of<true>(in, out), count, begins, ends, stream), in, out,
                            static_cast<segment_count>(items), begins, ends);
  }

#if CCCL_VERSION >= 3001000
  // Segments of one size.

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class T>
  CUB_RUNTIME_FUNCTION static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 int length, Op op, T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::Reduce,
                            over_rows(reduce_of(in, out, op, init), count, length, stream), in, out,
                            at_least_none(count), length, op, init);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out>
  CUB_RUNTIME_FUNCTION static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              int length, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedReduce::Sum,
        over_rows(reduce_of(in, out, sum_op{}, stored_t<Out, value_t<In>>{}), count, length, stream), in, out,
        at_least_none(count), length);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out>
  CUB_RUNTIME_FUNCTION static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              int length, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedReduce::Min,
        over_rows(reduce_of(in, out, ::cuda::minimum<>{}, extremes<value_t<In>>::highest()), count, length, stream), in,
        out, at_least_none(count), length);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out>
  CUB_RUNTIME_FUNCTION static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                              int length, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedReduce::Max,
        over_rows(reduce_of(in, out, ::cuda::maximum<>{}, extremes<value_t<In>>::lowest()), count, length, stream), in,
        out, at_least_none(count), length);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out>
  CUB_RUNTIME_FUNCTION static cudaError_t ArgMin(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 int length, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::ArgMin,
                            over_rows(row_extreme_of<false>(in, out), count, length, stream), in, out,
                            at_least_none(count), length);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out>
  CUB_RUNTIME_FUNCTION static cudaError_t ArgMax(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count,
                                                 int length, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedReduce::ArgMax,
                            over_rows(row_extreme_of<true>(in, out), count, length, stream), in, out,
                            at_least_none(count), length);
  }
#endif

 private:
  template <class In, class Out, class Op, class T>
  static auto reduce_of(In in, Out out, Op op, T init) {
    using call = reduce_call<accumulator_t<Op, value_t<In>, T>, unwrapped_t<In>, unwrapped_t<Out>, Op, identity, T>;
    return call{{}, cub_detail::unwrap(in), cub_detail::unwrap(out), 0, op, {}, init, nullptr};
  }

  template <bool Largest, bool ByFunctor, class Pair, class Value, class In, class Out>
  static auto pairs_of(In in, Out out) {
    using limits = extremes<value_t<In>>;
    using call = arg_reduce_call<Largest, ByFunctor, Value, unwrapped_t<In>, to_pairs<Out, Pair, value_t<In>>>;
    return call{{}, cub_detail::unwrap(in), {out, Largest ? limits::lowest() : limits::highest()}, 0, nullptr};
  }

  template <bool Largest, class In, class Out, class Pair = stored_t<Out, cub::KeyValuePair<int, value_t<In>>>>
  static auto extreme_of(In in, Out out) {
    return pairs_of<Largest, true, Pair, typename Pair::Value>(in, out);
  }

  template <bool Largest, class In, class Out, class Pair = stored_t<Out, ::cuda::std::pair<int, value_t<In>>>>
  static auto row_extreme_of(In in, Out out) {
    return pairs_of<Largest, false, Pair, typename Pair::second_type>(in, out);
  }

  template <class Call>
  static rows_call<Call> over_rows(Call each, std::int64_t count, int length, cudaStream_t stream) {
    each.count = length;
    // The count of items saturates, and leaves a bad shape to the route's own checks.
    const long long items =
        count <= 0 || length <= 0 ? 0 : detail::min_of<long long>(count, LLONG_MAX / length) * length;
    return {{}, each, at_least_none(count), items, stream};
  }
};

template <class Policies>
struct device_segmented_reduce : cub::DeviceSegmentedReduce, segmented_reduce_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, Reduce)
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, Sum)
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, Min)
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, Max)
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, ArgMin)
  ARCHPOLICY_DETAIL_PASS_ON_REST(segmented_reduce_forms, cub::DeviceSegmentedReduce, ArgMax)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceSegmentedReduce);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
