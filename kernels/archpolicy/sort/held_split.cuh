// The stable order, by child, of the tile that a block holds.
//
// The splitters' range is mapped to 32-bit codes, and a search among those takes half the loads. Only an item that has
// the code of a splitter is compared by its key and its place.
#pragma once

#include <archpolicy/sort/held_items.cuh>
#include <archpolicy/sort/sample_tables.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Arch, class Keys, class Value, int Items>
class held_split {
  using word = std::uint64_t;
  using storage = held_storage<Keys, Value, Items>;
  static constexpr unsigned no_code = ~0u;

  // Keys below the first splitter get 0, and those above the last stay below `no_code`.
  struct coder {
    word least;
    int shift;

    __device__ static coder between(word first, word last) {
      return {first, max_of(33 - __clzll(static_cast<long long>(last - first)), 0)};
    }
    __device__ unsigned operator()(word key) const {
      return key < least ? 0 : static_cast<unsigned>(min_of<word>((key - least) >> shift, 1u << 31)) + 1;
    }
  };

  __device__ static int depth_of(int fan) { return 32 - __clz(fan - 1); }

 public:
  // It needs a barrier before `run`.
  __device__ static void load_splitters(storage& shared, const splitter* splitters, int fan) {
    const unsigned nth = threadIdx.x;
    const unsigned leaves = 1u << depth_of(fan);
    if (nth >= leaves) return;
    unsigned code = no_code;
    if (static_cast<int>(nth) < fan - 1) {
      const splitter own = splitters[nth];
      code = coder::between(splitters[0].key, splitters[fan - 2].key)(own.key);
      shared.splitters.keys[nth] = own.key;
      shared.splitters.places[nth] = own.place;
    }
    shared.splitters.codes[nth] = code;
    // Each level of the tree is contiguous, so that a warp's loads from it hardly conflict.
    if (nth + 1 < leaves) shared.splitters.tree[(leaves + nth + 1) >> __ffs(static_cast<int>(nth + 1))] = code;
  }

  // Returns where child `threadIdx.x` starts, and ends in a barrier.
  __device__ static unsigned run(storage& shared, const key_order<Keys>& order, const tile_task& tile) {
    const held_rounds<Items> own(tile.size);
    const int fan = tile.fan;
    const auto& splitters = shared.splitters;

    // Count the splitters with a lower code. A thread's searches go side by side, also those without an item.
    unsigned codes[Items] = {};
    unsigned nodes[Items];
    if (fan > 1) {
      const coder code_of = coder::between(splitters.keys[0], splitters.keys[fan - 2]);
      own.for_each([&](int round, unsigned index) { codes[round] = code_of(order(shared.keys[index])); });
    }
#pragma unroll
    for (unsigned& node : nodes) node = 1;
    const int depth = depth_of(fan);
#pragma unroll 1
    for (int step = 0; step < depth; ++step) {
#pragma unroll
      for (int round = 0; round < Items; ++round)
        nodes[round] = 2 * nodes[round] + (splitters.tree[nodes[round]] < codes[round] ? 1 : 0);
    }

    // Go on among those with the same code.
    unsigned ties = 0;
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      nodes[round] -= 1u << depth;
      ties |= splitters.codes[nodes[round]] == codes[round] ? 1u << round : 0;
    }
    grouped items[Items];
#pragma unroll
    for (int round = 0; round < Items; ++round) {
      const unsigned index = own.index(round);
      if ((ties >> round & 1) != 0)
        nodes[round] = child_of(shared, {order(shared.keys[index]), tile.place + index}, nodes[round], fan - 1);
      items[round] = own.has(round) ? grouped::of(nodes[round], index) : grouped::of(fan - 1, 0);
    }
    return sort::order_by_group(Arch{}, shared, items, own.rounds(), fan);
  }

 private:
  __device__ static unsigned child_of(const storage& shared, const splitter& item, unsigned low, unsigned high) {
#pragma unroll 1
    while (low < high) {
      const unsigned middle = (low + high) / 2;
      const word key = shared.splitters.keys[middle];
      const bool is_earlier = key == item.key ? shared.splitters.places[middle] <= item.place : key < item.key;
      if (is_earlier) low = middle + 1;
      if (!is_earlier) high = middle;
    }
    return low;
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
