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

// What the blocks of one row share. It is zeroed before the launch. A cache line has 128 bytes.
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

// A block's row, and that row's share of the scratch.
struct block_assignment {
  unsigned row;
  unsigned state;       // Which `row_state` it has.
  unsigned first_part;  // The row's parts, like its blocks, are numbered from this on.
  unsigned parts;       // It is 0 for a block that has nothing to do.
};

template <class T, class Position>
struct grid_scratch {
  row_state<T, Position>* rows;
  candidate<T, Position>* candidates;   // Each part has room for `capacity`.
  unsigned* held;                       // How many each part has there, or `not_held`.
  histogram<unsigned>* counts;          // Each part's own in the last counting pass. It is null if k is small.
  const block_assignment* assignments;  // It is null if each row has `parts` blocks.
  unsigned capacity;
  unsigned parts;
};

// A row's counter of slots would be the bottleneck of a large k. So a part then takes all its slots of a pass at once.
template <class Position>
struct reserved_slots {
  Position first;
  unsigned taken;
};

// Adds a block's histogram to the row's, copies it to `kept` unless that is null, and clears it for the block's next
// ticket. It ends in a barrier.
template <int Threads, class Position>
__device__ __forceinline__ void flush_counts(histogram<unsigned>& of_block, histogram<Position>& of_row,
                                             histogram<unsigned>* kept) {
#pragma unroll 1
  for (unsigned i = threadIdx.x; i < histogram<unsigned>::size; i += Threads) {
    const unsigned count = of_block.cells[i];
    of_block.cells[i] = 0;
    if (count != 0) atomicAdd(&of_row.cells[i], Position{count});
    if (kept != nullptr) kept->cells[i] = count;
  }
  __syncthreads();
}

// One warp of the block that ends a counting pass narrows the range, and opens the next pass. No other block touches
// the row's histogram meanwhile, since all that hold a ticket wait for the release below.
template <class Arch, class Source, class T, class Position>
__device__ __forceinline__ void open_next_pass(Arch, const row<Source, Position>& source,
                                               const search_state<T, Position>& state,
                                               row_state<T, Position>& shared_row, unsigned next_pass) {
  const auto next =
      topk::advance(Arch{}, source, state,
                    find_bin(Arch{}, state.wanted, [&](unsigned, unsigned i) { return shared_row.counts.cells[i]; }));
  __syncwarp();
  if (!next.last_pass) {
    ARCHPOLICY_DETAIL_TRY_UNROLL(3)
    for (unsigned i = lane_index(); i < histogram<Position>::size; i += warp_size) shared_row.counts.cells[i] = 0;
    __syncwarp();
  }
  if (lane_index() == 0) {
    shared_row.state = next;
    store_release(shared_row.open_pass, next_pass);
  }
}

template <class Arch, class Source, class T, class Position>
__device__ __forceinline__ void search_by_tickets(Arch, const params<Source>& args,
                                                  const sample_plan<Position>& sampling,
                                                  const grid_scratch<T, Position>& memory) {
  constexpr int threads = Arch::policy.threads;
  __shared__ search_storage<T, Position> shared;
  __shared__ unique_key_of<T, Position> boundary[boundary_bin<T, Position>::capacity];
  __shared__ reserved_slots<Position> reserved;
  __shared__ unsigned ticket;
  __shared__ unsigned held_before;
  __shared__ bool closes_pass;

  // Find the row. The block's index gives its row, and its share of a short row's padding. It does not give its part.
  const unsigned nth_row = blockIdx.x / memory.parts;
  block_assignment assigned{nth_row, nth_row, nth_row * memory.parts, memory.parts};
  if (memory.assignments != nullptr) {
    archpolicy::wait_for_previous_kernel(Arch{});
    archpolicy::release_next_kernel(Arch{});
    assigned = memory.assignments[blockIdx.x];
  }
  const unsigned parts = assigned.parts;
  if (warp_uniform(parts == 0)) return;
  const auto source = row<Source, Position>::at(args, assigned.row);
  row_state<T, Position>& shared_row = memory.rows[assigned.state];
  source.pad(std::int64_t{blockIdx.x - assigned.first_part} * threads + threadIdx.x, std::int64_t{parts} * threads);
  if (warp_uniform(source.k == 0)) return archpolicy::wait_for_previous_kernel(Arch{});

  // The sample's loads are on their way while the block waits for its row's state to be zeroed, and takes a ticket.
  const sample<Arch, Source, Position> votes(source, sampling);
  archpolicy::wait_for_previous_kernel(Arch{});
  archpolicy::release_next_kernel(Arch{});
  if (threadIdx.x == 0) ticket = atomicAdd(&shared_row.tickets_taken, 1);
  __syncthreads();

  // Every block of pass 0 makes the same guess, so that pass needs no state from another block. A block that starts
  // late may find its first ticket in a later pass.
  unsigned pass = ticket / parts;
  unsigned part = ticket % parts;
  const auto buffer = [&]() -> candidate_buffer<T, Position> {
    return {memory.candidates + std::size_t{assigned.first_part + part} * memory.capacity, memory.capacity};
  };
  reader<Arch, Source, Position> input(source, shared.buffer);
  bool is_full = false;
  if (pass == 0) {
    input.seek(part, parts, buffer());
    is_full = topk::begin_search(source, votes, input, shared);
  } else {
    shared.counts.template clear<threads>();
  }

  for (bool is_reading = pass == 0;; is_reading = is_full = false) {
    // Wait for the ticket's pass to open. The acquire makes all that earlier passes wrote visible to the first warp,
    // and the barrier passes that on to the block. A second ticket of pass 0 keeps the guess that is in `shared`.
    const unsigned part_index = assigned.first_part + part;
    histogram<unsigned>* const kept = memory.counts != nullptr ? memory.counts + part_index : nullptr;
    unsigned held = not_held;
    if (pass > 0) {
      if (in_first_warp()) {
        while (warp_uniform(load_acquire(shared_row.open_pass) < pass)) {
        }
        const search_state<T, Position> next = shared_row.state;
        const unsigned found = next.starts_over ? not_held : memory.held[part_index];
        shared.begin_pass(args.order, next, found == not_held);
        if (lane_index() == 0) held_before = found;
        if (kept != nullptr) {
          const Position winners = archpolicy::warp_reduce(Arch{}, kept->share_before(next.bin), plus{});
          if (lane_index() == 0) reserved = {atomicAdd(&shared_row.emitted, winners), 0};
        }
      }
      __syncthreads();
      held = held_before;
    }
    const bool last_pass = warp_uniform(shared.state.last_pass);

    // Count or collect the part's candidates. They are in scratch if they fitted, and else the part is read again.
    if (held == not_held && !is_reading) {
      input.seek(part, parts, buffer());
      input.take_unaligned();
    }
    const auto take_slots = [&, is_reserved = kept != nullptr](unsigned count) {
      return is_reserved ? reserved.first + atomicAdd(&reserved.taken, count)
                         : atomicAdd(&shared_row.emitted, Position{count});
    };
    const auto collect = [&](auto item) { shared_row.boundary.items[atomicAdd(&shared_row.boundary.count, 1)] = item; };
    held = radix_pass(Arch{}, source, shared, take_slots, collect, last_pass).run(input, buffer(), held, is_full);
    __syncwarp();
    __syncthreads();
    if (!last_pass) flush_counts<threads>(shared.counts, shared_row.counts, kept);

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
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < boundary_bin<T, Position>::capacity; i += threads) {
        boundary[i] = shared_row.boundary.items[i];
      }
      __syncthreads();
      return topk::rank_boundary_bin(Arch{}, source, shared.state, boundary, count);
    }
    // The block that ends a counting pass opens the next. Every block then goes on with its new ticket.
    if (closes_pass && in_first_warp()) open_next_pass(Arch{}, source, shared.state, shared_row, pass + 1);
    pass = ticket / parts;
    part = ticket % parts;
  }
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
