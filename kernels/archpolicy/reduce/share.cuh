// How a row is divided among warps. A path decides how many warps a row gets and joins their totals in order. A reducer
// decides what each reads:
//
//   partial                                    the type of a total
//   combine                                    joins two totals
//   has_identity                               whether a share without items has a total that changes nothing
//   kind                                       what follows the type in its type class; null for a user's function
//   registers                                  what a thread needs for four vectors in flight, fitted to ptxas
//   lane_items(vectors)                        the items that a lane has in flight
//   divide(length, max_shares, vectors)        a `partition`, on the host
//   total<Vectors>(arch, row, length, share)   a share's total, in its first lane
//   finish(shape, row_index, total)            writes the result; an empty row's total means nothing
#pragma once

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/primitives/aligned_split.cuh>
#include <archpolicy/primitives/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

struct partition {
  int shares;         // The shares of a row. Each has a total, if the row has items.
  std::int64_t span;  // In a tree, the items of each share.
  int step = 0;       // In a sweep, the distance in packs from one of a lane's loads to its next.
  int pitch = 0;      // In a sweep, the distance in packs from one share's first load to the next share's.
};

// The part of a row that one group of `width` lanes reduces. Only a row's sole share may be narrower than a warp.
struct share {
  partition of;
  int index;
  int width;

  __device__ int lane() const { return static_cast<int>(threadIdx.x) & (width - 1); }
};

// For operators that take items in any order: all the lanes of all the shares sweep the row together.
template <class In>
struct sweep {
  using item = item_of<In>;
  static constexpr int pack_size = std::is_pointer_v<In> && fills_vectors<item> ? vector_bytes / sizeof(item) : 1;

  // Items that come one at a time take as many loads as make up the bytes of the vectors, within the registers.
  __host__ __device__ static constexpr int loads(int vectors) {
    return pack_size > 1 ? vectors : clamp<int>(vectors * vector_bytes / sizeof(item), 1, 4 * vectors);
  }
  __host__ __device__ static constexpr int lane_items(int vectors) { return pack_size * loads(vectors); }

  // In a long row a warp's packs are adjacent, which memory serves best. A short one is dealt out a pack a lane, so
  // that all the warps get some. Warps past the last share find no items.
  static partition divide(std::int64_t length, int max_shares, int vectors) {
    constexpr int warp_items = warp_size * pack_size;
    const int shares = max_of(clamp_count(ceil_div<std::int64_t>(length, warp_items), max_shares), 1);
    const bool is_long = length >= std::int64_t{2} * shares * warp_items * loads(vectors);
    return {shares, 0, is_long ? warp_size : shares * warp_size, is_long ? loads(vectors) * warp_size : warp_size};
  }

  // Calls `on_pack(items, index of the first)` for this lane's aligned packs in ascending order, and then
  // `on_item(item, index)` for its part of the row's unaligned head and tail. Returns how many of the share's lanes
  // have items, which are its first.
  template <int Vectors, class OnPack, class OnItem>
  __device__ static int visit(In row, std::int64_t length, share local, OnPack on_pack,
                              [[maybe_unused]] OnItem on_item) {
    constexpr int in_flight = loads(Vectors);
    const int local_lane = local.index * local.width + local.lane();
    const int lanes = local.of.shares * local.width;
    const auto split = split_of(row, length);
    const int unaligned = split.unaligned();

    const int step = local.of.step * pack_size;
    const int round = lanes * (in_flight * pack_size);
    const int first = (local.index * local.of.pitch + local.lane()) * pack_size;
    std::int64_t at = split.head + first;
    // This starts `count` loads, calls `meanwhile`, and then visits their packs.
    const auto take = [&](auto count, auto has_pack, auto meanwhile) {
      const In from = row + at;
      packed<item, pack_size> held[count.value] = {};
#pragma unroll
      for (int i = 0; i < count.value; ++i) {
        if (has_pack(i)) held[i] = load(from + i * step);
      }
      meanwhile();
#pragma unroll
      for (int i = 0; i < count.value; ++i) {
        if (has_pack(i)) on_pack(detail::bits_as<pack<item, pack_size>>(held[i]), at + i * step);
      }
    };

    // Take the whole rounds. One must be left for every lane, or the warp would diverge and wait for memory twice.
    constexpr std::integral_constant<int, in_flight> whole;
    std::int64_t left = local.index < local.of.shares ? split.body : 0;
#pragma unroll 1
    for (; left >= round + (unaligned > 0 ? 1 : 0); at += round, left -= round)
      take(
          whole, [](int) { return true; }, [] {});

    // An unaligned item is loaded with the last round, so that an odd length costs no trip to memory of its own.
    [[maybe_unused]] item single{};
    int local_left = static_cast<int>(left) - first;
    const auto is_left = [&](int i) { return i * step < local_left; };
    // With more loads than it has predicates, the compiler waits for some before it starts the rest.
    constexpr int max_guarded = 8;
    if constexpr (pack_size > 1 || in_flight % max_guarded != 0) {
      take(whole, is_left, [&] {
        if constexpr (pack_size > 1) {
          if (local_lane < unaligned) single = row[split.index_of_unaligned(local_lane)];
        }
      });
    } else {
#pragma unroll 1
      for (int done = 0; done < in_flight && local_left > 0; done += max_guarded) {
        take(std::integral_constant<int, max_guarded>{}, is_left, [] {});
        at += max_guarded * step;
        local_left -= max_guarded * step;
      }
    }

    // Visit the unaligned head and tail. A narrow share may have more of those items than lanes.
    if constexpr (pack_size > 1) {
#pragma unroll 1
      for (int nth = local_lane; nth < unaligned; nth += lanes) {
        if (nth != local_lane) single = row[split.index_of_unaligned(nth)];
        on_item(single, split.index_of_unaligned(nth));
      }
    }
    return clamp_count(max_of<std::int64_t>(split.body / pack_size, unaligned) - local.index * local.width,
                       local.width);
  }

 private:
  struct no_split {
    int head;
    std::int64_t body;

    __device__ int unaligned() const { return 0; }
  };

  __device__ static auto split_of([[maybe_unused]] In row, std::int64_t length) {
    if constexpr (pack_size > 1) {
      return aligned_split<item, std::int64_t>(row, length);
    } else {
      return no_split{0, length};
    }
  }

  __device__ static packed<item, pack_size> load(In from) {
    if constexpr (std::is_pointer_v<In>) {
      return detail::bits_as<packed<item, pack_size>>(detail::load_widest<pack_size>(from));
    } else {
      const item one = from[0];
      return {{one}};
    }
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
