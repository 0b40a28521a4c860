// A warp's reduce or scan of the items of a window. It moves a tile at a time through shared memory, where each lane
// scans consecutive items and starts again at every head. So the time does not depend on where the segments end.
//
// A `Job` has:
//
//   in, shape                   Its input, and its `segments`.
//   partial, term(item, index)  What is joined, and how an item becomes one.
//   scan                        A `segmented_scan`.
//   pads_with_identity          Whether it is a sum of its own items, so that -0 can fill a tile.
//   commutes                    Whether the operator may take the terms in any order.
//   is_scan                     If so, it has `out`, `is_exclusive` and `result(total)`.
//                               If not, it has `finish(segment, total)`, where the total of no items does not exist.
#pragma once

#include <archpolicy/common/device/l2_hints.cuh>
#include <archpolicy/common/device/segment_window.cuh>
#include <archpolicy/common/device/segmented_scan.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// All lanes make each call. `Items` is odd, which spreads the lanes over all the banks.
template <class Arch, class Job, int Items, int Vectors>
class segment_walk {
  using in_type = decltype(Job::in);
  using item = item_of<in_type>;
  using partial = typename Job::partial;
  using scanner = decltype(Job::scan);
  static_assert(Items % 2 == 1 && Items < 32, "archpolicy: segments need an odd number of 'items' below 32");

 public:
  using window_type = segment_window<Arch, decltype(Job::shape)>;
  static constexpr int tile_size = Items * warp_size;
  static constexpr int max_walk_items = 1 << 30;  // One call of `walk` counts its positions in an `int`.

  struct storage {
    std::int64_t shifts[max_window_segments];  // From position to index, for each segment that has items.
    unsigned heads[warp_size];                 // A bit for each position of the tile.
    alignas(partial) unsigned char tile[tile_size * sizeof(partial)];
  };

  __device__ segment_walk(storage& shared, const Job& job) : shared_(shared), job_(job) {}

  // Does `size` items from `from` on. `carry` is the total so far of a segment that `from` cuts, and becomes that of
  // the last segment. Returns whether that one goes on.
  __device__ bool walk(const window_type& window, std::int64_t from, int size, partial& carry) {
    const span at = span_of(window, from, size);
    const std::int64_t first_segment = window.first;
#pragma unroll 1
    for (int position = 0, count = 0; position < size; position += count) {
      bool is_whole = false;
      if constexpr (!Job::is_scan && Job::commutes) {
        // A stretch of one segment that is half a tile or more, or all that is left, is reduced without a tile.
        unsigned end = size;
#pragma unroll
        for (const int each : at.end) end = each > position ? min_of<unsigned>(end, each) : end;
        count = static_cast<int>(detail::warp_min(Arch{}, end)) - position;
        is_whole = warp_uniform(count >= min_of(tile_size / 2, size - position));
        if (is_whole) {
          const int heads = at.heads_before(position + 1);
          const partial total = unordered_total((at.gathers ? shared_.shifts[heads - 1] : at.origin) + position, count);
          job_.scan.add(carry, total, heads != at.heads_before(position));
        }
      }
      // Anything else takes a segmented scan of the next tile.
      if (!is_whole) {
        count = min_of(tile_size, size - position);
        do_tile<true, true>(at, position, count, carry, true);
      }
      // A reduce writes the result of each segment that ended there.
      if constexpr (!Job::is_scan) {
#pragma unroll
        for (int k = 0; k < lane_segments; ++k) {
          const unsigned last = at.end[k] - position - 1;
          if (last >= static_cast<unsigned>(count)) continue;
          partial total = carry;
          if (!is_whole) total = tile()[last];
          job_.finish(first_segment + window_type::slot(k), {total, true});
        }
      }
    }

    bool continues = false;
#pragma unroll
    for (int k = 0; k < lane_segments; ++k) continues |= at.begin[k] < size && at.end[k] > size;
    return warp_uniform(continues);
  }

  // The total of some consecutive items, of which there is at least one.
  __device__ partial total(std::int64_t first, std::int64_t count) {
    if constexpr (Job::commutes) {
      return unordered_total(first, count);
    } else {
      partial sum{};
#pragma unroll 1
      for (std::int64_t done = 0; done < count; done += tile_size) {
        do_tile<false, false>({first + done}, 0, clamp_count(count - done, tile_size), sum, done > 0);
      }
      return sum;
    }
  }

  // Scans some consecutive items of one segment. `carry` is the total of its earlier ones.
  __device__ void scan(std::int64_t first, std::int64_t count, optional_total<partial> carry) {
#pragma unroll 1
    for (std::int64_t done = 0; done < count; done += tile_size) {
      do_tile<false, true>({first + done}, 0, clamp_count(count - done, tile_size), carry.value,
                           done > 0 || carry.exists);
    }
  }

 private:
  // Each segment's positions, counted from the first of a walk and cut off just outside it.
  struct span {
    std::int64_t origin;
    bool gathers = false;
    int begin[lane_segments] = {};
    int end[lane_segments] = {};

    __device__ int heads_before(int position) const {
      int heads = 0;
#pragma unroll
      for (const int each : begin) heads += count_lanes(each < position);
      return heads;
    }
  };

  __device__ span span_of(const window_type& window, std::int64_t from, int size) {
    span at{static_cast<std::int64_t>(window.origin) + from, !window.is_contiguous};
    if (window.is_contiguous) {
      const auto origin = static_cast<typename window_type::offset>(at.origin);
      const auto position_of = [origin](auto offset, int limit) {
        return offset < origin ? -1
                               : static_cast<int>(min_of<typename window_type::distance>(
                                     window_type::between(origin, offset), limit));
      };
#pragma unroll
      for (int k = 0; k < lane_segments; ++k) {
        at.begin[k] = window.has_items(k) ? position_of(window.begin[k], size) : size;
        at.end[k] = window.has_items(k) ? position_of(window.end[k], size + 1) : 0;
      }
      return at;
    }

    // The segments have gaps or overlap, so each that has items notes its shift from position to index.
    unsigned filled = 0;
    __syncwarp();
    window.for_each_start([&](int k, std::int64_t position) {
      const bool has_items = window.has_items(k);
      const std::int64_t start = position - from;
      at.begin[k] = has_items ? clamp_count(start + 1, size + 1) - 1 : size;
      at.end[k] = has_items ? clamp_count(start + window.length(k), size + 1) : 0;
      const unsigned lanes = __ballot_sync(all_lanes, has_items);
      if (has_items) shared_.shifts[filled + count_below(lanes)] = static_cast<std::int64_t>(window.begin[k]) - start;
      filled += __popc(lanes);
    });
    __syncwarp();
    return at;
  }

  __device__ partial* tile() const { return reinterpret_cast<partial*>(shared_.tile); }
  __device__ static int lane() { return static_cast<int>(lane_index()); }

  // For a window whose items are not consecutive. It calls `start(index)` for some items of the tile, so that their
  // loads overlap, and then `finish(position, index, what that returned)` for each.
  template <class Start, class Finish>
  __device__ void gather(const span& at, int position, int count, Start start, Finish finish) const {
    constexpr int rows = min_of(Items, 7);  // More loads in flight would each hold a 64-bit index in registers.
    int segment = at.heads_before(position) - 1;
#pragma unroll 1
    for (int first = lane(); first - lane() < count; first += rows * warp_size) {
      std::int64_t index[rows] = {};
      decltype(start(0)) started[rows] = {};
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        const int local = first + i * warp_size;
        if (local >= count) continue;
        const unsigned heads = shared_.heads[local / warp_size];
        index[i] = shared_.shifts[segment + __popc(heads << (warp_size - 1 - lane()))] + position + local;
        started[i] = start(index[i]);
        segment += __popc(heads);
      }
#pragma unroll
      for (int i = 0; i < rows; ++i) {
        if (first + i * warp_size < count) finish(first + i * warp_size, index[i], started[i]);
      }
    }
  }

  // With `Scans`, it leaves each item's result in the tile, and a scan stores them.
  template <bool HasHeads, bool Scans>
  __device__ void do_tile(const span& at, int position, int count, partial& carry, bool has_carry) {
    // Start the loads of consecutive items, and mark the heads while they are on their way.
    in_type in = job_.in;
    const std::int64_t first = at.origin + position + lane();
    const int left = count - lane();
    item loaded[Items] = {};
    if (!at.gathers) {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if constexpr (Job::pads_with_identity) loaded[i] = detail::convert<item>(-0.0f);
        if (i * warp_size < left) loaded[i] = in[first + i * warp_size];
      }
    }
    __syncwarp();
    unsigned heads = Scans && !has_carry && lane() == 0 ? 1 : 0;
    if constexpr (HasHeads) heads = mark_heads(at, position, count);

    // Put the terms in the tile, and scan it. In a sum, the last lane with items adds up the padding after them too.
    if constexpr (Job::pads_with_identity) {
      if (at.gathers && count + lane() < tile_size) tile()[count + lane()] = scanner::identity();
    }
    if (at.gathers) {
      gather(
          at, position, count, [&](std::int64_t index) -> item { return in[index]; },
          [&](int local, std::int64_t index, const item& each) { tile()[local] = job_.term(each, index); });
    } else {
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if (Job::pads_with_identity || i * warp_size < left)
          tile()[lane() + i * warp_size] = job_.term(loaded[i], first + i * warp_size);
      }
    }
    __syncwarp();
    scan_tile<Scans>(heads, count, carry, has_carry);
    __syncwarp();

    // Store a scan's results.
    if constexpr (Scans && Job::is_scan) {
      auto out = job_.out;
      if (at.gathers) {
        gather(
            at, position, count, [](std::int64_t) { return 0; },
            [&](int local, std::int64_t index, int) { out[index] = job_.result(tile()[local]); });
      } else {
#pragma unroll
        for (int i = 0; i < Items; ++i) {
          if (i * warp_size >= left) continue;
          const auto result = job_.result(tile()[lane() + i * warp_size]);
          // Other warps have read parts of long segments that they will read again.
          if constexpr (HasHeads) {
            out[first + i * warp_size] = result;
          } else {
            detail::store_streaming(out, first + i * warp_size, result);
          }
        }
      }
    }
  }

  // Returns a bit for each of the lane's items.
  __device__ unsigned mark_heads(const span& at, int position, int count) {
    shared_.heads[lane()] = 0;
    __syncwarp();
#pragma unroll
    for (const int begin : at.begin) {
      const unsigned bit = begin - position;
      if (bit < static_cast<unsigned>(count)) atomicOr(shared_.heads + bit / 32, 1u << bit % 32);
    }
    __syncwarp();
    const unsigned bit = lane() * Items;
    return __funnelshift_r(shared_.heads[bit / 32], shared_.heads[bit / 32 + 1], bit) & ((1u << Items) - 1);
  }

  template <bool Scans>
  __device__ void scan_tile(unsigned heads, int count, partial& carry, bool has_carry) {
    // Each lane reduces its consecutive terms since their last head.
    auto op = job_.scan.combine;
    partial* const local = tile() + lane() * Items;
    const int local_count = count - lane() * Items;
    pack<partial, Items> terms;
#pragma unroll
    for (int i = 0; i < Items; ++i) terms[i] = local[i];
    const int summed = Job::pads_with_identity ? Items : local_count;
    partial total;
    if constexpr (Job::is_scan) {
      total = job_.scan.total(terms, heads, summed);
    } else {
      // A reduce has no initial value to join, so its partial totals lack only the prefix.
#pragma unroll
      for (int i = 1; i < Items; ++i) {
        if (i >= summed) terms[i] = terms[i - 1];
        if (i < summed && (heads >> i & 1) == 0) terms[i] = op(terms[i - 1], terms[i]);
      }
      total = terms[Items - 1];
    }
    if (lane() == 0 && heads == 0 && has_carry) total = op(carry, total);

    // A lane's total takes in those before it, as far back as the nearest with a head.
    const unsigned headed = __ballot_sync(all_lanes, heads != 0) | 1;
    const int reach = local_count > 0 ? __clz(static_cast<int>(headed << (warp_size - 1 - lane()))) : 0;
    const auto below = [](const partial& value, int step) {
      return detail::shuffle_words(value, [=](unsigned word) { return __shfl_up_sync(all_lanes, word, step); });
    };
#pragma unroll
    for (int step = 1; step < warp_size; step *= 2) {
      const partial left = below(total, step);
      if (step <= reach) total = op(left, total);
    }

    // Each lane goes over its terms again, from the total before them.
    if constexpr (Scans) {
      partial sum = detail::either(lane() == 0, carry, below(total, 1));
      [[maybe_unused]] const int before_head = min_of(__ffs(static_cast<int>(heads | 1u << Items)) - 1, summed);
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if constexpr (Job::is_scan) {
          if (i < summed) local[i] = job_.scan.scan(sum, terms[i], (heads >> i & 1) != 0, job_.is_exclusive);
        } else {
          if (i < before_head) terms[i] = op(sum, terms[i]);
          local[i] = terms[i];
        }
      }
    }
    carry = archpolicy::shuffle(total, (count - 1) / Items);
  }

  // Each lane reads whole vectors, and the items before and after those go to the first lanes.
  __device__ partial unordered_total(std::int64_t first, std::int64_t count) const {
    constexpr int size = std::is_pointer_v<in_type> && fills_vectors<item> ? vector_bytes / sizeof(item) : 1;
    in_type in = job_.in;
    int unaligned_head = 0;
    if constexpr (size > 1) {
      unaligned_head = clamp_count(count, (-detail::past_vector(in + first) & (vector_bytes - 1)) / int{sizeof(item)});
    }
    const std::int64_t packs = (count - unaligned_head) / size;
    const int edge_count = static_cast<int>(count - packs * size);
    const std::int64_t edge_index = first + lane() + (lane() < unaligned_head ? 0 : packs * size);
    item edge_item{};
    if (size > 1 && lane() < edge_count) edge_item = in[edge_index];

    // Sweep the whole vectors, with `Vectors` loads in flight.
    const appender<decltype(scanner::combine), scanner::is_sum> append{job_.scan.combine};
    optional_total<partial> sum{};
    if constexpr (scanner::is_sum) sum.value = scanner::identity();
    std::int64_t index = first + unaligned_head + lane() * size;
#pragma unroll 1
    for (std::int64_t left = packs; left > 0; left -= Vectors * warp_size, index += Vectors * warp_size * size) {
      const int local_left = clamp_count(left, Vectors * warp_size) - lane();
      packed<item, size> held[Vectors] = {};
#pragma unroll
      for (int v = 0; v < Vectors; ++v) {
        if (v * warp_size >= local_left) continue;
        if constexpr (size > 1) {
          held[v] = detail::bits_as<packed<item, size>>(archpolicy::load_pack<size>(in + index + v * warp_size * size));
        } else {
          held[v][0] = in[index + v * warp_size];
        }
      }
      __syncwarp();  // Without it, ptxas saves registers by keeping only two loads in flight.
#pragma unroll
      for (int v = 0; v < Vectors; ++v) {
        if (v * warp_size >= local_left) continue;
        const auto items = detail::bits_as<pack<item, size>>(held[v]);
        const std::int64_t at = index + v * warp_size * size;
        optional_total<partial> each{job_.term(items[0], at), true};
#pragma unroll
        for (int i = 1; i < size; ++i) append(each, job_.term(items[i], at + i));
        append(sum, each.value);
      }
    }

    // Add the unaligned items, and join the lanes.
    if (size > 1 && lane() < edge_count) append(sum, job_.term(edge_item, edge_index));
    const int busy = max_of(clamp_count(packs, warp_size), edge_count);
    return archpolicy::shuffle(archpolicy::warp_reduce(Arch{}, sum.value, append.combine, busy), 0);
  }

  storage& shared_;
  const Job& job_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
