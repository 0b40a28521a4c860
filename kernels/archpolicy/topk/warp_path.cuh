// Short rows and k up to 32: a warp for each row. It guesses nothing, and its output is always sorted.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/topk/params.cuh>
#include <archpolicy/topk/thresholds.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// The unique key of a 16-bit key fits one word, at the price of a limit on the row's length.
template <class T>
using short_word = unsigned_of<(sizeof(T) <= 2 ? 2 : 4)>;
template <class T>
using short_key = unique_key<std::conditional_t<sizeof(T) <= 2, short_word<T>, word_of<T>>, short_word<T>>;
template <class T>
inline constexpr std::int64_t max_warp_length = sizeof(T) <= 2 ? 1 << 16 : max_narrow_length;

template <class T>
__device__ __forceinline__ short_key<T> make_short_key(unsigned position, word_of<T> key) {
  return {static_cast<short_word<T>>(position), static_cast<decltype(short_key<T>::key)>(key)};
}

// Returns a key that at least k lanes reach with their `best`, and at most a little worse than the k-th of those.
template <class T, class Arch>
__device__ __forceinline__ word_of<T> near_kth_of_lanes(Arch, word_of<T> best, unsigned k) {
  using word = word_of<T>;
  constexpr int spare_bits = 8 * (sizeof(word) - sizeof(T));
  // The lane in the lowest bits makes the keys distinct. Subtracting the minimum plus 1 wraps it to the largest word.
  const word tagged = (best << spare_bits & ~word{warp_size - 1}) | lane_index();
  word rest = tagged;
  ARCHPOLICY_DETAIL_TRY_UNROLL(4)
  for (unsigned taken = 0; taken < k; ++taken) rest -= warp_min(Arch{}, rest) + 1;
  return ((tagged - rest - 1) | (warp_size - 1)) >> spare_bits;
}

// Lists the valid items of a tile that reach the k-th of the lanes' best, and returns how many. They are listed in
// order of position, so once there are k, a later tie with that bound has lost.
template <class T, class Arch, unsigned Items>
__device__ __forceinline__ unsigned list_despite_ties(Arch, const word_of<T> (&keys)[Items], word_of<T> best,
                                                      unsigned valid, unsigned first, unsigned k, short_key<T>* list) {
  using word = word_of<T>;
  word bound;
  word rest = best;
  do {
    bound = warp_min(Arch{}, rest);
    if (rest == bound) rest = ~word{0};
  } while (count_lanes(best <= bound) < k);

  unsigned listed = 0;
#pragma unroll
  for (unsigned j = 0; j < Items; ++j) {
    const bool matters = (valid & 1u << j) != 0 && (keys[j] < bound || (keys[j] == bound && listed < k));
    const unsigned lanes = __ballot_sync(all_lanes, matters);
    if (matters) list[listed + count_below(lanes)] = make_short_key<T>(first + j * warp_size, keys[j]);
    listed += __popc(lanes);
  }
  return listed;
}

inline constexpr int default_warp_items = 8;  // The chooser's thresholds count tiles of this many items a lane.

// Top-k with a warp for each row, for k up to 32.
template <class Source>
struct topk_warp : path_family {
  using T = item_in<Source>;
  static constexpr const char* name = "topk_warp";
  static constexpr const char* type_class = class_of_source<Source>;

  struct policy {
    int threads;
    int items;  // A lane's share of a tile.

    ARCHPOLICY_FIELDS(threads, items);
  };

  __host__ __device__ static constexpr policy select(target t) { return {small_block(t), default_warp_items}; }

  // The warp keeps the best k so far in order. Of each tile it lists the items that can still matter, and ranks them
  // and the kept ones by comparing every pair. The list has room for a whole tile, and is nearly always little over k.
  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args) {
    constexpr unsigned warps = Arch::policy.threads / warp_size;
    constexpr unsigned items = Arch::policy.items;
    static_assert(Arch::policy.threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
    static_assert(items <= 16 && (items & (items - 1)) == 0, "archpolicy: 'items' must be 1, 2, 4, 8 or 16");
    using word = word_of<T>;
    using unique_key = short_key<T>;
    struct alignas(16) storage {
      unique_key kept[warp_size];
      unique_key list[warp_size * (items + 1)];
    };
    __shared__ storage of_warp[warps];

    // Find the warp's row. The shuffle makes its index warp-uniform, so the row lives in uniform registers.
    const unsigned warp = archpolicy::shuffle(warp_index(), 0);
    storage& shared = of_warp[warp];
    const std::int64_t row_index = std::int64_t{blockIdx.x} * warps + warp;
    if (row_index >= args.shape.rows) return;
    const auto source = row<Source, unsigned>::at(args, row_index);
    const unsigned lane = lane_index();

    unsigned kept = 0;
#pragma unroll 1
    for (unsigned start = 0; start < source.length && source.k > 0; start += warp_size * items) {
      // Load the tile as keys. An item that is past the row's end, or masked out, gets the worst key.
      const unsigned first = start + lane;
      word keys[items];
      unsigned valid = (1u << items) - 1;
      const bool is_whole = source.length - start >= warp_size * items;
      if (is_whole) {
#pragma unroll
        for (unsigned j = 0; j < items; ++j) keys[j] = source.item(wide_position{first} + j * warp_size);
      } else {
        valid = (1u << (source.length - start + warp_size - 1 - lane) / warp_size) - 1;
#pragma unroll
        for (unsigned j = 0; j < items; ++j) keys[j] = source.item(min_of(first + j * warp_size, source.length - 1));
      }
      if constexpr (is_masked<Source>) {
#pragma unroll
        for (unsigned j = 0; j < items; ++j) {
          if (source.admitted(min_of(first + j * warp_size, source.length - 1), 1) == 0) valid &= ~(1u << j);
        }
      }
#pragma unroll
      for (word& item : keys) item = args.order.key(item);
      if (is_masked<Source> || !is_whole) {
#pragma unroll
        for (unsigned j = 0; j < items; ++j) keys[j] = (valid & 1u << j) != 0 ? keys[j] : direction<T>::last_key;
      }

      // Bound the keys that can still win, by the lanes' best keys and by the k-th item so far.
      word best = keys[0];
#pragma unroll
      for (unsigned j = 1; j < items; ++j) best = min_of(best, keys[j]);
      word bound = near_kth_of_lanes<T>(Arch{}, best, source.k);
      if (kept == source.k) {
        // A tie with the k-th item so far has lost to it.
        const word kth = shared.kept[kept - 1].key;
        if (warp_uniform(kth == 0)) break;
        bound = min_of<word>(bound, kth - 1);
      }

      // List the kept items, and those within the bound. Over two a lane suggest ties, which are cut first.
      if (lane < kept) shared.list[lane] = shared.kept[lane];
      unsigned hits = 0;
#pragma unroll
      for (unsigned j = 0; j < items; ++j) {
        if (keys[j] <= bound) hits |= 1u << j;
      }
      hits &= valid;
      unsigned slot = warp_prefix_sum(Arch{}, static_cast<unsigned>(__popc(hits)));
      unsigned listed = archpolicy::shuffle(slot, warp_size - 1);
      if (warp_uniform(listed > 2 * warp_size)) {
        listed = list_despite_ties<T>(Arch{}, keys, best, valid, first, source.k, shared.list + kept);
      } else {
        while (hits != 0) {
          const unsigned j = 31 - __clz(static_cast<int>(hits));
          hits ^= 1u << j;
          shared.list[kept + --slot] = make_short_key<T>(first + j * warp_size, detail::pick(keys, j));
        }
      }
      listed += kept;
      __syncwarp();

      // Rank the list by comparing every pair, and keep the best k.
#pragma unroll 1
      for (unsigned i = lane; i < listed; i += warp_size) {
        const unique_key item = shared.list[i];
        unsigned rank = 0;
#pragma unroll 4
        for (unsigned j = 0; j < listed; ++j) rank += shared.list[j] < item ? 1 : 0;
        if (rank < source.k) shared.kept[rank] = item;
      }
      kept = min_of(listed, source.k);
      __syncwarp();
    }

    // Write the kept items, which are in order, and pad a short row.
    if (lane < kept) source.emit(lane, {shared.kept[lane].position, shared.kept[lane].key});
    if (is_masked<Source> || args.is_ragged) source.pad(kept, args.k, lane, warp_size);
  }

  using schedule = basic_schedule;

  static constexpr bool suits(const thresholds& p, const device& gpu, target, const problem& shape) {
    constexpr int max_k = 24;  // Nearer to 32, the warp ranks several times k items in pairs.
    constexpr std::int64_t tile = default_warp_items * warp_size;
    const std::int64_t tile_items = clamp<std::int64_t>(shape.length, warp_size, tile);
    return shape.k <= max_k && shape.rows <= std::int64_t{p.warp_rows_per_sm} * gpu.sm_count * tile_items / tile &&
           ceil_div(shape.length, tile) * (shape.k + p.warp_tile_steps) <= p.warp_steps;
  }

  static schedule schedule_for(const resources<policy>&, const problem& p) {
    if (p.k > warp_size) return refuse<schedule>("a warp keeps at most 32 items");
    return p.length > max_warp_length<T> ? refuse<schedule>("the rows are too long for a warp's positions")
                                         : schedule{};
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule&, const problem& p, const Job& job, const Context& ctx) {
    return plan.launch(ceil_div<std::int64_t>(p.rows, plan.policy().threads / warp_size), ctx.stream, job);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
