// Reduce and scan across a warp, or across each group of `width` lanes in it, where `width` is a power of two.
// All its lanes must make the call. Only a group's first `count` lanes have a value: `op` never sees the others'.
// `op` must be associative. Its left operand always comes from the lower lanes, so it need not be commutative.
#pragma once

#include <archpolicy/primitives/block_shape.cuh>
#include <archpolicy/primitives/operators.cuh>
#include <archpolicy/primitives/pack.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

inline constexpr unsigned all_lanes = 0xffffffff;

template <class T, class Move>
__device__ __forceinline__ T shuffle_words(const T& value, Move move) {
  constexpr int count = (sizeof(T) + 3) / 4;
  auto words = copy_bits<pack<unsigned, count>>(value);
#pragma unroll
  for (int i = 0; i < count; ++i) words[i] = move(words[i]);
  return copy_bits<T>(words);
}

template <class T, class Op>
inline constexpr bool suits_redux = std::is_integral_v<T> && sizeof(T) <= 4 &&
                                    (std::is_same_v<Op, plus> || std::is_same_v<Op, minimum> ||
                                     std::is_same_v<Op, maximum>);

template <int N>
inline constexpr bool suits_redux<pack<std::uint32_t, N>, maximum> = true;

// Inline PTX, because the intrinsics are not declared for targets that lack them.
template <class Arch, class T, class Op>
__device__ __forceinline__ T redux(Arch, T value, Op, bool has_value) {
  // Unsigned order is signed order with the sign flipped.
  constexpr unsigned flip = std::is_signed_v<T> && !std::is_same_v<Op, plus> ? 0x80000000 : 0;
  unsigned word = has_value ? static_cast<unsigned>(value) ^ flip : std::is_same_v<Op, minimum> ? 0xffffffff : 0;
  if constexpr (std::is_same_v<Op, plus>) {
    asm volatile("redux.sync.add.u32 %0, %0, 0xffffffff;" : "+r"(word));
  } else if constexpr (std::is_same_v<Op, minimum>) {
    asm volatile("redux.sync.min.u32 %0, %0, 0xffffffff;" : "+r"(word));
  } else {
    asm volatile("redux.sync.max.u32 %0, %0, 0xffffffff;" : "+r"(word));
  }
  return static_cast<T>(word ^ flip);
}

// A word at a time, among the lanes that are still level.
template <class Arch, int N>
__device__ __forceinline__ pack<std::uint32_t, N> redux(Arch arch, pack<std::uint32_t, N> value, maximum op,
                                                        bool has_value) {
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const std::uint32_t own = value[i];
    value[i] = redux(arch, own, op, has_value);
    has_value &= own == value[i];
  }
  return value;
}

}  // namespace detail

/// The value of lane `from` of the group, for any trivially copyable type with a default constructor.
template <class T>
__device__ __forceinline__ T shuffle(const T& value, int from, int width = warp_size) {
  return detail::shuffle_words(value, [=](unsigned word) { return __shfl_sync(detail::all_lanes, word, from, width); });
}

/// The total, in the group's first lane. It is the binary tree that joins lanes 2i and 2i + 1, then those pairs and so
/// on, and in which a node with no right child is its left child.
template <class Arch, class T, class Op>
__device__ __forceinline__ T warp_reduce([[maybe_unused]] Arch arch, T value, Op op, int count = warp_size,
                                         int width = warp_size) {
  const int lane = detail::thread_rank<Arch>() & (width - 1);
  count = detail::existing_threads<Arch>(count, detail::thread_rank<Arch>() - lane);
  if constexpr (detail::suits_redux<T, Op> && Arch::target.has(feature::redux_int)) {
    if (width == warp_size) return detail::redux(arch, value, op, lane < count);
  }
  const int end = count < width ? count : width;
  ARCHPOLICY_DETAIL_TRY_UNROLL()
  for (int step = 1; step < warp_size; step *= 2) {
    if (step >= width) break;
    const T right =
        detail::shuffle_words(value, [=](unsigned word) { return __shfl_down_sync(detail::all_lanes, word, step); });
    if (lane + step < end) value = op(value, right);
  }
  return value;
}

/// What a scan gives each thread that has a value.
template <class T>
struct scanned {
  T exclusive;  ///< The total of the threads before it. It means nothing in the first.
  T inclusive;  ///< The same with its own value.
  T total;      ///< Of all that have a value. Threads without one get this too.
};

/// Scans each group's values.
template <class Arch, class T, class Op>
__device__ __forceinline__ scanned<T> warp_scan(Arch, T value, Op op, int count = warp_size, int width = warp_size) {
  const int lane = detail::thread_rank<Arch>() & (width - 1);
  count = detail::existing_threads<Arch>(count, detail::thread_rank<Arch>() - lane);
  const auto below = [](const T& own, int step) {
    return detail::shuffle_words(own, [=](unsigned word) { return __shfl_up_sync(detail::all_lanes, word, step); });
  };
  ARCHPOLICY_DETAIL_TRY_UNROLL()
  for (int step = 1; step < warp_size; step *= 2) {
    if (step >= width) break;
    const T left = below(value, step);
    if (lane >= step && lane < count) value = op(left, value);
  }
  return {below(value, 1), value, shuffle(value, (count < width ? count : width) - 1, width)};
}

ARCHPOLICY_DETAIL_END_NAMESPACE
