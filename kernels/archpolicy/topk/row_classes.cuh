// The first launch of the ragged path, which reads the rows' lengths and says which later launch takes which.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/ticket_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr unsigned max_grid_blocks = 512;

// The lists of rows: two for the held path, one for a block path, and one of the rows that are long enough to split.
enum row_class { short_held, long_held, by_block, splittable, class_count };

// It must start as zeros, unless one block sorts all the rows.
struct class_counts {
  unsigned long long items;
  unsigned rows[class_count];
  unsigned taken[class_count];
  unsigned blocks_done;
};

struct row_classes {
  // A row is in the last class whose least length it reaches. Shorter rows are for the lanes, which need no list.
  unsigned min_length[class_count];
  class_counts* counts;
  unsigned* lists;  // Each has room for all rows.
  unsigned sorting_blocks;

  block_assignment* assignments;
  unsigned grid_blocks;
  uint4* states;  // The states of the grid path, which the blocks after the sorting ones zero.
  unsigned state_vectors;
};

template <class Source>
struct classify_rows : path_family {
  static constexpr int threads = 512;

  struct policy {
    int threads;
    int min_blocks;
  };

  __host__ __device__ static constexpr policy select(target) { return {threads, 2}; }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const row_classes& to) {
    archpolicy::release_next_kernel(Arch{});
    if (blockIdx.x >= to.sorting_blocks) {
      const unsigned at = (blockIdx.x - to.sorting_blocks) * threads + threadIdx.x;
      if (at < to.state_vectors) to.states[at] = {};
      return;
    }
    // A lone block counts in shared memory, which needs no launch to zero it.
    __shared__ class_counts local;
    const bool is_alone = to.sorting_blocks == 1;
    class_counts& counts = is_alone ? local : *to.counts;
    if (threadIdx.x == 0) local = {};
    list_rows(Arch{}, args, to, counts);
    __syncthreads();
    if (!is_alone && !is_last_block_done(&counts.blocks_done, to.sorting_blocks)) return;
    split_rows(args, to, counts);
    if (is_alone && threadIdx.x == 0) *to.counts = local;
  }

 private:
  __device__ static unsigned length_of(const params<Source>& args, unsigned index) {
    return row<Source, narrow_position>::template at<true>(args, index).length;
  }

  __device__ static unsigned& entry(const params<Source>& args, const row_classes& to, unsigned list, unsigned nth) {
    return to.lists[list * args.shape.rows + nth];
  }

  // It begins with a barrier, while the lengths are on their way.
  template <class Arch>
  __device__ static void list_rows(Arch, const params<Source>& args, const row_classes& to, class_counts& counts) {
    const auto rows = static_cast<unsigned>(args.shape.rows);
    const unsigned index = blockIdx.x * threads + threadIdx.x;
    const unsigned length = index < rows ? length_of(args, index) : 0;
    __syncthreads();
    int list = -1;
#pragma unroll
    for (int each = 0; each < class_count; ++each) list = index < rows && length >= to.min_length[each] ? each : list;
    // One lane takes the places for all that have the same list.
    const unsigned peers = __match_any_sync(all_lanes, list);
    const bool leads = list >= 0 && count_below(peers) == 0;
    const unsigned place = leads ? atomicAdd(&counts.rows[list], __popc(peers)) : 0;
    const unsigned nth = archpolicy::shuffle(place, __ffs(static_cast<int>(peers)) - 1) + count_below(peers);
    if (list >= 0) entry(args, to, list, nth) = index;
    const wide_position items = archpolicy::warp_reduce(Arch{}, wide_position{length}, plus{});
    if (lane_index() == 0 && items != 0) atomicAdd(&counts.items, items);
  }

  // A row is split if it has two blocks' shares of all the items, so the parts are no more than the blocks. The others
  // go to the block path, whose count is final on return.
  __device__ static void split_rows(const params<Source>& args, const row_classes& to, class_counts& counts) {
    constexpr float min_share = 8192;
    __shared__ unsigned taken;  // The split rows, and above 16 bits their parts.
    __shared__ block_assignment split[max_grid_blocks / 2];
    if (threadIdx.x == 0) taken = 0;
    __syncthreads();
    // The margin is for the rounding.
    const float share =
        fmaxf(min_share, 1.001f * __fdividef(__ull2float_ru(counts.items), static_cast<float>(to.grid_blocks)));
    const unsigned candidates = counts.rows[splittable];
#pragma unroll 1
    for (unsigned nth = threadIdx.x; nth < candidates; nth += threads) {
      const unsigned index = entry(args, to, splittable, nth);
      const auto parts = static_cast<unsigned>(__fdividef(static_cast<float>(length_of(args, index)), share));
      if (parts < 2) {
        entry(args, to, by_block, atomicAdd(&counts.rows[by_block], 1)) = index;
      } else {
        const unsigned before = atomicAdd(&taken, parts << 16 | 1);
        split[before & 0xffff] = {index, before & 0xffff, before >> 16, parts};
      }
    }
    __syncthreads();
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < to.grid_blocks; block += threads) {
      unsigned nth = 0;
#pragma unroll 1
      for (unsigned step = max_grid_blocks / 4; step > 0; step /= 2) {
        if (nth + step < (taken & 0xffff) && split[nth + step].first_part <= block) nth += step;
      }
      to.assignments[block] = detail::either(block < taken >> 16, split[nth], block_assignment{});
    }
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
