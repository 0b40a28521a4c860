// Conversions and accumulators for numbers.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/order.cuh>
#include <archpolicy/common/device/ptx_math.cuh>
#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/primitives/operators.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class T>
inline constexpr bool is_short_float = is_float<T> && sizeof(T) == 2;

template <class T>
inline constexpr bool is_integer = std::is_integral_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8;

// A static_cast that also works where the build has turned off the conversions of the 16-bit floats, as PyTorch's does.
template <class To, class From>
__host__ __device__ __forceinline__ To convert(const From& value) {
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else if constexpr (std::is_same_v<From, __half>) {
    return detail::convert<To>(::__half2float(value));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return detail::convert<To>(::__bfloat162float(value));
  } else if constexpr (std::is_same_v<To, __half>) {
    return ::__float2half_rn(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16>) {
    return ::__float2bfloat16_rn(static_cast<float>(value));
  } else {
    return static_cast<To>(value);
  }
}

template <class Result, class Op>
inline constexpr bool is_number_sum = std::is_same_v<Op, plus> && (is_integer<Result> || is_float<Result>);

// What `Op` works on for results of this type. Sums of integers are unsigned, so that they wrap, and sums of 16-bit
// floats are rounded once, at the end.
template <class Result, class Op>
using accumulator_of =
    std::conditional_t<!is_number_sum<Result, Op>, Result,
                       std::conditional_t<is_integer<Result>, unsigned_of<sizeof(Result) <= 4 ? 4 : 8>,
                                          std::conditional_t<is_short_float<Result>, float, Result>>>;

template <class Result, class Op, class T>
__host__ __device__ __forceinline__ accumulator_of<Result, Op> to_accumulator(const T& item) {
  if constexpr (is_integer<Result> && !std::is_integral_v<T>) {
    // A negative float has no unsigned value, so it becomes the signed result first.
    return detail::convert<accumulator_of<Result, Op>>(detail::convert<Result>(item));
  } else {
    return detail::convert<accumulator_of<Result, Op>>(item);
  }
}

template <class Arch, class T, int N>
inline constexpr bool suits_dp4a = is_integer<T> && sizeof(T) == 1 && N % 4 == 0 && Arch::target.has(feature::dp4a);

// The total of a pack's transformed items, in order.
template <class Result, class Arch, class T, int N, class Op, class Transform>
__device__ __forceinline__ accumulator_of<Result, Op> pack_total(Arch, const pack<T, N>& items, Op op,
                                                                 [[maybe_unused]] Transform transform) {
  using term = std::decay_t<decltype(transform(items[0]))>;
  if constexpr (is_number_sum<Result, Op> && is_integer<Result> && std::is_integral_v<term> && sizeof(term) <= 2) {
    int total = 0;  // An int holds a pack of narrow terms, for half the work of a 64-bit accumulator.
    if constexpr (suits_dp4a<Arch, T, N> && std::is_same_v<Transform, unchanged>) {
      const auto words = detail::bits_as<pack<std::uint32_t, N / 4>>(items);
#pragma unroll
      for (int i = 0; i < N / 4; ++i) total = static_cast<int>(dot_bytes<T>(total, words[i], 0x01010101));
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) total += transform(items[i]);
    }
    return detail::to_accumulator<Result, Op>(total);
  } else {
    auto total = detail::to_accumulator<Result, Op>(transform(items[0]));
#pragma unroll
    for (int i = 1; i < N; ++i) total = op(total, detail::to_accumulator<Result, Op>(transform(items[i])));
    return total;
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
