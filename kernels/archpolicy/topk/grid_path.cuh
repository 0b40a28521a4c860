// A huge array, or a few long rows without clusters: any number of blocks for each row, which meet in global memory.
//
// The work of a row is a sequence of tickets, `parts` for each round, and a block takes one only while it runs. It
// waits only for the round before its ticket's. Every ticket of that round was taken earlier, so by a block that is
// running and that in turn waits only for an earlier round. So the search ends however few blocks are resident. A
// part's candidates stay in scratch, for whichever block draws it next. A block ends after one ticket of the last
// round, for which nobody waits, so the `parts` blocks draw exactly those.
#pragma once

#include <algorithm>

#include <archpolicy/topk/call.cuh>
#include <archpolicy/topk/policy.cuh>
#include <archpolicy/topk/search.cuh>

namespace archpolicy::kernels_detail::topk {

// In PTX, since <cuda/atomic> takes longer to compile than this kernel, and __threadfence is a stronger, slower fence.
__device__ __forceinline__ void fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

__device__ __forceinline__ unsigned acquire(const unsigned& flag) {
  unsigned value;
  asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(&flag) : "memory");
  return value;
}

__device__ __forceinline__ void release(unsigned& flag, unsigned value) {
  asm volatile("st.release.gpu.u32 [%0], %1;" ::"l"(&flag), "r"(value) : "memory");
}

// One for each row, zeroed before the launch.
template <class T, class Position>
struct alignas(scratch::alignment) meeting_place {
  alignas(128) unsigned tickets_taken;
  unsigned tickets_done;
  alignas(128) unsigned open_round;  // `state` belongs to this round. On a line of its own, since blocks poll it.
  search<T, Position> state;
  alignas(128) histogram<Position> counts;
  Position emitted;
  edge_list<T, Position> edge;
};

template <class T, class Position>
struct grid_scratch {
  meeting_place<T, Position>* rows;
  candidate<T, Position>* candidates;  // `capacity` for each part of each row.
  unsigned* held;                      // For each part of each row.
  unsigned capacity;
  unsigned parts;
};

template <class Arch, class T, class Position>
__device__ __forceinline__ void search_by_tickets(Arch, const problem<T>& call, const sample_plan<Position>& sampling,
                                                  const grid_scratch<T, Position>& memory) {
  constexpr int threads = Arch::policy.threads;
  __shared__ block_storage<T, Position> shared;
  __shared__ rank_of<T, Position> edge[edge_list<T, Position>::capacity];
  __shared__ unsigned ticket;
  __shared__ unsigned held_before;
  __shared__ bool closes_round;

  const unsigned parts = memory.parts;
  const row<T, Position> source(call, blockIdx.x / parts);
  meeting_place<T, Position>& meeting = memory.rows[source.index];
  source.pad(std::int64_t{blockIdx.x % parts} * threads + threadIdx.x, std::int64_t{parts} * threads);
  if (source.length == 0) return;

  const sample<Arch, T, Position> votes(source, sampling);
  if (threadIdx.x == 0) ticket = atomicAdd(&meeting.tickets_taken, 1);
  __syncthreads();

  unsigned round = ticket / parts;
  unsigned part = ticket % parts;
  const auto buffer = [&]() -> candidate_buffer<T, Position> {
    return {memory.candidates + (source.index * parts + part) * memory.capacity, memory.capacity};
  };
  reader<Arch, T, Position> input(call.turn, shared.buffer);
  if (round == 0) {
    input.seek(source, part, parts, buffer());
    begin_search(source, votes, input, shared);
  } else {
    shared.counts.template clear<threads>();
  }

  for (bool started = round == 0;; started = false) {
    const std::int64_t part_index = source.index * parts + part;
    unsigned held = not_held;
    if (round > 0) {
      if (threadIdx.x == 0) {
        while (acquire(meeting.open_round) < round) {
        }
        held_before = memory.held[part_index];
        const search<T, Position> next = meeting.state;
        if (next.starts_over) held_before = not_held;
        shared.begin_round(source, next, held_before == not_held);
      }
      __syncthreads();
      held = held_before;
    }
    const bool last_round = agreed(shared.state.last_round);

    if (held == not_held && !started) {
      input.seek(source, part, parts, buffer());
      input.take_loose(source);
    }
    held = play_round(source, input, buffer(), held, last_round, shared, meeting.emitted, meeting.edge);

    __syncthreads();

    if (!last_round) {
      for (unsigned i = threadIdx.x; i < histogram<unsigned>::size; i += threads) {
        const Position count = shared.counts.cells[i];
        shared.counts.cells[i] = 0;
        if (count != 0) atomicAdd(&meeting.counts.cells[i], count);
      }
      __syncthreads();
    }
    if (threadIdx.x == 0) {
      memory.held[part_index] = held;
      shared.buffer.pushed = 0;
      fence();  // With the barrier above, releases the whole block's writes.
      const unsigned done = atomicAdd(&meeting.tickets_done, 1) + 1;
      if (!last_round) ticket = atomicAdd(&meeting.tickets_taken, 1);
      closes_round = done == (round + 1) * parts;
      if (closes_round) fence();
    }
    __syncthreads();

    if (last_round) {
      if (!closes_round) return;
      const unsigned count = meeting.edge.count;
      for (unsigned i = threadIdx.x; i < edge_list<T, Position>::capacity; i += threads)
        edge[i] = meeting.edge.items[i];
      __syncthreads();

      return settle(Arch{}, source, shared.state.wanted, edge, count);
    }
    if (closes_round && in_first_warp()) {
      const auto next =
          advance(Arch{}, source, shared.state,
                  locate(Arch{}, shared.state.wanted, [&](unsigned, unsigned i) { return meeting.counts.cells[i]; }));
      __syncwarp();
      if (!next.last_round) {
        for (unsigned i = lane_index(); i < histogram<Position>::size; i += warp_size) meeting.counts.cells[i] = 0;
        __syncwarp();
      }
      if (lane_index() == 0) {
        meeting.state = next;
        release(meeting.open_round, round + 1);
      }
    }
    round = ticket / parts;
    part = ticket % parts;
  }
}

// Top-k with any number of blocks for each row. `Index` is the type of the call's indices.
template <class T, class Index>
struct topk_grid : long_row_family<T> {
  static constexpr const char* name = "topk_grid";
  using position = position_for<Index>;

  __host__ __device__ static constexpr long_row_policy select(target t) { return long_row_rule<T>(t, 512, 0); }

  template <class Arch>
  __device__ static void run(Arch, const problem<T>& call, const sample_plan<position>& sampling,
                             const grid_scratch<T, position>& memory) {
    search_by_tickets(Arch{}, call, sampling, memory);
  }

  template <class Plan, class Call>
  static status launch(const Plan& plan, const Call& request) {
    const batch& shape = request.whole.shape;
    const auto length = static_cast<position>(shape.length);
    const unsigned threads = plan.policy().threads;
    const auto sampling =
        sample_plan<position>::make(length, static_cast<position>(request.largest_k()), threads, plan.policy().samples);

    // A block counts its part in 32 bits, and a longer part would leave the device idle at the end.
    constexpr std::int64_t longest_part = std::int64_t{1} << 22;
    std::int64_t parts = request.overrides.blocks_per_row;
    if (parts == 0) {
      const std::int64_t resident = std::int64_t{plan.device().sm_count} * plan.blocks_per_sm();
      parts = std::min(resident / shape.rows, tiles_of<T>(plan.policy(), shape.length));
    }
    parts = std::max({parts, ceil_div(shape.length, longest_part), std::int64_t{1}});

    // Room for the candidates of a sorted row too, which all fall in a few parts.
    const std::int64_t part_length = ceil_div(shape.length, parts);
    const auto survivors = static_cast<std::int64_t>(sampling.survivors(length, threads)) / parts;
    const std::int64_t capacity =
        std::max<std::int64_t>(4096, std::min(2 * survivors, part_length / items_per_kept_candidate));

    const std::size_t meeting_bytes = shape.rows * sizeof(meeting_place<T, position>);
    const std::size_t candidate_bytes = shape.rows * parts * capacity * sizeof(candidate<T, position>);
    const std::size_t bytes = meeting_bytes + candidate_bytes + shape.rows * parts * sizeof(unsigned);
    return request.run(bytes, [&](const problem<T>& selection, unsigned char* data) {
      const grid_scratch<T, position> memory{reinterpret_cast<meeting_place<T, position>*>(data),
                                             reinterpret_cast<candidate<T, position>*>(data + meeting_bytes),
                                             reinterpret_cast<unsigned*>(data + meeting_bytes + candidate_bytes),
                                             static_cast<unsigned>(capacity), static_cast<unsigned>(parts)};
      const status cleared = status::from_cuda(cudaMemsetAsync(data, 0, meeting_bytes, request.stream), name);
      return cleared.ok() ? plan.launch(shape.rows * parts, request.stream, selection, sampling, memory) : cleared;
    });
  }
};

}  // namespace archpolicy::kernels_detail::topk
