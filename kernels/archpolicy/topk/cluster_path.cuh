// A few long rows: a cluster for each, whose blocks combine their histograms in distributed shared memory. The hardware
// starts the blocks of a cluster together, so none waits for one that has not started.
#pragma once

#include <archpolicy/common/device/cluster.cuh>
#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/team_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A cluster as the `Team` of team_search.cuh. Its size is a power of two.
template <class Arch>
class cluster_team {
  using cluster = this_cluster<Arch>;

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

  __device__ found_bin<unsigned> find_bin(unsigned nth, const histogram<unsigned>& counts,
                                          found_bin<unsigned>& in_lower_parts) const {
    const unsigned rank = part();
    const unsigned size = parts();
    unsigned lower[2] = {};
    const found_bin<unsigned> found = topk::find_bin(Arch{}, nth, [&](unsigned level, unsigned i) {
      // The blocks `rank ^ j` between two powers of two of `j` are all lower, or all higher. One warp runs this
      // while the rest wait, so a test for each block would cost half a microsecond.
      unsigned copies[max_cluster_size] = {counts.cells[i]};
#pragma unroll
      for (unsigned j = 1; j < max_cluster_size; ++j) {
        if ((j & (j - 1)) == 0 && j >= size) break;
        copies[j] = *cluster::in_block(rank ^ j, counts.cells + i);
      }
      unsigned total = copies[0];
      unsigned sum = 0;
#pragma unroll
      for (unsigned j = 1; j < max_cluster_size; ++j) {
        sum += copies[j];
        if ((j & (j + 1)) != 0) continue;
        total += sum;
        if ((rank & (j + 1) / 2) != 0) lower[level] += sum;
        sum = 0;
      }
      return total;
    });
    // The lower parts' counts give this block its first slots, in the output and in the boundary bin.
    const unsigned before =
        (lane_index() < found.bin / warp_size ? lower[0] : 0) + (lane_index() < found.bin % warp_size ? lower[1] : 0);
    in_lower_parts = {found.bin, warp_sum(Arch{}, before), archpolicy::shuffle(lower[1], found.bin % warp_size)};
    return found;
  }

  // The other blocks must not end before this one has read their histograms, which it now has.
  __device__ void begin_last_pass(unsigned bytes_from_others) const {
    if (part() == 0 && threadIdx.x == 0) inbox().expect(bytes_from_others);
    __syncwarp();
    cluster::arrive_relaxed();
  }

  template <class Key>
  __device__ void collect(Key& slot, Key item) const {
    if (part() == 0) {
      slot = item;
      return;
    }
    const auto words = detail::bits_as<pack<std::uint64_t, sizeof(Key) / 8>>(item);
#pragma unroll
    for (unsigned i = 0; i < sizeof(Key) / 8; ++i) inbox().send(reinterpret_cast<std::uint64_t*>(&slot) + i, words[i]);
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
    __shared__ cluster_inbox<Arch> instance;
    return instance;
  }
};

// The largest cluster for each row that lets all run at once, since a second wave would cost more than longer parts do.
// Only clusters of up to four can be relied on to fill both block slots of every SM.
constexpr int cluster_size_to_fill(std::int64_t sm_count, std::int64_t rows, std::int64_t max_size) {
  return static_cast<int>(
      floor_power_of_two(min_of(max_size, max_of(min_of<std::int64_t>(2 * sm_count / rows, 4), sm_count / rows))));
}

// A cluster waits until one GPC has room for all its blocks. Beside a kernel that stays resident on most SMs, only one
// of this size finds enough free SMs.
inline constexpr int small_cluster = 4;

// Of random items of one byte, one in so many ties with the best.
inline constexpr int bytes_per_tie = 256;

// Top-k with a thread block cluster for each row.
template <class Source>
struct topk_cluster : team_family<Source> {
  using T = item_in<Source>;
  static constexpr const char* name = "topk_cluster";
  static constexpr bool uses_clusters = true;

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }

  __host__ __device__ static constexpr long_row_policy select(target t) {
    auto policy = long_row_rule<T>(t, 2, true);
    // Latency counts most here, and it grows with a thread's items, not its bytes.
    policy.samples /= 2;
    if (sizeof(T) < 4) policy.vectors = sizeof(T);
    return policy;
  }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const sample_plan<unsigned>& sampling, unsigned capacity,
                             const row_list&) {
    archpolicy::release_next_kernel(Arch{});
    topk::search_as_team(Arch{}, cluster_team<Arch>{}, args, this_cluster<Arch>::index(), sampling, capacity);
  }

  // A cluster beyond `small_cluster` must fit on the SMs of a resident kernel too. An SM keeps the division of L1 and
  // shared memory that it has while any block runs, which for small blocks is 32 KiB on Hopper, and the driver sends a
  // kernel there only if two of its blocks would fit. Each also has a KiB of the driver's, and a few words outside the
  // storage.
  static constexpr int small_buffer_bytes = 15 * 1024 - 256 - sizeof(search_storage<T, narrow_position>);

  // The most candidates with which a cluster may be larger. Their bound is about twice their mean, and a block whose
  // buffer overflows only reads its part again.
  static constexpr std::int64_t bound_for_small_buffers(int parts) {
    return 3 * parts * (small_buffer_bytes / candidate_bytes<T>) / 2;
  }

  // The ties count twice, since the limit is on a bound and not on a mean.
  static constexpr bool ties_fit_small_buffers(std::int64_t length, int parts) {
    return sizeof(T) > 1 || length / (bytes_per_tie / 2) <= bound_for_small_buffers(parts);
  }

  template <class Local = context>
  static bool suits(const thresholds& p, const device& gpu, target code, const problem& shape) {
    if (shape.rows > gpu.sm_count || shape.length + p.cluster_items_per_k * shape.largest_k() <= p.cluster_min_items) {
      return false;
    }
    int size = cluster_size_to_fill(gpu.sm_count, shape.rows, largest_cluster_of(gpu.sm));
    const std::int64_t small_bytes = bound_for_small_buffers(size) * candidate_bytes<T>;
    if (size > small_cluster && !(ties_fit_small_buffers(shape.length, size) &&
                                  topk_cluster::template holds_candidates<topk_cluster>(code, shape, small_bytes))) {
      size = small_cluster;
    }
    return shape.length / size <= p.cluster_max_items &&
           topk_cluster::template keeps_sms_busy<topk_cluster>(p, gpu, code, shape, size, p.cluster_idle_bytes);
  }

  static team_schedule schedule_for(const resources<long_row_policy>& at, const problem& p) {
    const int parts = at.blocks_per_row != 0 ? at.blocks_per_row : cluster_size(at, p);
    if ((parts & (parts - 1)) != 0) return refuse<team_schedule>("a cluster's size must be a power of two");
    team_schedule s = topk_cluster::schedule_teams(at, p, parts);
    if (s.refusal != nullptr) return s;
    // On a part of a card, a resident kernel may leave too few SMs for even a small cluster.
    if (at.has_part_of_card && parts > 1) return s.buffer_bytes = small_buffer_bytes, s;
    if (parts <= small_cluster) return s;
    const double bound = s.sampling.survivors(p.length, at.policy.threads);
    const bool fits = bound <= bound_for_small_buffers(parts) && ties_fit_small_buffers(p.length, parts);
    if (!fits && at.blocks_per_row == 0) return topk_cluster::schedule_teams(at, p, small_cluster);
    s.buffer_bytes = small_buffer_bytes;
    return s;
  }

 private:
  static int cluster_size(const resources<long_row_policy>& at, const problem& p) {
    // A cluster beyond the portable size of 8 needs half a tile for each block, and an SM's second block two tiles.
    const std::int64_t tiles = tiles_of<T>(at.policy, p.length);
    const int size = cluster_size_to_fill(at.sm_count, p.rows, min_of(tiles >= 8 ? 16 : 8, at.max_cluster_size));
    return size > 2 && size * p.rows > at.sm_count && tiles < 2 * size ? size / 2 : size;
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
