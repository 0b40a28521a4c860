// What reduce and scan need to know of iterators and item types.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <utility>

#include <archpolicy/common/batch.cuh>
#include <archpolicy/common/order.cuh>
#include <archpolicy/primitives.cuh>

namespace archpolicy::kernels_detail {

template <class Iterator, class = void>
struct declared_item {
  using type = std::conditional_t<std::is_pointer_v<Iterator>, std::remove_cv_t<std::remove_pointer_t<Iterator>>, void>;
};
template <class Iterator>
struct declared_item<Iterator, std::void_t<typename Iterator::value_type>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

// An output iterator may declare no type, or an empty one that takes anything. One that cannot be read may declare what
// it stores after a transform, which is not what it takes.
template <class Iterator, class Otherwise, class Declared = typename declared_item<Iterator>::type>
using item_or = std::conditional_t<std::is_void_v<Declared> || std::is_empty_v<Declared> ||
                                       !std::is_convertible_v<decltype(std::declval<Iterator&>()[0]), Declared>,
                                   Otherwise, Declared>;

template <class In>
using item_of = item_or<In, std::decay_t<decltype(std::declval<In&>()[0])>>;

template <class In, class Out>
using result_of = item_or<Out, item_of<In>>;

// `T*` and `const T*` share their kernels.
template <class In>
using input_of = std::conditional_t<std::is_pointer_v<In>, const std::remove_pointer_t<In>*, In>;

struct unchanged {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& item) const {
    return item;
  }
};

// Whether consecutive items fill aligned vectors, from some item on.
template <class T>
inline constexpr bool fills_vectors = sizeof(T) == alignof(T) && sizeof(T) <= vector_bytes;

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
    return convert<To>(__half2float(value));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return convert<To>(__bfloat162float(value));
  } else if constexpr (std::is_same_v<To, __half>) {
    return __float2half_rn(static_cast<float>(value));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16>) {
    return __float2bfloat16_rn(static_cast<float>(value));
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
    return convert<accumulator_of<Result, Op>>(convert<Result>(item));  // A negative float has no unsigned value.
  } else {
    return convert<accumulator_of<Result, Op>>(item);
  }
}

template <class To, class From>
__device__ __forceinline__ To bits_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

// The form in which a pack crosses a branch or a loop. There the compiler would give each narrow item a register.
template <class T, int N>
using carried = std::conditional_t<(sizeof(T) < 4 && sizeof(T) * N % 4 == 0),
                                   pack<std::uint32_t, (sizeof(T) * N + 3) / 4>, pack<T, N>>;

// `sum` plus the bytes of `word`, as items of type `T`, each times the same byte of `weights`.
template <class T>
__device__ __forceinline__ std::uint32_t add_bytes(std::uint32_t sum, std::uint32_t word, std::uint32_t weights) {
  if constexpr (std::is_signed_v<T>) {
    asm("dp4a.s32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
  } else {
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(weights));
  }
  return sum;
}

template <class Arch, class T, int N>
inline constexpr bool suits_dp4a = is_integer<T> && sizeof(T) == 1 && N % 4 == 0 && Arch::target.has(feature::dp4a);

// The total of a pack's transformed items, in order.
template <class Result, class Arch, class T, int N, class Op, class Transform>
__device__ __forceinline__ accumulator_of<Result, Op> pack_total(Arch, const pack<T, N>& items, Op op,
                                                                 [[maybe_unused]] Transform transform) {
  using term = std::decay_t<decltype(transform(items[0]))>;
  if constexpr (is_number_sum<Result, Op> && is_integer<Result> && std::is_integral_v<term> && sizeof(term) <= 2) {
    int total = 0;  // Wide enough, and half the work of a 64-bit accumulator.
    if constexpr (suits_dp4a<Arch, T, N> && std::is_same_v<Transform, unchanged>) {
      const auto words = bits_as<pack<std::uint32_t, N / 4>>(items);
#pragma unroll
      for (int i = 0; i < N / 4; ++i) total = static_cast<int>(add_bytes<T>(total, words[i], 0x01010101));
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) total += transform(items[i]);
    }
    return to_accumulator<Result, Op>(total);
  } else {
    auto total = to_accumulator<Result, Op>(transform(items[0]));
#pragma unroll
    for (int i = 1; i < N; ++i) total = op(total, to_accumulator<Result, Op>(transform(items[i])));
    return total;
  }
}

// The total of `count` values, or of `N` if that is fewer, by the tree of `warp_reduce`. `N` is a power of two.
template <int N, class T, class Op>
__device__ __forceinline__ T tree_of(const T* from, int count, Op op) {
  T values[N] = {};
#pragma unroll
  for (int i = 0; i < N; ++i) {
    if (i < count) values[i] = from[i];
  }
#pragma unroll
  for (int step = 1; step < N; step *= 2) {
#pragma unroll
    for (int i = 0; i < N; i += 2 * step) {
      if (i + step < count) values[i] = op(values[i], values[i + step]);
    }
  }
  return values[0];
}

// Any other iterator passes.
template <class Iterator>
status check_pointer([[maybe_unused]] const char* algorithm, [[maybe_unused]] const char* argument,
                     [[maybe_unused]] const Iterator& items, [[maybe_unused]] bool is_used) {
  if constexpr (std::is_pointer_v<Iterator>) {
    constexpr std::size_t alignment = alignof(std::remove_pointer_t<Iterator>);
    if (is_used && items == nullptr) return bad_argument("%s: %s is null", algorithm, argument);
    if (is_used && reinterpret_cast<std::uintptr_t>(items) % alignment != 0) {
      return bad_argument("%s: %s is not aligned to the %zu bytes of its type", algorithm, argument, alignment);
    }
  }
  return {};
}

template <class Int>
__host__ __device__ constexpr Int clamp(Int value, Int least, Int most) {
  return value < least ? least : value < most ? value : most;
}

// How many of `size` places are filled when `left` items remain.
__host__ __device__ constexpr int filled(std::int64_t left, int size) {
  return static_cast<int>(clamp<std::int64_t>(left, 0, size));
}

// The least power of two that is at least `value`.
__host__ __device__ constexpr std::int64_t ceil_power_of_two(std::int64_t value) {
  std::int64_t power = 1;
  while (power < value) power *= 2;
  return power;
}

}  // namespace archpolicy::kernels_detail
