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
  std::int64_t span;  // The reducer's own: how its shares lie in the row.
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

  // The span is the items between one of a lane's packs and its next. In a long row a warp's packs are adjacent, which
  // memory serves best. A short one is dealt out a pack a lane, so that all the warps get some.
  static division divide(std::int64_t length, int most_shares, int vectors) {
    constexpr int warp_items = warp_size * pack_size;
    const int shares = filled(ceil_div<std::int64_t>(length, warp_items), most_shares);
    const bool is_long = length >= std::int64_t{2} * shares * warp_items * vectors;
    return {shares, is_long ? warp_items : shares * warp_items};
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

    // Loaded now and used last, so that an odd length costs no second trip to memory.
    [[maybe_unused]] item edge{};
    if (pack_size > 1 && rank < edges) edge = row[edge_index(rank)];

    const bool is_adjacent = own.of.shares == 1 || own.of.span == warp_size * pack_size;
    const unsigned step = is_adjacent ? own.width * pack_size : static_cast<unsigned>(own.of.span);
    const unsigned round = lanes * (Vectors * pack_size);
    const unsigned first = (is_adjacent ? own.index * (Vectors * warp_size) + own.lane() : rank) * pack_size;
    std::int64_t left = body - first;
    std::int64_t at = head + first;
    const auto take = [&](auto is_whole) {
      carried<item, pack_size> held[Vectors] = {};
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (decltype(is_whole)::value || i * step < left) held[i] = load(row + (at + i * step));
      }
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (decltype(is_whole)::value || i * step < left) {
          on_pack(bits_as<pack<item, pack_size>>(held[i]), at + i * step);
        }
      }
    };
    // Unless a whole round is left for every lane, the warp would split, and wait for memory twice.
#pragma unroll 1
    for (; left + first >= round; at += round, left -= round) take(std::true_type{});
    take(std::false_type{});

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
