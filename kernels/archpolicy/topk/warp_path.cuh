// Short rows and k up to 32: a warp for each row. It guesses nothing, and its output is always sorted.
#pragma once

#include <archpolicy/common/type_class.cuh>
#include <archpolicy/topk/problem.cuh>
#include <archpolicy/topk/warp.cuh>

namespace archpolicy {

namespace kernels_detail::topk {

// A key that at least k lanes reach with their `best`.
template <class Arch, class Word>
__device__ __forceinline__ Word kth_of_lanes(Arch, Word best, unsigned k) {
  Word bound;
  Word rest = best;
  do {
    bound = warp_min(Arch{}, rest);
    if (rest == bound) rest = ~Word{0};
  } while (count_lanes(best <= bound) < k);
  return bound;
}

// The warp keeps the best k so far in order. Of each tile it lists the items that can still matter, and ranks them
// and the kept ones by comparing every pair. The list has room for a whole tile, and is nearly always little over k.
template <class Arch, class T>
__device__ __forceinline__ void search_as_warp(Arch, const problem<T>& call) {
  constexpr unsigned warps = Arch::policy.threads / warp_size;
  constexpr unsigned items = Arch::policy.items;
  static_assert(Arch::policy.threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
  using word = word_of<T>;
  using rank = rank_of<T, unsigned>;
  struct storage {
    rank kept[warp_size];
    rank list[warp_size * (items + 1)];
  };
  __shared__ storage of_warp[warps];
  storage& shared = of_warp[warp_index()];

  const std::int64_t row_index = std::int64_t{blockIdx.x} * warps + warp_index();
  if (row_index >= call.shape.rows) return;
  const row<T, unsigned> source(call, row_index);
  const unsigned lane = lane_index();

  unsigned kept = 0;
#pragma unroll 1
  for (unsigned tile = 0; tile < source.length; tile += warp_size * items) {
    const unsigned first = tile + lane;
    const unsigned left = source.length - tile;
    word keys[items];
#pragma unroll
    for (unsigned j = 0; j < items; ++j) keys[j] = j * warp_size + lane < left ? source.in[first + j * warp_size] : 0;
    word best = direction<T>::last_key;
#pragma unroll
    for (unsigned j = 0; j < items; ++j) {
      keys[j] = j * warp_size + lane < left ? call.order.key(keys[j]) : direction<T>::last_key;
      best = keys[j] < best ? keys[j] : best;
    }

    // Items are listed in order of position, so once k are listed that reach the bound, a later tie with it has lost.
    word bound = kth_of_lanes(Arch{}, best, source.k);
    unsigned ties_until = kept + source.k;
    if (kept > 0) {
      if (const word kth = shared.kept[kept - 1].key; kth <= bound) {
        bound = kth;
        ties_until = 0;
      }
      if (lane < kept) shared.list[lane] = shared.kept[lane];
    }
    unsigned listed = kept;
#pragma unroll
    for (unsigned j = 0; j < items; ++j) {
      // The places past the row's end rank after every item. They are listed only while there are fewer than k.
      const bool matters = keys[j] < bound || (keys[j] == bound && listed < ties_until);
      const unsigned lanes = __ballot_sync(all_lanes, matters);
      if (matters) shared.list[listed + count_below(lanes)] = {first + j * warp_size, keys[j]};
      listed += __popc(lanes);
    }
    __syncwarp();

#pragma unroll 1
    for (unsigned i = lane; i < listed; i += warp_size) {
      const rank item = shared.list[i];
      unsigned place = 0;
#pragma unroll 4
      for (unsigned j = 0; j < listed; ++j) place += shared.list[j] < item ? 1 : 0;
      if (place < source.k) shared.kept[place] = item;
    }
    kept = source.k;
    __syncwarp();
  }

  if (lane < kept) source.emit(lane, shared.kept[lane]);
  source.pad(lane, warp_size);
}

}  // namespace kernels_detail::topk

namespace paths {

/// Top-k with a warp for each row, for k up to 32.
template <class T>
struct topk_warp {
  static constexpr const char* name = "topk_warp";
  static constexpr const char* type_class = kernels_detail::type_class_of<T>();

  struct policy {
    int threads;
    int items;  // A lane's share of a tile.

    static constexpr const char* fields = "threads items";
  };

  __host__ __device__ static constexpr policy select(target) { return {128, 8}; }

  template <class Arch>
  __device__ static void run(Arch, const kernels_detail::topk::problem<T>& call) {
    search_as_warp(Arch{}, call);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    const auto& whole = request.whole;
    if (whole.k > warp_size) return status::decline("a warp keeps at most 32 items");
    if (whole.shape.length > kernels_detail::topk::max_narrow_length) {
      return status::decline("rows are too long for 32-bit positions");
    }
    if (request.memory.is_query()) return {};
    const std::int64_t rows_per_block = plan.policy().threads / warp_size;
    return plan.launch(kernels_detail::ceil_div(whole.shape.rows, rows_per_block), request.stream, whole);
  }
};

}  // namespace paths
}  // namespace archpolicy
