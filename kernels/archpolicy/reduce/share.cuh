// How a row is divided among warps. A path decides how many warps a row gets and joins their totals in order. A reducer
// decides what each reads:
//
//   using partial = ...;                                     // a total
//   static division divide(length, most_shares, vectors);    // on the host
//   template <int Vectors> partial total(Arch, row, length, share);  // in the share's first lane
//   combine                                                  // joins two totals
//   void finish(row_index, total, is_empty);                 // writes the result
#pragma once

#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

struct division {
  int shares;         // Of a row. Each has a total, if the row has items.
  std::int64_t span;  // The items of a share, where they are consecutive.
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

  static division divide(std::int64_t length, int most_shares, int) {
    return {filled(ceil_div<std::int64_t>(length, warp_size * pack_size), most_shares), 0};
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
      head = filled(length, static_cast<int>(-reinterpret_cast<std::uintptr_t>(row) % vector_bytes / sizeof(item)));
    }
    const std::int64_t body = (length - head) & -pack_size;
    const int edges = static_cast<int>(length - body);
    const auto edge_index = [&](int nth) { return nth < head ? nth : nth + body; };

    // Loaded now and used last, so that an odd length costs no second trip to memory.
    [[maybe_unused]] item edge{};
    if (pack_size > 1 && rank < edges) edge = row[edge_index(rank)];

    const int step = lanes * pack_size;
#pragma unroll 1
    for (std::int64_t at = head + rank * pack_size; at < head + body; at += Vectors * step) {
      const int left = filled(head + body - at, Vectors * step);
      pack<item, pack_size> held[Vectors] = {};
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (i > 0 && i * step >= left) continue;
        if constexpr (pack_size > 1) {
          held[i] = load_pack<pack_size>(row + at + i * step);
        } else {
          held[i][0] = row[at + i * step];
        }
      }
#pragma unroll
      for (int i = 0; i < Vectors; ++i) {
        if (i == 0 || i * step < left) on_pack(held[i], at + i * step);
      }
    }

    if constexpr (pack_size > 1) {
#pragma unroll 1
      for (int nth = rank; nth < edges; nth += lanes) {
        if (nth != rank) edge = row[edge_index(nth)];
        on_item(edge, edge_index(nth));
      }
    }
  }
};

}  // namespace archpolicy::kernels_detail
