// Any associative operator, over one binary tree of the items' indices: it joins items 2i and 2i + 1, then those pairs
// and so on, and a node with no right child is its left child. A lane, a warp's step, a share and a block each cover an
// aligned power of two of indices, so each is a subtree. No policy, path, device or alignment can change the result.
#pragma once

#include <archpolicy/reduce/share.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class In, class Out, class Op, class Transform, class Result>
struct tree_reducer {
  using item = item_of<In>;
  using partial = accumulator_of<Result, Op>;
  static constexpr bool has_identity = false;
  static constexpr const char* kind =
      std::is_same_v<Op, plus> && std::is_same_v<Transform, unchanged> ? "/reproducible" : nullptr;
  static constexpr int registers = sizeof(item) <= 16 && sizeof(partial) <= 16 ? 64 : 128;

  In in;
  Out out;
  Op combine;
  Transform transform;
  partial init;

  // Past 16 items, the unrolled tree costs more registers than the wider load is worth.
  __host__ __device__ static constexpr int lane_items(int vectors) {
    constexpr std::size_t widest = sizeof(item) > sizeof(partial) / 4 ? sizeof(item) : sizeof(partial) / 4;
    int items = 1;
    while (items < 16 && 2 * items * widest <= std::size_t{vector_bytes} * vectors) items *= 2;
    return items;
  }

  static partition divide(std::int64_t length, int max_shares, int vectors) {
    const std::int64_t step = warp_size * lane_items(vectors);
    const std::int64_t span = step * ceil_power_of_two(ceil_div(length, step * max_shares));
    return {static_cast<int>(ceil_div(length, span)), span};
  }

  template <int Vectors, class Arch>
  __device__ partial total(Arch arch, In row, std::int64_t length, share local) const {
    constexpr int size = lane_items(Vectors);
    const int lane = local.lane();
    const int step = local.width * size;
    const std::int64_t begin = local.index * local.of.span;
    const std::int64_t end = begin + local.of.span < length ? begin + local.of.span : length;
    Op op = combine;

    // A binary counter of steps. While bit b of `steps` is set, lane b holds a finished subtree of 2^b steps.
    partial held{};
    partial value{};
    unsigned steps = 0;
#pragma unroll 1
    for (std::int64_t at = begin; at < end; at += step, ++steps) {
      // Reduce one step. Its lanes hold consecutive subtrees.
      value = lane_total<size>(row, at + lane * size, length, op);
      value = archpolicy::warp_reduce(arch, value, op, ceil_div(clamp_count(end - at, step), size), local.width);
      // Join it with the held subtrees that the count carries into, the smallest first. The last step joins them all.
      const bool is_last = at + step >= end;
      const unsigned carries = is_last ? steps : steps & ~(steps + 1);
#pragma unroll 1
      for (unsigned rest = carries; rest != 0; rest &= rest - 1) {
        const partial left = archpolicy::shuffle(held, __ffs(static_cast<int>(rest)) - 1);
        if (lane == 0) value = op(left, value);
      }
      if (is_last) break;
      const partial subtree = archpolicy::shuffle(value, 0);
      if (lane == __popc(carries)) held = subtree;
    }
    return value;
  }

  __device__ void finish(const batch& shape, std::int64_t row, const partial& sum) const {
    Out results = out;
    Op op = combine;
    results[row] = detail::convert<Result>(shape.length == 0 ? init : static_cast<partial>(op(init, sum)));
  }

 private:
  template <int N>
  __device__ partial lane_total(In row, std::int64_t first, std::int64_t length, Op& op) const {
    const int count = clamp_count(length - first, N);
    pack<item, N> items{};
    bool is_loaded = false;
    if constexpr (std::is_pointer_v<In> && N * sizeof(item) % vector_bytes == 0) {
      // The aligned vectors around an unaligned pack must not reach out of the row.
      const int margin = reinterpret_cast<std::uintptr_t>(row) % vector_bytes != 0 ? N : 0;
      is_loaded = first >= margin && first + N + margin <= length;
      if (is_loaded) items = archpolicy::load_unaligned_pack<N>(row + first);
    }
    if (!is_loaded) {
#pragma unroll
      for (int i = 0; i < N; ++i) {
        if (i < count) items[i] = row[first + i];
      }
    }
    Transform apply = transform;
    return count > 0 ? subtree<0, N>(items, count, op, apply) : partial{};
  }

  template <int First, int Size, class Items>
  __device__ static partial subtree(const Items& items, int count, Op& op, Transform& apply) {
    if constexpr (Size == 1) {
      return detail::to_accumulator<Result, Op>(apply(items[First]));
    } else {
      partial value = subtree<First, Size / 2>(items, count, op, apply);
      if (First + Size / 2 < count) value = op(value, subtree<First + Size / 2, Size / 2>(items, count, op, apply));
      return value;
    }
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
