// The sort of up to 256 items of a selection by some lanes of a warp, which has 8 items for each.
//
// A network of unique keys would take three times the instructions of one of words. So a pass sorts words that hold 24
// bits of an item, and below those its rank so far. The leading bits of the keys nearly always decide. If they do not,
// passes over all bits of the positions and the keys follow, from the lowest up.
#pragma once

#include <archpolicy/topk/key_range.cuh>
#include <archpolicy/topk/selection.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A whole warp makes the call. Each group of `lanes` reads `count` items from the slot `first` on into its `items`, and
// leaves their indices, best first, in its `order`.
template <class Source, class Position, class Key>
__device__ __forceinline__ void sort_in_lanes(const selection<Source, Position>& winners, Position first,
                                              unsigned count, unsigned lanes, Key* items, unsigned char* order) {
  using word = decltype(Key::key);
  constexpr int per_lane = max_network_items;
  constexpr int field_bits = 32 - network_position_bits;
  const unsigned lane = threadIdx.x & (lanes - 1);
  // The network has the levels that k needs, and at least the 3 that sort a lane's 8 items.
  const int levels = clamp(bit_width(static_cast<std::uint64_t>(winners.source.args.k - 1)), 3, network_position_bits);
  const unsigned sorting_lanes = (1u << levels) / per_lane;

  // Load the items, and find the range of their keys, so that only the bits that differ are sorted.
  word min_key = ~word{0};
  word max_key = 0;
#pragma unroll
  for (unsigned i = 0; i < per_lane; ++i) {
    const unsigned slot = i * lanes + lane;
    const Key item = winners.load(count > 0 ? first + min_of(slot, count - 1) : 0);
    items[slot] = item;
    order[slot] = static_cast<unsigned char>(slot);
    min_key = min_of(min_key, item.key);
    max_key = max_of(max_key, item.key);
  }
#pragma unroll 1
  for (unsigned distance = 1; distance < lanes; distance *= 2) {
    min_key = min_of(min_key, __shfl_xor_sync(all_lanes, min_key, distance));
    max_key = max_of(max_key, __shfl_xor_sync(all_lanes, max_key, distance));
  }
  __syncwarp();
  const int key_bits = bit_width(max_key - min_key);
  const int position_bits = bit_width(static_cast<Position>(winners.source.args.shape.length - 1));

  // Keys of 16 bits tie too often for the first attempt to pay.
  bool is_attempt = sizeof(item_in<Source>) > 2;
  bool of_key = is_attempt;
  int shift = is_attempt ? max_of(key_bits - field_bits, 0) : 0;
#pragma unroll 1
  for (;;) {
    // Sort by one field of 24 bits, and permute `order` to match. The rank in the low bits makes the pass stable.
    unsigned words[per_lane];
#pragma unroll
    for (unsigned i = 0; i < per_lane; ++i) {
      const unsigned slot = (i * sorting_lanes + lane) & (per_lane * lanes - 1);
      const Key item = items[order[slot]];
      const auto field = static_cast<unsigned>(of_key ? (item.key - min_key) >> shift : item.position >> shift);
      words[i] = slot < count && lane < sorting_lanes ? field << network_position_bits | slot : ~0u;
    }
    detail::sort_in_network(words, levels);
    pack<unsigned char, per_lane> moved;
#pragma unroll
    for (unsigned i = 0; i < per_lane; ++i) moved[i] = order[words[i] & (per_lane * lanes - 1)];
    __syncwarp();
    archpolicy::store_pack(order + lane * per_lane, moved);
    __syncwarp();

    // The attempt stands if all neighbours are in order. Otherwise every field of position and key gets a pass.
    if (is_attempt) {
      bool is_wrong = false;
#pragma unroll 1
      for (unsigned slot = lane + 1; slot < count; slot += lanes)
        is_wrong |= items[order[slot]] < items[order[slot - 1]];
      if (!warp_uniform(is_wrong)) break;
      is_attempt = of_key = false;
      shift = 0;
    } else if (shift += field_bits; !warp_uniform(shift < (of_key ? key_bits : position_bits))) {
      if (of_key) break;
      of_key = true;
      shift = 0;
    }
  }
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
