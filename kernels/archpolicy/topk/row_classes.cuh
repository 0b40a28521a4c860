// The first launch of the ragged path, which reads the rows' lengths and says which later launch takes which.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/ticket_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

struct row_classes {
  // The longest rows of the lanes, which need no list, and of the held path. It is -1 for a launch that is not made.
  int lanes_length;
  int held_length;
  unsigned least_split_length;

  unsigned* counts;      // Of the two lists.
  unsigned* held_rows;   // The rows for the held path,
  unsigned* block_rows;  // and those for a block path.
  block_assignment* assignments;
  unsigned grid_blocks;

  uint4* states;  // The states of the grid path, to be zeroed.
  unsigned state_vectors;
};

// Block 0 sorts the rows into classes, and the others zero the states.
template <class Source>
struct classify_rows : path_family {
  static constexpr const char* name = "topk_classify";

  struct policy {
    int threads;
    int min_blocks;
  };

  __host__ __device__ static constexpr policy select(target) { return {512, 2}; }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& call, const row_classes& to) {
    constexpr unsigned threads = Arch::policy.threads;
    archpolicy::release_next_kernel(Arch{});
    if (blockIdx.x > 0) {
      const unsigned at = (blockIdx.x - 1) * threads + threadIdx.x;
      if (at < to.state_vectors) to.states[at] = {};
      return;
    }
    __shared__ unsigned long long total;
    __shared__ unsigned counts[2];
    __shared__ unsigned split_rows;
    __shared__ unsigned assigned;
    if (threadIdx.x == 0) total = counts[0] = counts[1] = split_rows = assigned = 0;
    __syncthreads();

    const auto rows = static_cast<unsigned>(call.shape.rows);
    unsigned long long items = 0;
    for_each_length<threads>(call, rows, [&](unsigned, unsigned length) { items += length; });
    items = archpolicy::warp_reduce(Arch{}, items, plus{});
    if (lane_index() == 0) atomicAdd(&total, items);
    __syncthreads();

    // A row is split if it has two blocks' shares of all the items. So the parts are no more than the blocks.
    constexpr unsigned long long least_share = 8192;
    const auto share =
        static_cast<unsigned>(clamp(total / to.grid_blocks + 1, least_share, static_cast<wide_position>(~0u / 2)));
    const unsigned split_length = greater(2 * share, to.least_split_length);
    for_each_length<threads>(call, rows, [&](unsigned index, unsigned length) {
      if (length >= split_length) {
        const unsigned parts = length / share;
        const block_assignment each{index, atomicAdd(&split_rows, 1), atomicAdd(&assigned, parts), parts};
#pragma unroll 1
        for (unsigned part = 0; part < parts; ++part) to.assignments[each.first_part + part] = each;
      } else if (static_cast<std::int64_t>(length) > greater(to.held_length, to.lanes_length)) {
        to.block_rows[atomicAdd(&counts[1], 1)] = index;
      } else if (static_cast<int>(length) > to.lanes_length) {
        to.held_rows[atomicAdd(&counts[0], 1)] = index;
      }
    });
    __syncthreads();
    for (unsigned block = assigned + threadIdx.x; block < to.grid_blocks; block += threads) to.assignments[block] = {};
    if (threadIdx.x < 2) to.counts[threadIdx.x] = counts[threadIdx.x];
  }

 private:
  template <unsigned Threads, class Visit>
  __device__ static void for_each_length(const params<Source>& call, unsigned rows, Visit visit) {
    constexpr unsigned batch = 4;  // So many loads are on their way at once.
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < rows; first += batch * Threads) {
      unsigned lengths[batch];
#pragma unroll
      for (unsigned j = 0; j < batch; ++j) {
        lengths[j] = row<Source, narrow_position>::ragged_at(call, lesser(first + j * Threads, rows - 1)).length;
      }
#pragma unroll 1
      for (unsigned j = 0; j < batch && first + j * Threads < rows; ++j) {
        visit(first + j * Threads, detail::pick(lengths, j));
      }
    }
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
