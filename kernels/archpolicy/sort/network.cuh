// A warp's sort of up to 256 items by a bitonic network.
//
// The network sorts one word for each item: the highest bits in which the keys differ, and below them the item's
// position. That is exact unless two keys agree in those bits and are out of order in the rest. The warp checks, and
// then writes nothing.
#pragma once

#include <archpolicy/common/device/sort_network.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// Returns whether it sorted the span, which has from 1 to `32 * Items` items. `shared` is the warp's `tile_storage`.
template <int Items, class Arch, class Storage, class Keys, class Value>
__device__ __forceinline__ bool sort_by_network(Arch arch, Storage& shared, const job<Keys, Value>& args,
                                                span segment) {
  using word = typename key_order<Keys>::word;
  constexpr unsigned position_mask = (1 << network_position_bits) - 1;
  const int lane = static_cast<int>(lane_index());
  const int count = static_cast<int>(segment.length);

  // Load the items. A lane without one takes the last one again, so that no step needs a branch.
  typename Keys::bits keys[Items];
  [[maybe_unused]] Value values[Items];
  const auto* const from = args.in.keys + segment.begin;
#pragma unroll
  for (int i = 0; i < Items; ++i) keys[i] = from[min_of(i * warp_size + lane, count - 1)];
#pragma unroll
  for (int i = 0; i < Items; ++i) values[i] = args.value_at(segment.begin, min_of(i * warp_size + lane, count - 1));

  // Shift out the high bits that all keys share, and sort the rest with the positions.
  const word first = archpolicy::shuffle(args.order(keys[0]), 0);
  word varying = 1;
#pragma unroll
  for (const auto key : keys) varying |= args.order(key) ^ first;
  const int shift =
      warp_min(arch, sizeof(word) == 4 ? __clz(static_cast<int>(varying)) : __clzll(static_cast<long long>(varying)));
  unsigned words[Items];
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    const int position = i * warp_size + lane;
    const auto high = static_cast<unsigned>(args.order(keys[i]) << shift >> (8 * sizeof(word) - 32));
    words[i] = position < count ? (high & ~position_mask) | position : ~0u;
  }
  detail::sort_in_network(words);

  // Put the items and the sorted words in shared memory.
  unsigned* const sorted = shared.offsets[0];
  __syncwarp();
  pack<unsigned, Items> local_words;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    local_words[i] = words[i];
    shared.keys[i * warp_size + lane] = keys[i];
    if constexpr (value_bytes<Value> != 0) shared.values[i * warp_size + lane] = values[i];
  }
  archpolicy::store_pack(sorted + lane * Items, local_words);
  __syncwarp();

  // Fetch the item of each rank, and check its whole key against the one before.
  bool is_wrong = false;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    const int rank = min_of(i * warp_size + lane, count - 1);
    const unsigned position = sorted[rank] & position_mask;
    keys[i] = shared.keys[position];
    if constexpr (value_bytes<Value> != 0) values[i] = shared.values[position];
    is_wrong |= args.order(keys[i]) < args.order(shared.keys[sorted[max_of(rank - 1, 0)] & position_mask]);
  }
  __syncwarp();
  if (warp_uniform(is_wrong)) return false;

  // Store the items.
  auto* const keys_out = args.out.keys + segment.begin + lane;
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    if (i * warp_size + lane < count) keys_out[i * warp_size] = keys[i];
  }
  if constexpr (value_bytes<Value> != 0) {
    Value* const values_out = args.out.values + segment.begin + lane;
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (i * warp_size + lane < count) values_out[i * warp_size] = values[i];
    }
  }
  return true;
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
