// The search of one row by blocks that are resident together and combine their histograms in shared memory: one block,
// or a cluster.
#pragma once

#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/radix_select.cuh>
#include <archpolicy/topk/row_list.cuh>
#include <archpolicy/topk/sorted_output.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A `Team` has these, and all threads call each unless it says otherwise:
//
//   part(), parts()                This block's rank in the team, and the team's size.
//   open()                         It comes before the first barrier.
//   sync()                         A barrier, after which each block can read the others' shared memory.
//   find_bin(nth, counts, lower)   One warp searches the sum of all blocks' counts. `lower` gets the lower parts' sum.
//   begin_last_pass(bytes)         Says how much the other blocks will send to the first.
//   collect(slot, item)            One thread stores to the first block's copy of a shared variable.
//   end(then)                      Calls `then` in the first block once all items have arrived, and lets all end.
template <class Arch, class Source, class Team>
__device__ __forceinline__ void search_as_team(Arch, const Team& team, const params<Source>& args, unsigned row_index,
                                               const sample_plan<narrow_position>& sampling, unsigned capacity) {
  using T = item_in<Source>;
  using position = narrow_position;
  constexpr int threads = Arch::policy.threads;
  __shared__ search_storage<T, position> shared;
  boundary_bin<T, position>& boundary = shared.boundary;
  __shared__ position next_slot;
  __shared__ unsigned in_boundary;
  __shared__ unsigned in_other_blocks;
  const candidate_buffer<T, position> buffer{dynamic_shared_of<long_row_family<T>, candidate<T, position>>(), capacity};

  // Pad the slots that a short row leaves. The whole team shares that.
  const auto source = row<Source, position>::at(args, row_index);
  source.pad(team.part() * threads + threadIdx.x, team.parts() * threads);
  if (warp_uniform(source.k == 0)) return;

  // Guess a threshold, and filter this block's part of the row through it into the buffer.
  const sample<Arch, Source, position> votes(source, sampling);
  reader<Arch, Source, position> input(source, shared.buffer);
  input.seek(team.part(), team.parts(), buffer);
  team.open();
  bool is_full = topk::begin_search(source, votes, input, shared);

  // A block's slots of the output are consecutive within a pass, and so are its slots of the boundary bin.
  const auto take_slots = [&](unsigned count) { return atomicAdd(&next_slot, count); };
  const auto collect = [&](auto item) { team.collect(boundary.items[atomicAdd(&boundary.count, 1)], item); };

  unsigned held = not_held;
  for (bool last_pass = false;;) {
    // Count the candidates into bins. A later pass also emits those that have won.
    held = radix_pass(Arch{}, source, shared, take_slots, collect, last_pass).run(input, buffer, held, is_full);
    is_full = false;
    if (last_pass) break;
    team.sync();

    // Narrow the range to the boundary bin. Every block works out the same next state for itself, which saves a second
    // trip to the others.
    if (in_first_warp()) {
      const search_state<T, position> state = shared.state;
      found_bin<unsigned> in_lower_parts{};
      const found_bin<position> found = team.find_bin(state.wanted, shared.counts, in_lower_parts);
      const auto next = topk::advance(Arch{}, source, state, found);
      __syncwarp();
      if (lane_index() == 0) {
        next_slot = state.placed + in_lower_parts.before;
        boundary.count = in_lower_parts.inside;
        in_boundary = found.inside;
        in_other_blocks = found.inside != 0 ? found.inside - shared.counts.cells[warp_size + found.bin] : 0;
      }
      shared.begin_pass(args.order, next, next.starts_over || held == not_held);
    }
    __syncthreads();

    // Prepare the next pass, which reads the part again unless the buffer holds all its candidates.
    last_pass = warp_uniform(shared.state.last_pass);
    if (shared.state.starts_over) held = not_held;
    if (held == not_held) {
      input.seek(team.part(), team.parts(), buffer);
      input.take_unaligned();
    }
    if (__builtin_expect(last_pass, 1)) {
      team.begin_last_pass(in_other_blocks * sizeof(boundary.items[0]));
    } else {
      team.sync();  // Every block has read this one's counts.
      shared.counts.template clear<threads>();
      __syncthreads();
    }
  }
  // The first block ranks the boundary bin, and writes the last winners.
  team.end([&] { topk::rank_boundary_bin(Arch{}, source, shared.state, boundary.items, in_boundary); });
}

struct team_schedule : sorting_schedule {
  int parts;
  int buffer_bytes;
  sample_plan<narrow_position> sampling;
};

// The base of the paths whose `run` calls `search_as_team`.
template <class Source>
struct team_family : long_row_family<Source> {
  using T = item_in<Source>;
  using schedule = team_schedule;

  // Whether the items of a row that pass the sampled filter of `Path` fit `bytes`. The bound on their number costs the
  // host some 50 ns, so k and the generous estimate 4 k + length / 16 settle most calls first.
  template <class Path, class Local = context>
  ARCHPOLICY_DETAIL_NOINLINE static bool holds_candidates(target code, const problem& shape, std::int64_t bytes) {
    const std::int64_t room = bytes / candidate_bytes<T>;
    if (shape.largest_k() > room || shape.length > max_narrow_length) return false;
    if (min_of(shape.length, 4 * shape.largest_k() + shape.length / 16) <= room) return true;
    const long_row_policy policy = detail::policy_for<Path>(code, shape.items());
    return sample_plan<narrow_position>::of(shape, policy).survivors(shape.length, policy.threads) <= room;
  }

  // Whether `blocks` for each row leave the SMs less idle than the grid path is dearer.
  //
  // A block keeps its candidates in shared memory, and reads the row again if they do not fit. When k is a large part
  // of the row, the grid path does so too. That is bound by instructions, so it needs both block slots of every SM.
  // For one reading, a block on three quarters of the SMs can keep memory busy.
  template <class Path, class Local = context>
  static bool keeps_sms_busy(const thresholds& p, const device& gpu, target code, const problem& shape, int blocks,
                             int idle_bytes) {
    // Past one winner in so many items, the candidates are too many to keep, and every path reads the row twice.
    constexpr int items_per_dense_winner = items_per_kept_candidate + 5;
    const bool holds = holds_candidates<Path>(code, shape, blocks * largest_buffer(gpu.smem_per_sm));
    const bool is_one_wave = shape.rows <= gpu.sm_count;
    const std::int64_t slots = !holds ? 2 * gpu.sm_count : is_one_wave ? max_of(gpu.sm_count * 3 / 4, 1) : gpu.sm_count;
    const std::int64_t all = shape.rows * blocks;
    // The last wave leaves some slots without a block. The mean one could have read this many bytes meanwhile.
    const std::int64_t bytes = shape.length * std::int64_t{sizeof(T)};
    const std::int64_t idle = bytes / blocks * ((is_one_wave ? slots : round_up(all, slots)) - all) / slots;
    if (holds) return idle <= (is_one_wave ? idle_bytes : p.waves_idle_bytes);
    return shape.largest_k() * items_per_dense_winner > shape.length && idle <= p.again_idle_bytes;
  }

  static schedule schedule_teams(const resources<long_row_policy>& at, const problem& p, int parts) {
    if (p.length > max_narrow_length) return refuse<schedule>("the rows are too long for 32-bit positions");
    if (p.rows * parts > max_grid_size) return refuse<schedule>("the rows exceed a grid");
    schedule s{};
    s.parts = parts;
    s.sampling = sample_plan<narrow_position>::of(p, at.policy);
    // The buffer grows past the policy's only if that saves a reading of the row, since it costs occupancy.
    const double wanted_bytes = s.sampling.survivors(p.length, at.policy.threads) / parts * candidate_bytes<T>;
    const bool grows = wanted_bytes > at.policy.shared_bytes &&
                       wanted_bytes <= min_of(at.max_shared_bytes, largest_buffer(at.smem_per_sm));
    s.buffer_bytes = grows ? max_of(static_cast<int>(wanted_bytes), min_buffer(at.policy)) : min_buffer(at.policy);
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Context& ctx) {
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& selection) {
      // With a buffer that has grown, a part of a card may fit only a smaller cluster. Any size gives the same result.
      for (int parts = s.parts;; parts /= 2) {
        const grid blocks = grid(p.rows * parts).with_shared_bytes(s.buffer_bytes).with_cluster_size(parts);
        const status launched = plan.launch(grid_access::sharing_sms(blocks).without_overlap(), ctx.stream, selection,
                                            s.sampling, s.buffer_bytes / candidate_bytes<T>, {});
        if (!launched.declined() || parts == 1 || parts > plan.max_cluster_size(ctx.stream)) return launched;
      }
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
