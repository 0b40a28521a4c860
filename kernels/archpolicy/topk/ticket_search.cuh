// The search of one row by any number of blocks, which combine their histograms in global memory.
//
// The row is cut into `parts`. Its work is a sequence of tickets: ticket t is part t % parts of pass t / parts. A block
// takes a ticket only while it runs, and waits only for the pass before its ticket's. Every ticket of that pass was
// taken earlier, so by a block that is running and that in turn waits only for an earlier pass. So the search ends
// however few blocks are resident. A part's candidates stay in scratch, for whichever block draws that part next. A
// block ends after one ticket of the last pass, for which nobody waits, so the row's `parts` blocks draw exactly those.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/host/scratch.cuh>
#include <archpolicy/topk/radix_select.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// What the blocks of one row share. It is zeroed before the launch.
template <class T, class Position>
struct alignas(scratch_alignment) row_state {
  alignas(128) unsigned tickets_taken;
  unsigned tickets_done;
  alignas(128) unsigned open_pass;  // `state` belongs to this pass. Blocks poll it, so it has a cache line of its own.
  search_state<T, Position> state;
  alignas(128) histogram<Position> counts;
  Position emitted;
  boundary_bin<T, Position> boundary;
};

template <class T, class Position>
struct grid_scratch {
  row_state<T, Position>* rows;
  candidate<T, Position>* candidates;  // Each part of each row has room for `capacity`.
  unsigned* held;                      // How many each part has there, or `not_held`.
  unsigned capacity;
  unsigned parts;
};

// Adds a block's histogram to the row's, and clears it for the block's next ticket. It ends in a barrier.
template <int Threads, class Position>
__device__ __forceinline__ void flush_counts(histogram<unsigned>& own, histogram<Position>& of_row) {
  for (unsigned i = threadIdx.x; i < histogram<unsigned>::size; i += Threads) {
    const Position count = own.cells[i];
    own.cells[i] = 0;
    if (count != 0) atomicAdd(&of_row.cells[i], count);
  }
  __syncthreads();
}

// One warp of the block that ends a counting pass narrows the range, and opens the next pass. No other block touches
// the row's histogram meanwhile, since all that hold a ticket wait for the release below.
template <class Arch, class T, class Position>
__device__ __forceinline__ void open_next_pass(Arch, const row<T, Position>& source,
                                               const search_state<T, Position>& state,
                                               row_state<T, Position>& shared_row, unsigned next_pass) {
  const auto next =
      advance(Arch{}, source, state,
              find_bin(Arch{}, state.wanted, [&](unsigned, unsigned i) { return shared_row.counts.cells[i]; }));
  __syncwarp();
  if (!next.last_pass) {
    for (unsigned i = lane_index(); i < histogram<Position>::size; i += warp_size) shared_row.counts.cells[i] = 0;
    __syncwarp();
  }
  if (lane_index() == 0) {
    shared_row.state = next;
    store_release(shared_row.open_pass, next_pass);
  }
}

template <class Arch, class T, class Position>
__device__ __forceinline__ void search_by_tickets(Arch, const params<T>& call, const sample_plan<Position>& sampling,
                                                  const grid_scratch<T, Position>& memory) {
  constexpr int threads = Arch::policy.threads;
  __shared__ search_storage<T, Position> shared;
  __shared__ unique_key_of<T, Position> boundary[boundary_bin<T, Position>::capacity];
  __shared__ unsigned ticket;
  __shared__ unsigned held_before;
  __shared__ bool closes_pass;

  // The block's index gives its row, and its share of a short row's padding. It does not give its part.
  const unsigned parts = memory.parts;
  const row<T, Position> source(call, blockIdx.x / parts);
  row_state<T, Position>& shared_row = memory.rows[source.index];
  source.pad(std::int64_t{blockIdx.x % parts} * threads + threadIdx.x, std::int64_t{parts} * threads);
  if (source.length == 0) return;

  // The sample's loads are on their way while the block takes its first ticket.
  const sample<Arch, T, Position> votes(source, sampling);
  if (threadIdx.x == 0) ticket = atomicAdd(&shared_row.tickets_taken, 1);
  __syncthreads();

  // Every block of pass 0 makes the same guess, so that pass needs no state from another block. A block that starts
  // late may find its first ticket in a later pass.
  unsigned pass = ticket / parts;
  unsigned part = ticket % parts;
  const auto buffer = [&]() -> candidate_buffer<T, Position> {
    return {memory.candidates + (source.index * parts + part) * memory.capacity, memory.capacity};
  };
  reader<Arch, T, Position> input(call.flip_sign, shared.buffer);
  if (pass == 0) {
    input.seek(source, part, parts, buffer());
    begin_search(source, votes, input, shared);
  } else {
    shared.counts.template clear<threads>();
  }

  for (bool is_reading = pass == 0;; is_reading = false) {
    // Wait for the ticket's pass to open. The acquire makes all that earlier passes wrote visible to thread 0, and the
    // barrier passes that on to the block. A second ticket of pass 0 keeps the guess that is in `shared`.
    const std::int64_t part_index = source.index * parts + part;
    unsigned held = not_held;
    if (pass > 0) {
      if (threadIdx.x == 0) {
        while (load_acquire(shared_row.open_pass) < pass) {
        }
        held_before = memory.held[part_index];
        const search_state<T, Position> next = shared_row.state;
        if (next.starts_over) held_before = not_held;
        shared.begin_pass(source, next, held_before == not_held);
      }
      __syncthreads();
      held = held_before;
    }
    const bool last_pass = warp_uniform(shared.state.last_pass);

    // Count or collect the part's candidates. They are in scratch if they fitted, and else the part is read again.
    if (held == not_held && !is_reading) {
      input.seek(source, part, parts, buffer());
      input.take_unaligned(source);
    }
    held = radix_pass(source, input, buffer(), held, last_pass, shared, shared_row.emitted, shared_row.boundary);
    __syncthreads();
    if (!last_pass) flush_counts<threads>(shared.counts, shared_row.counts);

    // Report the ticket as done, and take the next. With the barrier above, the first fence releases the whole block's
    // writes. The second lets the block that is the last of its pass see those of all the others.
    if (threadIdx.x == 0) {
      memory.held[part_index] = held;
      shared.buffer.pushed = 0;
      fence_acquire_release();
      const unsigned done = atomicAdd(&shared_row.tickets_done, 1) + 1;
      if (!last_pass) ticket = atomicAdd(&shared_row.tickets_taken, 1);
      closes_pass = done == (pass + 1) * parts;
      if (closes_pass) fence_acquire_release();
    }
    __syncthreads();

    // The block that ends the last pass ranks the boundary bin, from a copy in shared memory.
    if (last_pass) {
      if (!closes_pass) return;
      const unsigned count = shared_row.boundary.count;
      for (unsigned i = threadIdx.x; i < boundary_bin<T, Position>::capacity; i += threads) {
        boundary[i] = shared_row.boundary.items[i];
      }
      __syncthreads();
      return rank_boundary_bin(Arch{}, source, shared.state.wanted, boundary, count);
    }
    if (closes_pass && in_first_warp()) open_next_pass(Arch{}, source, shared.state, shared_row, pass + 1);
    pass = ticket / parts;
    part = ticket % parts;
  }
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
