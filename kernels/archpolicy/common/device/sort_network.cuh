// A warp's bitonic sort of the items in its registers, which is several times as fast as radix passes on so few.
#pragma once

#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr int network_position_bits = 8;
inline constexpr int max_network_items = (1 << network_position_bits) / warp_size;

// Sorts by `<`, and is not stable. Afterwards `items[i]` of a lane has the rank `lane * Count + i`. Each merge first
// compares mirrored ranks, so that every comparison puts the lower item first. With fewer `levels`, which must be the
// same in all lanes, it sorts each group of 2^`levels` ranks.
template <int Count, class Item>
__device__ __forceinline__ void sort_in_network(Item (&items)[Count], int levels = network_position_bits) {
  const auto compare = [&](int partner, int upper_bit) {
    if (partner < Count) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        if ((i & upper_bit) != 0) continue;
        const Item a = items[i];
        const Item b = items[(i ^ partner) % Count];
        items[i] = b < a ? b : a;
        items[(i ^ partner) % Count] = b < a ? a : b;
      }
    } else {
      Item others[Count];
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        others[i] = detail::shuffle_words(items[(i ^ partner) % Count], [=](unsigned word) {
          return __shfl_xor_sync(all_lanes, word, partner / Count);
        });
      }
      const bool is_upper = (lane_index() & upper_bit / Count) != 0;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const Item local = items[i];
        const Item other = others[i];
        if constexpr (std::is_integral_v<Item>) {
          items[i] = is_upper ? max_of(local, other) : min_of(local, other);
        } else {
          items[i] = (other < local) != is_upper ? other : local;
        }
      }
    }
  };
#pragma unroll
  for (int level = 0; level < network_position_bits; ++level) {
    if (1 << level >= Count * warp_size || level >= levels) break;
#pragma unroll
    for (int bit = network_position_bits - 1; bit >= 0; --bit) {
      if (bit <= level) compare(bit == level ? (2 << bit) - 1 : 1 << bit, 1 << bit);
    }
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
