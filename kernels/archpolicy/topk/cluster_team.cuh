// A cluster as the `Team` of team_search.cuh. Its blocks read each other's histograms through distributed shared
// memory. Its size is a power of two.
#pragma once

#include <archpolicy/common/device/cluster.cuh>
#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/policy/contract.cuh>
#include <archpolicy/topk/histogram.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A block only ever reads another's shared memory.
template <class Arch>
class cluster_team {
  using cluster = this_cluster<Arch>;
  static constexpr unsigned warps = Arch::policy.threads / warp_size;
  static constexpr unsigned max_size = max_cluster_size;

 public:
  __device__ static unsigned part() { return cluster::block_rank(); }
  __device__ static unsigned parts() { return cluster::size(); }

  __device__ void sync() const {
    __syncwarp();
    cluster::arrive_after_own_shared();
    cluster::wait();
  }

  __device__ found_bin<unsigned> find_bin(unsigned nth, const histogram<unsigned>& counts, unsigned& first_slot) const {
    const unsigned rank = part();
    const unsigned size = parts();
    unsigned lower[2] = {};
    const found_bin<unsigned> found = topk::find_bin(Arch{}, nth, [&](unsigned level, unsigned i) {
      // The blocks `rank ^ j` between two powers of two of `j` are all lower, or all higher. One warp runs this
      // while the rest wait, so a test for each block would cost half a microsecond.
      unsigned copies[max_size] = {counts.cells[i]};
#pragma unroll
      for (unsigned j = 1; j < max_size; ++j) {
        if ((j & (j - 1)) == 0 && j >= size) break;
        copies[j] = *cluster::in_block(rank ^ j, counts.cells + i);
      }
      unsigned total = copies[0];
      unsigned sum = 0;
#pragma unroll
      for (unsigned j = 1; j < max_size; ++j) {
        sum += copies[j];
        if ((j & (j + 1)) != 0) continue;
        total += sum;
        if ((rank & (j + 1) / 2) != 0) lower[level] += sum;
        sum = 0;
      }
      return total;
    });
    const unsigned before =
        (lane_index() < found.bin / warp_size ? lower[0] : 0) + (lane_index() < found.bin % warp_size ? lower[1] : 0);
    first_slot += archpolicy::warp_reduce(Arch{}, before, plus{});
    return found;
  }

  template <class Boundary, class Then>
  __device__ void gather(Boundary& boundary, Then then) const {
    if (warp_uniform(part() == 0)) {
      for (unsigned block = 1 + warp_index(); block < parts(); block += warps) {
        const Boundary& other = *cluster::in_block(block, &boundary);
        auto item = other.items[lane_index()];
        compiler_barrier();  // That read must not wait for the count's.
        const unsigned count = other.count;
#pragma unroll 1
        for (unsigned i = lane_index(); i < count; i += warp_size) {
          if (i >= warp_size) item = other.items[i];
          boundary.items[atomicAdd(&boundary.count, 1)] = item;
        }
      }
      __syncthreads();
    }
    __syncwarp();
    // The other blocks must not end before the first has read their lists, but need not wait for `then`.
    cluster::arrive_relaxed();
    if (warp_uniform(part() == 0)) then();
    __syncwarp();
    cluster::wait();
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
