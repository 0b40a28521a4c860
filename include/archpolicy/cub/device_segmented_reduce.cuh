// DeviceSegmentedReduce by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/stock_route.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_segment_reduce.cuh>
#endif

#include <cub/device/device_segmented_reduce.cuh>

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

// It saturates, and leaves a bad shape to the route's own checks.
constexpr long long items_of(std::int64_t rows, int length) {
  return rows <= 0 || length <= 0 ? 0 : detail::lesser<long long>(rows, LLONG_MAX / length) * length;
}

namespace {

template <class Policies>
struct segmented_reduce_forms {
  template <class In, class Out, class Begins, class Ends, class Op, class T,
            std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins,
                            Ends ends, Op op, T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Reduce", temp);
    count = cub_detail::at_least_none(count);
    using own =
        own_segment_reduce<accumulator_t<Op, value_t<In>, T>, unwrapped_t<In>, unwrapped_t<Out>, Begins, Ends, Op, T>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), static_cast<long long>(count), begins, ends, op, init,
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Reduce(data, size, in, out, static_cast<segment_count>(items), begins,
                                                    ends, op, init, on);
        });
  }

  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins, Ends ends,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Sum", temp);
    count = cub_detail::at_least_none(count);
    using own =
        own_segment_reduce<accumulator_t<::cuda::std::plus<>, value_t<In>, stored_t<Out, value_t<In>>>, unwrapped_t<In>,
                           unwrapped_t<Out>, Begins, Ends, ::cuda::std::plus<>, stored_t<Out, value_t<In>>>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), static_cast<long long>(count), begins, ends,
            ::cuda::std::plus<>{}, stored_t<Out, value_t<In>>{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Sum(data, size, in, out, static_cast<segment_count>(items), begins, ends,
                                                 on);
        });
  }

  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins, Ends ends,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Min", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_reduce<accumulator_t<::cuda::minimum<>, value_t<In>, value_t<In>>, unwrapped_t<In>,
                                   unwrapped_t<Out>, Begins, Ends, ::cuda::minimum<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), static_cast<long long>(count), begins, ends,
            ::cuda::minimum<>{}, extremes<value_t<In>>::highest(), stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Min(data, size, in, out, static_cast<segment_count>(items), begins, ends,
                                                 on);
        });
  }

  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins, Ends ends,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Max", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_reduce<accumulator_t<::cuda::maximum<>, value_t<In>, value_t<In>>, unwrapped_t<In>,
                                   unwrapped_t<Out>, Begins, Ends, ::cuda::maximum<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), static_cast<long long>(count), begins, ends,
            ::cuda::maximum<>{}, extremes<value_t<In>>::lowest(), stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Max(data, size, in, out, static_cast<segment_count>(items), begins, ends,
                                                 on);
        });
  }

  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t ArgMin(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins,
                            Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::ArgMin", temp);
    count = cub_detail::at_least_none(count);
    using pair = stored_t<Out, cub::KeyValuePair<int, value_t<In>>>;
    using sink = to_pairs<Out, pair, value_t<In>>;
    using own = own_segment_extreme<false, typename pair::Value, unwrapped_t<In>, sink, Begins, Ends>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), sink{out, extremes<value_t<In>>::highest()}, static_cast<long long>(count), begins,
            ends, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::ArgMin(data, size, in, out, static_cast<segment_count>(items), begins,
                                                    ends, on);
        });
  }

  template <class In, class Out, class Begins, class Ends, std::enable_if_t<!std::is_integral_v<Begins>, int> = 0>
  static cudaError_t ArgMax(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, Begins begins,
                            Ends ends, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::ArgMax", temp);
    count = cub_detail::at_least_none(count);
    using pair = stored_t<Out, cub::KeyValuePair<int, value_t<In>>>;
    using sink = to_pairs<Out, pair, value_t<In>>;
    using own = own_segment_extreme<true, typename pair::Value, unwrapped_t<In>, sink, Begins, Ends>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), sink{out, extremes<value_t<In>>::lowest()}, static_cast<long long>(count), begins,
            ends, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::ArgMax(data, size, in, out, static_cast<segment_count>(items), begins,
                                                    ends, on);
        });
  }

#if CCCL_VERSION >= 3001000
  // Segments of one size.

  template <class In, class Out, class Op, class T>
  static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length, Op op,
                            T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Reduce", temp);
    count = cub_detail::at_least_none(count);
    using own = own_row_reduce<accumulator_t<Op, value_t<In>, T>, unwrapped_t<In>, unwrapped_t<Out>, Op, T>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), count, length, op, init, stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Reduce(data, size, in, out, count, length, op, init, on);
        });
  }

  template <class In, class Out>
  static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Sum", temp);
    count = cub_detail::at_least_none(count);
    using own = own_row_reduce<accumulator_t<::cuda::std::plus<>, value_t<In>, stored_t<Out, value_t<In>>>,
                               unwrapped_t<In>, unwrapped_t<Out>, ::cuda::std::plus<>, stored_t<Out, value_t<In>>>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), count, length, ::cuda::std::plus<>{},
            stored_t<Out, value_t<In>>{}, stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Sum(data, size, in, out, count, length, on);
        });
  }

  template <class In, class Out>
  static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Min", temp);
    count = cub_detail::at_least_none(count);
    using own = own_row_reduce<accumulator_t<::cuda::minimum<>, value_t<In>, value_t<In>>, unwrapped_t<In>,
                               unwrapped_t<Out>, ::cuda::minimum<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), count, length, ::cuda::minimum<>{},
            extremes<value_t<In>>::highest(), stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Min(data, size, in, out, count, length, on);
        });
  }

  template <class In, class Out>
  static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length,
                         cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::Max", temp);
    count = cub_detail::at_least_none(count);
    using own = own_row_reduce<accumulator_t<::cuda::maximum<>, value_t<In>, value_t<In>>, unwrapped_t<In>,
                               unwrapped_t<Out>, ::cuda::maximum<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), cub_detail::unwrap(out), count, length, ::cuda::maximum<>{},
            extremes<value_t<In>>::lowest(), stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::Max(data, size, in, out, count, length, on);
        });
  }

  template <class In, class Out>
  static cudaError_t ArgMin(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length,
                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::ArgMin", temp);
    count = cub_detail::at_least_none(count);
    using pair = stored_t<Out, ::cuda::std::pair<int, value_t<In>>>;
    using sink = to_pairs<Out, pair, value_t<In>>;
    using own = own_row_extreme<false, typename pair::second_type, unwrapped_t<In>, sink>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), sink{out, extremes<value_t<In>>::highest()}, count, length, stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::ArgMin(data, size, in, out, count, length, on);
        });
  }

  template <class In, class Out>
  static cudaError_t ArgMax(void* temp, std::size_t& bytes, In in, Out out, std::int64_t count, int length,
                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedReduce::ArgMax", temp);
    count = cub_detail::at_least_none(count);
    using pair = stored_t<Out, ::cuda::std::pair<int, value_t<In>>>;
    using sink = to_pairs<Out, pair, value_t<In>>;
    using own = own_row_extreme<true, typename pair::second_type, unwrapped_t<In>, sink>;
    return cub_detail::own_or_stock<Policies, fixed_segments_call, In>(
        temp, bytes, cub_detail::items_of(count, length), stream,
        own(cub_detail::unwrap(in), sink{out, extremes<value_t<In>>::lowest()}, count, length, stream),
        [&](auto data, std::size_t& size, long long, cudaStream_t on) {
          return cub::DeviceSegmentedReduce::ArgMax(data, size, in, out, count, length, on);
        });
  }
#endif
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

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
