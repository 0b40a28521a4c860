// One pass over the input for any algorithm that needs each tile's prefix. Each block keeps a ring of tiles in shared
// memory. It publishes a tile's total as soon as the tile has come, and finishes the tile `Stages - 2` rounds later,
// when the totals before it have long been published. With one load in flight for each block, the queues to memory stay
// short, and so do the trips for those totals.
//
// Why it always makes progress: a block takes its tiles as tickets from a counter, so only a block that runs has any,
// whatever order the hardware starts them in and however few fit at once. Take the first tile whose total is not
// published. Before its block publishes it, that block waits only for the totals ahead of its own earlier tiles, and
// those are all published.
#pragma once

#include <archpolicy/common/device/look_back.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// The counter and the statuses must be zero when the kernel starts.
template <class T>
struct ring_scratch {
  unsigned* tickets_taken;
  tile_status<T>* statuses;  // There is one for each tile of each row.
};

// `Tiles` is the algorithm's work on one tile. All threads make each call but `locate`:
//
//   tile                        A trivial type that says where a tile lies.
//   loads_ahead                 Whether `start_load` returns before the items have come.
//   locate(row, index)          Returns a `tile`.
//   start_load(tile, stage)     Starts to fill that stage of the ring.
//   wait_for_load(stage)        Ends that filling. It includes a `__syncthreads`.
//   scan_threads(tile, stage)   Returns the tile's `total`, and an `exclusive` of any type for each thread. It includes
//                               a `__syncthreads`.
//   finish(tile, prefix, exclusive, stage)
//                               Writes the output. `exclusive` is what `scan_threads` gave this thread.
//
// `in_place` says that a tile may write where earlier ones have read, which then takes a fence on either side.
template <int Threads, int Stages, class Arch, class Tiles, class T, class Append, class Prefix>
__device__ __forceinline__ void run_tile_ring(Arch, Tiles& tiles, const Append& append,
                                              const optional_total<Prefix>& init, unsigned rows, unsigned row_tiles,
                                              const ring_scratch<T>& memory, bool in_place = false) {
  constexpr int lag = Stages - 2;
  static_assert(lag >= 1, "archpolicy: a ring of tiles needs 'stages' to be at least 3");
  struct slot {
    typename Tiles::tile at;
    unsigned ticket;  // It counts the tiles of all rows. Past the last, the slot is empty.
    unsigned index;   // It counts the tiles of its row.
  };
  using prefixes = look_back<Arch, Threads, T, Append, Prefix>;
  __shared__ typename prefixes::storage look_back_storage;
  __shared__ slot ring[Stages];
  prefixes earlier(look_back_storage, append, init);

  // Thread 0 asks for a ticket a round before it needs it. The compiler would wait for an atomicAdd at once.
  const unsigned count = rows * row_tiles;
  unsigned ticket = threadIdx.x == 0 ? atomicInc(memory.tickets_taken, count + gridDim.x) : 0;
  // Where there are only a few for each block, none takes more than its part, or the first to start would do several
  // in turn while others had none.
  constexpr unsigned max_even_rounds = 4;
  unsigned tickets_left = count > max_even_rounds * gridDim.x ? count : ceil_div(count, gridDim.x) - 1;
  const auto take_ticket = [&](int stage) {
    if (threadIdx.x != 0) return;
    ring[stage].ticket = ticket;
    if (ticket >= count) return;
    const unsigned row = rows == 1 ? 0 : ticket / row_tiles;
    ring[stage].index = ticket - row * row_tiles;
    ring[stage].at = tiles.locate(row, ticket - row * row_tiles);
    ticket = count;
    if (tickets_left-- > 0) ticket = atomicInc(memory.tickets_taken, count + gridDim.x);
  };
  const auto start_load = [&](int stage) {
    if (ring[stage].ticket < count) tiles.start_load(ring[stage].at, stage);
  };
  const auto after = [](int stage) { return stage + 1 == Stages ? 0 : stage + 1; };

  // Start the first load. `exclusive[i]` holds this thread's result for the tile that came i rounds ago.
  take_ticket(0);
  __syncthreads();
  start_load(0);
  decltype(tiles.scan_threads(ring[0].at, 0).exclusive) exclusive[lag + 1] = {};
#pragma unroll 1
  for (int round = 0, stage = 0;; ++round, stage = after(stage)) {
    // Start the look-back of the tile that is ready, so that the work on the arriving one hides its loads.
    const int next = after(stage);
    const slot arriving = ring[stage];
    const slot ready = ring[round >= lag ? after(next) : 0];
    if (ready.ticket >= count) return;
    if (round >= lag) earlier.start(memory.statuses + (ready.ticket - ready.index), ready.index);
    take_ticket(next);

    // Scan the arriving tile and publish its total, while the next one is loaded.
#pragma unroll
    for (int i = lag; i > 0; --i) exclusive[i] = exclusive[i - 1];
    if (arriving.ticket < count) {
      tiles.wait_for_load(stage);
      if (Tiles::loads_ahead) start_load(next);
      const auto threads = tiles.scan_threads(arriving.at, stage);
      if (in_place && threadIdx.x == 0) fence_acquire_release();
      if (threadIdx.x == 0) memory.statuses[arriving.ticket].publish(threads.total);
      exclusive[0] = threads.exclusive;
      if (!Tiles::loads_ahead) start_load(next);
    } else {
      __syncthreads();
    }

    // Wait for the ready tile's prefix, and write its output.
    if (round >= lag) tiles.finish(ready.at, earlier.finish(in_place), exclusive[lag], after(next));
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
