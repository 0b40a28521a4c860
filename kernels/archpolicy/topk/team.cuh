// The search of one row by blocks that are resident together and meet in shared memory: one block, or a cluster.
#pragma once

#include <archpolicy/topk/call.cuh>
#include <archpolicy/topk/search.cuh>

namespace archpolicy::kernels_detail::topk {

// A `Team` has `part()` and `parts()`, a barrier `sync()`, `first(x)` for the first block's copy of a shared variable,
// and `sum(x)` over all the copies.
template <class Arch, class T, class Team>
__device__ __forceinline__ void search_as_team(Arch, const Team& team, const problem<T>& call, std::int64_t row_index,
                                               const sample_plan<narrow_position>& sampling, unsigned capacity) {
  using position = narrow_position;
  constexpr int threads = Arch::policy.threads;
  __shared__ block_storage<T, position> shared;
  __shared__ harvest<T, position> results;
  const candidate_buffer<T, position> buffer{dynamic_shared<candidate<T, position>>(), capacity};

  const row<T, position> source(call, row_index);
  source.pad(team.part() * threads + threadIdx.x, team.parts() * threads);
  if (source.length == 0) return;

  const sample<Arch, T, position> votes(source, sampling);
  reader<Arch, T, position> input;
  input.start(source, team.part(), team.parts());
  shared.counts.template clear<threads>();
  if (threadIdx.x == 0) shared.reading.pushed = results.emitted = results.collected = 0;
  search<T, position> state{votes.guess(source, shared.sampling), source.k, false, false};

  // The first round only counts, so a barrier of the team comes before any block touches another's memory.
  for (unsigned held = not_held;;) {
    held = play_round(source, state, input, buffer, held, shared, team.first(results));
    team.sync();
    if (state.last_round) break;

    if (warp_index() == 0) {
      const auto next = advance(Arch{}, source, state, [&](unsigned i) { return team.sum(shared.counts.cells[i]); });
      if (lane_index() == 0) {
        shared.next = next;
        shared.reading.pushed = 0;
      }
    }
    __syncthreads();
    state = shared.next;
    if (state.starts_over) held = not_held;
    if (held == not_held) input.start(source, team.part(), team.parts());
    if (!state.last_round) {
      team.sync();  // Every block has read this one's counts.
      shared.counts.template clear<threads>();
      __syncthreads();
    }
  }
  if (team.part() == 0) settle(Arch{}, source, state.wanted, results.edge, results.collected);
}

// Launches a family whose `run` calls `search_as_team`, with `parts` blocks for each row.
template <class Plan, class T, class Position>
static status launch_teams(const Plan& plan, const call<T, Position>& request, int parts) {
  const problem<T>& p = request.whole;
  if (p.shape.length > max_narrow_length) return status::decline("rows are too long for 32-bit positions");
  const auto length = static_cast<narrow_position>(p.shape.length);
  const unsigned threads = plan.policy().threads;
  const auto sampling = sample_plan<narrow_position>::make(length, static_cast<narrow_position>(request.largest_k()),
                                                           threads, plan.policy().samples);

  // The buffer grows past the policy's only if that saves a pass, since it costs occupancy.
  constexpr int item_bytes = sizeof(candidate<T, narrow_position>);
  const double wanted_bytes = sampling.survivors(length, threads) / parts * item_bytes;
  const bool grows = wanted_bytes > plan.policy().shared_bytes && wanted_bytes <= plan.max_shared_bytes();
  const int bytes = grows ? static_cast<int>(wanted_bytes) : plan.policy().shared_bytes;

  return request.run(0, [&](const problem<T>& selection, unsigned char*) {
    return plan.launch(grid(p.shape.rows * parts).with_shared_bytes(bytes).with_cluster_size(parts), request.stream,
                       selection, sampling, bytes / item_bytes);
  });
}

}  // namespace archpolicy::kernels_detail::topk
