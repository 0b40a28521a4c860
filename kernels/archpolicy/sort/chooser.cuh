// Which path takes the sort of a batch. The map of this folder:
//
//   enqueue.cuh         checks the arguments
//   chooser.cuh         this file
//   lanes_path.cuh      a lane for each item of very short rows
//   teams_path.cuh      a warp or a block for each row
//   ranks_path.cuh      all SMs for a few short rows, in the ways of ranking.cuh
//   sample_path.cuh     a sample sort of one long row
//   radix_path.cuh      radix passes by resident blocks, which radix_passes.cuh makes
//   segments_path.cuh   sends each segment to one of those kernels, through work_lists.cuh
//   lone_block.cuh      a long segment for which the radix kernel has no scratch
//   network.cuh         a warp's bitonic sort, for the teams path
//   gather.cuh          values that are no machine word
//   compared.cuh        the sort by a comparator, which has no chooser, and permute.cuh its large values
//   job.cuh, keys.cuh   the arguments, and the order of keys
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/sort/lanes_path.cuh>
#include <archpolicy/sort/radix_path.cuh>
#include <archpolicy/sort/ranks_path.cuh>
#include <archpolicy/sort/sample_path.cuh>
#include <archpolicy/sort/teams_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Keys, class Value>
struct chooser : sort_family<Keys, Value> {
  using policy = thresholds;
  using ranks = sort_ranks<Keys, Value>;
  using radix = sort_radix<Keys, Value>;
  using sample = sort_sample<Keys, Value>;
  template <class... Long>
  using paths_with = path_list<sort_lanes<Keys, Value>, sort_teams<Keys, Value>, ranks, Long...>;
  using paths = std::conditional_t<can_sample<Keys>, paths_with<sample, radix>, paths_with<radix>>;
  static constexpr const char* name = "sort_paths";

  // A radix pass takes much the same time on any input that leaves SMs idle, and ranks take none for further digits.
  __host__ __device__ static constexpr policy select(target) { return {4, 80}; }

  // The scratch that serves one row of up to `longest.length` items and `longest.digits` digits.
  static std::size_t scratch_up_to(const device& gpu, target code, const problem& longest) {
    const policy limits = archpolicy::policy_of<chooser>(code);
    typename ranks::schedule by_ranks{};
    by_ranks.merges = 2;
    by_ranks.add_arrays(min_of(longest.length, ranks::max_ranked(limits, gpu, longest.digits)), true);
    if (longest.length <= min_of(ranks::max_ranked(limits, gpu, 1), ranks::longest)) return by_ranks.scratch.bytes();

    const std::int64_t tiles = detail::max_over_policies<radix>(
        code, [&](auto p) { return radix::tiles_up_to(p, gpu.sm_count, longest.length); });
    scratch_layout by_radix;
    radix::layout::add_to(by_radix, longest, 1, tiles);
    std::size_t most = max_of(by_ranks.scratch.bytes(), by_radix.bytes());
    if constexpr (can_sample<Keys>) most = max_of(most, sample::scratch_up_to(code, longest, tiles));
    return most;
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
