// A tile's prefix, from a tree of totals whose shape depends only on the tile's index.
//
// Node j of level k is the total of tiles j * 32^k to (j + 1) * 32^k - 1, and the last of those tiles posts it. Write a
// tile's index in base 32: its prefix is, from the top level down, as many earlier siblings as each digit says. Unlike
// a look-back, which takes whatever happens to be ready, this joins the same values in the same order on every run.
// Nor is there a chain from tile to tile: a node needs only nodes of the level below.
#pragma once

#include <archpolicy/reduce/mailbox.cuh>
#include <archpolicy/scan/scanner.cuh>

namespace archpolicy::kernels_detail {

template <class T>
struct prefix_tree {
  static constexpr int digit_bits = 5;
  static constexpr int most_levels = 7;  // For 2^31 tiles.

  mailbox<T>* nodes;  // Of one row, level after level.
  unsigned tiles;

  // The nodes below `level`.
  __host__ __device__ static constexpr std::int64_t nodes_below(std::int64_t tiles, int level = most_levels) {
    std::int64_t count = 0;
    for (; level > 0; --level, tiles >>= digit_bits) count += tiles;
    return count;
  }

  // All threads call this. It waits only for tiles with a lower index.
  template <class Arch, class Scanner>
  __device__ running<T> exchange(Arch arch, const Scanner& job, unsigned index, T total) const {
    constexpr int warps = Arch::policy.threads / warp_size;
    __shared__ block_storage<T, most_levels * warp_size> before;
    const int lane = static_cast<int>(threadIdx.x) % warp_size;
    const int warp = static_cast<int>(threadIdx.x) / warp_size;
    const int levels = ceil_div(32 - __clz(static_cast<int>(index)), digit_bits);
    // The last tile has no reader, and may have no total.
    const bool posts = index + 1 < tiles;
    if (threadIdx.x == 0 && posts) nodes[index].post(total);

    // Warp 0 climbs while this tile closes a node, and posts each before it waits at the next level. The levels above
    // those go to the other warps, so that all the waits overlap.
    const int closed = (__ffs(static_cast<int>(~index)) - 1) / digit_bits;
    const int first = warp == 0 ? 0 : closed + warp - 1;
    const int last = warp == 0 && warps > 1 ? closed : levels;
#pragma unroll 1
    for (int level = first; level < last; level += warp == 0 ? 1 : warps - 1) {
      const unsigned node = index >> level * digit_bits;
      const int digit = static_cast<int>(node % warp_size);
      mailbox<T>* own_level = nodes + nodes_below(tiles, level);
      T siblings{};
      if (lane < digit) siblings = own_level[node - digit + lane].await();
      siblings = warp_reduce(arch, siblings, job.combine, digit);
      if (lane != 0) continue;
      before[level] = siblings;
      if (level < closed && posts) {
        auto op = job.combine;
        total = op(siblings, total);
        own_level[(tiles >> level * digit_bits) + node / warp_size].post(total);
      }
    }
    __syncthreads();

    running<T> prefix = job.init;
#pragma unroll 1
    for (int level = levels - 1; level >= 0; --level) {
      if ((index >> level * digit_bits) % warp_size != 0) job.append(prefix, before[level]);
    }
    return prefix;
  }
};

}  // namespace archpolicy::kernels_detail
