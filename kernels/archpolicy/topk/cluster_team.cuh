// A cluster as the `Team` of team_search.cuh. Its blocks read each other's histograms through distributed shared
// memory. Its size is a power of two.
#pragma once

#include <archpolicy/common/device/cluster.cuh>
#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/policy/contract.cuh>
#include <archpolicy/topk/histogram.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

template <class Arch>
class cluster_team {
  using cluster = this_cluster<Arch>;
  static constexpr unsigned warps = Arch::policy.threads / warp_size;
  static constexpr unsigned max_size = max_cluster_size;

 public:
  __device__ static unsigned part() { return cluster::block_rank(); }
  __device__ static unsigned parts() { return cluster::size(); }

  __device__ void open() const {
    if (threadIdx.x == 0) inbox().open();
  }

  __device__ void sync() const {
    __syncwarp();
    cluster::arrive_after_local_shared();
    cluster::wait();
  }

  __device__ found_bin<unsigned> find_bin(unsigned nth, const histogram<unsigned>& counts, lower_parts& ahead) const {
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
    ahead = {warp_sum(Arch{}, before), archpolicy::shuffle(lower[1], found.bin % warp_size)};
    return found;
  }

  // The other blocks must not end before this one has read their histograms, which it now has.
  __device__ void begin_last_pass(unsigned bytes_from_others) const {
    if (part() == 0 && threadIdx.x == 0) inbox().expect(bytes_from_others);
    __syncwarp();
    cluster::arrive_relaxed();
  }

  template <class Key>
  __device__ void collect(Key& place, Key item) const {
    if (part() == 0) {
      place = item;
      return;
    }
    const auto words = detail::bits_as<pack<std::uint64_t, sizeof(Key) / 8>>(item);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Key) / 8; ++i) inbox().send(reinterpret_cast<std::uint64_t*>(&place) + i, words[i]);
  }

  template <class Then>
  __device__ void end(Then then) const {
    if (warp_uniform(part() == 0)) {
      __syncthreads();
      inbox().wait();
      __syncwarp();
      then();
    }
    __syncwarp();
    cluster::wait();
  }

 private:
  __device__ static cluster_inbox<Arch>& inbox() {
    __shared__ cluster_inbox<Arch> local;
    return local;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
