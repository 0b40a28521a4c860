// How a row is divided among warps. A path decides how many warps a row gets and joins their totals in order. A reducer
// decides what each reads:
//
//   partial                                    the type of a total
//   combine                                    joins two totals
//   registers                                  what a thread needs for four vectors in flight
//   lane_items(vectors)                        the items that a lane has in flight
//   divide(length, most_shares, vectors)       a `division`, on the host
//   total<Vectors>(arch, row, length, share)   a share's total, in its first lane
//   finish(shape, row_index, total)            writes the result; an empty row's total means nothing
#pragma once

#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

struct division {
  int shares;         // Of a row. Each has a total, if the row has items.
  std::int64_t span;  // Of a tree: the items of each share.
  int step = 0;       // Of a sweep: the packs from one of a lane's to its next,
  int pitch = 0;      // and from one share's first to the next share's.
};

// The part of a row that one group of `width` lanes reduces. Only a row's sole share may be narrower than a warp.
struct share {
  division of;
  int index;
  int width;

  __device__ int lane() const { return static_cast<int>(threadIdx.x) & (width - 1); }
};

// For operators that take items in any order: all the lanes of all the shares sweep the row together.
template <class In>
struct sweep {
  using item = item_of<In>;
  static constexpr int pack_size = std::is_pointer_v<In> && fills_vectors<item> ? vector_bytes / sizeof(item) : 1;

  static constexpr int lane_items(int vectors) { return pack_size * vectors; }

  // In a long row a warp's packs are adjacent, which memory serves best. A short one is dealt out a pack a lane, so
  // that all the warps get some. Warps past the last share find no items.
  static division divide(std::int64_t length, int most_shares, int vectors) {
    constexpr int warp_items = warp_size * pack_size;
    const int shares = maximum{}(filled(ceil_div<std::int64_t>(length, warp_items), most_shares), 1);
    const bool is_long = length >= std::int64_t{2} * shares * warp_items * vectors;
    return {shares, 0, is_long ? warp_size : shares * warp_size, is_long ? vectors * warp_size : warp_size};
  }

  // Calls `on_pack(items, index of the first)` for this lane's aligned packs in ascending order, and then
  // `on_item(item, index)` for its part of the items before and after the row's packs.
  template <int Vectors, class OnPack, class OnItem>
  __device__ static void visit(In row, std::int64_t length, share own, OnPack on_pack,
                               [[maybe_unused]] OnItem on_item) {
    const int rank = own.index * own.width + own.lane();
    const int lanes = own.of.shares * own.width;
    int head = 0;
    if constexpr (pack_size > 1) {
      head = static_cast<int>(-reinterpret_cast<std::uintptr_t>(row) % vector_bytes / sizeof(item));
      if (length < head) head = static_cast<int>(length);
    }
    const std::int64_t body = (length - head) & -pack_size;
    const int edges = static_cast<int>(length - body);
    const auto edge_index = [&](int nth) { return nth < head ? nth : nth + body; };

    const int step = own.of.step * pack_size;
    const int round = lanes * (Vectors * pack_size);
    const int first = (own.index * own.of.pitch + own.lane()) * pack_size;
    std::int64_t at = head + first;
    const auto take = [&](auto has_pack, auto meanwhile) {
      const In from = row + at;
      carried<item, pack_size> held[Vectors] = {};
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (has_pack(i)) held[i] = load(from + i * step);
      }
      meanwhile();
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (has_pack(i)) on_pack(bits_as<pack<item, pack_size>>(held[i]), at + i * step);
      }
    };
    // Unless a whole round is left for every lane, the warp would split, and wait for memory twice.
    std::int64_t left = own.index < own.of.shares ? body : 0;
#pragma unroll 1
    for (; left >= round + (edges > 0 ? 1 : 0); at += round, left -= round) take([](int) { return true; }, [] {});

    // Loaded with the last round, so that an odd length costs no trip to memory of its own.
    [[maybe_unused]] item edge{};
    const int own_left = static_cast<int>(left) - first;
    take([&](int i) { return i * step < own_left; },
         [&] {
           if (pack_size > 1 && rank < edges) edge = row[edge_index(rank)];
         });

    if constexpr (pack_size > 1) {
#pragma unroll 1
      for (int nth = rank; nth < edges; nth += lanes) {
        if (nth != rank) edge = row[edge_index(nth)];
        on_item(edge, edge_index(nth));
      }
    }
  }

 private:
  __device__ static carried<item, pack_size> load(In from) {
    if constexpr (pack_size > 1) {
      return bits_as<carried<item, pack_size>>(load_pack<pack_size>(from));
    } else {
      return {{from[0]}};
    }
  }
};

}  // namespace archpolicy::kernels_detail
