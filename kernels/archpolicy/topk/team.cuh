// The search of one row by blocks that are resident together and meet in shared memory: one block, or a cluster.
#pragma once

#include <archpolicy/topk/call.cuh>
#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/search.cuh>

namespace archpolicy::kernels_detail::topk {

// A `Team` has:
//
//   part(), parts()
//   sync()                            a barrier, after which each block can read the others' shared memory
//   locate(nth, counts, first_slot)   `locate` over all the blocks' counts, for a warp. It adds to lane 0's
//                                     `first_slot` what lower parts hold before that bin, and so will emit
//   gather(edge, then)                joins the edge lists in the first block, calls `then` there, and lets all end
template <class Arch, class T, class Team>
__device__ __forceinline__ void search_as_team(Arch, const Team& team, const problem<T>& call, std::int64_t row_index,
                                               const sample_plan<narrow_position>& sampling, unsigned capacity) {
  using position = narrow_position;
  constexpr int threads = Arch::policy.threads;
  __shared__ block_storage<T, position> shared;
  __shared__ edge_list<T, position> edge;
  __shared__ position emitted;
  const candidate_buffer<T, position> buffer{dynamic_shared<candidate<T, position>>(), capacity};

  const row<T, position> source(call, row_index);
  source.pad(team.part() * threads + threadIdx.x, team.parts() * threads);
  if (source.length == 0) return;

  const sample<Arch, T, position> votes(source, sampling);
  reader<Arch, T, position> input(call.turn, shared.buffer);
  input.seek(source, team.part(), team.parts(), buffer);
  if (threadIdx.x == 0) emitted = edge.count = 0;
  begin_search(source, votes, input, shared);

  unsigned held = not_held;
  for (bool last_round = false;;) {
    held = play_round(source, input, buffer, held, last_round, shared, emitted, edge);
    team.sync();

    if (last_round) break;

    if (in_first_warp()) {
      const search<T, position> state = shared.state;
      position first_slot = emitted;
      const auto next = advance(Arch{}, source, state, team.locate(state.wanted, shared.counts, first_slot));
      __syncwarp();
      if (lane_index() == 0) {
        emitted = first_slot;
        shared.begin_round(source, next, next.starts_over || held == not_held);
      }
    }
    __syncthreads();

    last_round = agreed(shared.state.last_round);
    if (shared.state.starts_over) held = not_held;
    if (held == not_held) {
      input.seek(source, team.part(), team.parts(), buffer);
      input.take_loose(source);
    }
    if (__builtin_expect(!last_round, 0)) {
      team.sync();  // Every block has read this one's counts.
      shared.counts.template clear<threads>();
      __syncthreads();
    }
  }
  team.gather(edge, [&] { settle(Arch{}, source, shared.state.wanted, edge.items, edge.count); });
}

// Launches a family whose `run` calls `search_as_team`, with `parts` blocks for each row. Past a buffer of
// `worthwhile_bytes`, a later path is faster.
template <class Plan, class T, class Position>
static status launch_teams(const Plan& plan, const call<T, Position>& request, int parts, int worthwhile_bytes) {
  const problem<T>& p = request.whole;
  if (p.shape.length > max_narrow_length) return status::decline("rows are too long for 32-bit positions");
  const auto length = static_cast<narrow_position>(p.shape.length);
  const unsigned threads = plan.policy().threads;
  const auto sampling = sample_plan<narrow_position>::make(length, static_cast<narrow_position>(request.largest_k()),
                                                           threads, plan.policy().samples);

  constexpr int item_bytes = sizeof(candidate<T, narrow_position>);
  const double survivors = sampling.survivors(length, threads);
  const double wanted_bytes = survivors / parts * item_bytes;
  if (request.path_is_open && wanted_bytes > worthwhile_bytes && survivors * items_per_kept_candidate <= length) {
    return status::decline("a later path has more room for the candidates");
  }

  // The buffer grows past the policy's only if that saves a pass, since it costs occupancy.
  const bool grows = wanted_bytes > plan.policy().shared_bytes && wanted_bytes <= plan.max_shared_bytes();
  const int bytes = grows ? static_cast<int>(wanted_bytes) : plan.policy().shared_bytes;

  return request.run(0, [&](const problem<T>& selection, unsigned char*) {
    return plan.launch(grid(p.shape.rows * parts).with_shared_bytes(bytes).with_cluster_size(parts), request.stream,
                       selection, sampling, bytes / item_bytes);
  });
}

}  // namespace archpolicy::kernels_detail::topk
