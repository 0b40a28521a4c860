// The child of each item of the tile that a block holds. An item searches the splitters' keys, and only one
// that ties with a splitter goes on by its place.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/common/sample_sort/held_items.cuh>
#include <archpolicy/common/sample_sort/tables.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

// The first splitter from `low` on that does not precede an item, or `high`.
template <class Precedes>
__device__ unsigned first_not_before(unsigned low, unsigned high, Precedes precedes) {
#pragma unroll 1
  while (low < high) {
    const unsigned middle = (low + high) / 2;
    const bool is_earlier = precedes(middle);
    low = is_earlier ? middle + 1 : low;
    high = is_earlier ? high : middle;
  }
  return low;
}

// Both kinds of split have `load_splitters`, and after a barrier `find_children`.

// For numbers. The splitters' range is mapped to 32-bit codes, and a search among those takes half the loads. A code
// also gives a guess of the child. The search covers only a window around that, which is as wide as the splitters show
// that it must be.
template <class Arch, class Job, int Items>
class coded_split {
  using word = std::uint64_t;
  using storage = held_storage<Job, Items>;
  static constexpr unsigned no_code = ~0u;

  // Keys below the first splitter get 0, and those above the last stay below `no_code`.
  struct coder {
    word least;
    int shift;
    unsigned factor;

    __device__ static coder between(word first, word last, int fan) {
      const int shift = max_of(33 - __clzll(static_cast<long long>(last - first)), 0);
      const auto span = static_cast<float>(static_cast<unsigned>((last - first) >> shift));
      return {first, shift, __float2uint_rz(__fdividef(0x1p32f * static_cast<float>(fan - 2), span + 1))};
    }
    __device__ unsigned operator()(word key) const {
      const word distance = (key - least) >> shift;
      return key < least ? 0 : min_of(distance >> 32 != 0 ? no_code : static_cast<unsigned>(distance), 1u << 31) + 1;
    }
    __device__ int guess(unsigned code) const {
      return static_cast<int>(min_of<unsigned>(__umulhi(code, factor), held_threads));
    }
  };

 public:
  // Each warp leaves how far its splitters' children are above their guesses, and how far below.
  __device__ static void load_splitters(storage& shared, const Job& args, const splitter<typename Job::key>* splitters,
                                        int fan) {
    const int nth = static_cast<int>(threadIdx.x);
    unsigned above = 0;
    unsigned below = 0;
    if (nth < fan - 1) {
      const word key = args.order(splitters[nth].key);
      const coder code_of = coder::between(args.order(splitters[0].key), args.order(splitters[fan - 2].key), fan);
      shared.splitters.keys[nth] = key;
      shared.splitters.places[nth] = splitters[nth].place;
      shared.splitters.codes[nth] = code_of(key);
      above = max_of(nth + 1 - code_of.guess(code_of(key)), 0);
      below = max_of(code_of.guess(code_of(key)) - nth, 0);
    }
    if (nth == fan - 1) shared.splitters.codes[nth] = no_code;
    above = detail::warp_min(Arch{}, ~above);
    below = detail::warp_min(Arch{}, ~below);
    if (lane_index() == 0) shared.wide[0][warp_index()] = word{above} << 32 | below;
  }

  __device__ static void find_children(storage& shared, const Job& args, const tile_task& tile,
                                       const held_rounds<Items>& own, unsigned (&children)[Items]) {
    const int fan = tile.fan;
    const auto& splitters = shared.splitters;
#pragma unroll
    for (unsigned& child : children) child = 0;
    if (fan == 1) return;
    const word errors = shared.wide[0][lane_index() % held_warps];
    const auto above = static_cast<int>(~detail::warp_min(Arch{}, static_cast<unsigned>(errors >> 32)));
    const auto below = static_cast<int>(~detail::warp_min(Arch{}, static_cast<unsigned>(errors)));
    const int window = min_of(above + below + 1, fan);

    // Count the splitters with a lower code. A thread's searches go side by side, also those without an item.
    const coder code_of = coder::between(splitters.keys[0], splitters.keys[fan - 2], fan);
    constexpr int side_by_side = ceil_div(Items, ceil_div(Items, 6));
    unsigned ties = 0;
#pragma unroll
    for (int first = 0; first < Items; first += side_by_side) {
      unsigned codes[side_by_side];
#pragma unroll
      for (int i = 0; i < side_by_side && first + i < Items; ++i) {
        codes[i] = code_of(args.order(shared.keys[own.index(first + i)]));
        children[first + i] = clamp(code_of.guess(codes[i]) - below, 0, fan - window);
      }
#pragma unroll 1
      for (unsigned left = window; left > 1; left -= left / 2) {
        const unsigned* const probes = splitters.codes + left / 2 - 1;
#pragma unroll
        for (int i = 0; i < side_by_side && first + i < Items; ++i) {
          if (probes[children[first + i]] < codes[i]) children[first + i] += left / 2;
        }
      }
#pragma unroll
      for (int i = 0; i < side_by_side && first + i < Items; ++i) {
        if (splitters.codes[children[first + i]] == codes[i]) ties |= 1u << (first + i);
      }
    }

    // Go on among those with the same code.
    if (ties == 0) return;
    unsigned first_index[] = {own.index(0)};
    detail::forget_contents(first_index);  // Otherwise all keys would stay in registers for this.
    own.for_each([&](int round, unsigned) {
      if ((ties >> round & 1) == 0) return;
      const unsigned index = first_index[0] + round * warp_size;
      const word key = args.order(shared.keys[index]);
      children[round] = sample_sort::first_not_before(children[round], fan - 1, [&](unsigned nth) {
        return splitters.keys[nth] == key ? splitters.places[nth] <= tile.place + index : splitters.keys[nth] < key;
      });
    });
  }
};

// Each level of the tree is contiguous, so that a warp's loads from it hardly conflict.
struct splitter_tree {
  int depth;

  __device__ explicit splitter_tree(int fan) { depth = 32 - __clz(fan - 1); }
  __device__ unsigned leaves() const { return 1u << depth; }
  __device__ unsigned node_of(unsigned nth) const { return (leaves() + nth + 1) >> __ffs(static_cast<int>(nth + 1)); }
};

// For a comparator. The last splitter fills the rest of the tree, so that only the user's items are compared.
template <class Arch, class Job, int Items>
class compared_split {
  using key = typename Job::key;
  using storage = held_storage<Job, Items>;
  static constexpr int side_by_side = sizeof(key) <= 8 ? 5 : sizeof(key) <= 16 ? 3 : 1;

 public:
  __device__ static void load_splitters(storage& shared, const Job&, const splitter<key>* splitters, int fan) {
    const splitter_tree tree(fan);
    if (threadIdx.x + 1 >= tree.leaves()) return;
    const splitter<key>& own = splitters[min_of<int>(threadIdx.x, fan - 2)];
    shared.splitters.tree[tree.node_of(threadIdx.x)] = own.key;
    shared.splitters.places[threadIdx.x] = own.place;
  }

  __device__ static void find_children(storage& shared, const Job& args, const tile_task& tile,
                                       const held_rounds<Items>& own, unsigned (&nodes)[Items]) {
    const unsigned last = tile.fan - 1;
    const splitter_tree tree(tile.fan);
    auto& splitters = shared.splitters;
    // Many programs give `<=`, with which CUB still sorts. Ties then come in reverse, in the sample too.
    const bool is_reflexive = last > 0 && args.order(splitters.tree[1], splitters.tree[1]);
#pragma unroll
    for (int first = 0; first < Items; first += side_by_side) {
      // Count the splitters with a lower key. A round without an item searches for the tile's last.
      key keys[side_by_side];
#pragma unroll
      for (int i = 0; i < side_by_side && first + i < Items; ++i) {
        keys[i] = shared.keys[min_of<unsigned>(own.index(first + i), tile.size - 1)];
        nodes[first + i] = 1;
      }
#pragma unroll 1
      for (int step = 0; step < tree.depth; ++step) {
#pragma unroll
        for (int i = 0; i < side_by_side && first + i < Items; ++i) {
          unsigned& node = nodes[first + i];
          node = 2 * node + (args.order(splitters.tree[node], keys[i]) ? 1 : 0);
        }
      }

      // Go on among those with the same key.
#pragma unroll
      for (int i = 0; i < side_by_side && first + i < Items; ++i) {
        const auto precedes = [&](unsigned nth) {
          const bool is_earlier = splitters.places[nth] <= tile.place + own.index(first + i);
          return args.order(keys[i], splitters.tree[tree.node_of(nth)]) ? is_reflexive && !is_earlier
                                                                        : is_reflexive || is_earlier;
        };
        unsigned& node = nodes[first + i];
        const unsigned counted = min_of(node - tree.leaves(), last);
        const unsigned end = is_reflexive ? counted : last;
        node = is_reflexive ? 0 : counted;
        if (node < end && precedes(node)) node = sample_sort::first_not_before(node + 1, end, precedes);
      }
    }
  }
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
