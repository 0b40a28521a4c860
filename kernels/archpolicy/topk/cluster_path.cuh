// A few long rows: a cluster for each, whose blocks meet in distributed shared memory. The hardware starts the blocks
// of a cluster together, so none waits for one that has not started.
#pragma once

#include <algorithm>

#include <archpolicy/topk/cluster_team.cuh>
#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/team.cuh>

namespace archpolicy::kernels_detail::topk {

// Top-k with a thread block cluster for each row.
template <class T>
struct topk_cluster : long_row_family<T> {
  static constexpr const char* name = "topk_cluster";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }

  __host__ __device__ static constexpr long_row_policy select(target t) {
    auto policy = long_row_rule<T>(t, 1024, default_buffer_bytes);
    // Latency counts most here, and it grows with a thread's items, not its bytes.
    if (sizeof(T) < 4) policy.vectors = sizeof(T);
    return policy;
  }

  template <class Arch>
  __device__ static void run(Arch, const problem<T>& call, const sample_plan<unsigned>& sampling, unsigned capacity) {
    const cluster_team<Arch> team{};
    search_as_team(Arch{}, team, call, team.index(), sampling, capacity);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    int parts = request.overrides.blocks_per_row;
    if (parts == 0) {
      // Clusters of more than two do not pack a device tightly, and a second wave would cost more than longer parts do.
      // Beyond the portable size, meeting costs more than it saves unless each block has several tiles.
      const auto& shape = request.whole.shape;
      const std::int64_t tiles = tiles_of<T>(plan.policy(), shape.length);
      const std::int64_t resident = std::int64_t{plan.device().sm_count} * plan.blocks_per_sm();
      const std::int64_t room =
          std::max(std::min<std::int64_t>(resident / shape.rows, 2), resident * 7 / 8 / shape.rows);
      const std::int64_t most =
          std::min({room, 2 * tiles, std::max<std::int64_t>(8, tiles / 4), std::int64_t{plan.max_cluster_size()}});
      for (parts = 1; 2 * parts <= most;) parts *= 2;
    }
    if ((parts & (parts - 1)) != 0) return status::decline("a cluster of %d is no power of two", parts);
    return launch_teams(plan, request, parts, plan.max_shared_bytes());
  }
};

}  // namespace archpolicy::kernels_detail::topk
