// The launches of a sort that first orders chunks, and then merges groups of runs as run_search.cuh does.
#pragma once

#include <cstdint>

#include <archpolicy/arch/limits.hpp>
#include <archpolicy/common/device/run_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct merge_plan {
  int chunk;
  int fan;  // The runs in a group.
  int merges;

  // The fewest launches in which an item makes at most `searches` at a time, and then the least work for that many.
  // The chunks are powers of two.
  static merge_plan of(std::int64_t length, int min_chunk, int max_chunk, std::int64_t searches, int min_merges) {
    constexpr int ways = interleaved_searches;
    constexpr int max_searches = 32;
    merge_plan plan{max_of(max_chunk, min_chunk),
                    max_of(clamp_count(searches / ways, max_searches / ways), 1) * ways + 1, min_merges};
    const auto covers = [&](std::int64_t run, int fan) {
      for (int i = 0; i < plan.merges; ++i) run *= fan;
      return run >= length;
    };
    while (!covers(plan.chunk, plan.fan)) ++plan.merges;
    while (plan.chunk > min_chunk && covers(plan.chunk / 2, plan.fan)) plan.chunk /= 2;
    while (plan.fan > ways + 1 && covers(plan.chunk, plan.fan - ways)) plan.fan -= ways;
    return plan;
  }

  // How many warps share the work for 32 items in a launch that joins `runs` of them: a power of two that keeps all
  // within the `resident` threads. To order a chunk is to join runs of one item.
  static int slices_for(std::int64_t runs, std::int64_t items, std::int64_t resident, int threads) {
    const long long useful = ceil_power_of_two(ceil_div<std::int64_t>(runs - 1, interleaved_searches));
    return clamp_count(min_of(floor_power_of_two(resident / max_of<std::int64_t>(items, 1)), useful),
                       threads / warp_size);
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
