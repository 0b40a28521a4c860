// The device side of the radix path: all passes over any number of long rows or segments, in one launch.
//
// The work is a sequence of phases, each with one ticket for each tile. Phase 0 counts every digit of every key, and
// finds the digits in which keys differ. Each later phase moves the items once, by one of those digits.
//
// A block waits for two things: the end of the phase before that of its ticket, and the counts of earlier tiles in its
// own phase. Both belong to earlier tickets, which only running blocks have, and those wait only for earlier ones.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

using big_count = unsigned long long;  // The type that `atomicAdd` takes.

// A tile of a row or segment.
struct tile_span {
  std::int64_t begin;  // Of the segment.
  std::int64_t first;  // Of the tile, within the segment.
  int count;
  unsigned segment;
};

// It starts as zeros. Blocks poll `done`, so the tickets are on another cache line.
struct radix_counters {
  alignas(128) unsigned tickets;
  alignas(128) unsigned done;  // The tickets whose work is finished.
  unsigned varying;            // Bit i says that keys of one segment differ in digit i.

  // An earlier kernel calls this, and the passes then find all their work done.
  __device__ void cancel() { tickets = done = 0xf0000000; }
};

template <class Keys, class Value>
struct radix_work {
  radix_counters* counters;
  big_count* histograms;    // For each segment and digit. They start as zeros.
  std::uint64_t* statuses;  // For each tile and value of a digit.
  arrays<Keys, Value> spare;

  // The items go back and forth between `spare` and `out`, and end in `out`. Where the input is one of the two, that
  // fixes whether the count of moves is odd or even.
  int min_moves;
  bool keeps_parity;

  // The tiles are those of a list that an earlier kernel has filled, or else those of `shape`.
  const tile_span* list;
  const unsigned* listed;  // The count of the list.
  batch shape;
  int tile_items;
  unsigned tiles_per_row;

  __device__ unsigned tiles() const {
    return list != nullptr ? *listed : static_cast<unsigned>(shape.rows) * tiles_per_row;
  }

  __device__ tile_span operator[](unsigned tile) const {
    if (list != nullptr) return list[tile];
    const unsigned row = shape.rows == 1 ? 0 : tile / tiles_per_row;
    const std::int64_t first = std::int64_t{tile - row * tiles_per_row} * tile_items;
    return {row * shape.stride, first, clamp_count(shape.length - first, tile_items), row};
  }
};

// A status is a count under a tag, in one word, so neither side needs a fence. Tags grow with the phase, so one
// clearing serves all phases.
struct digit_status {
  static constexpr int count_bits = 56;

  // The count of the digit in this tile, and the offset after the digit's last item of this tile.
  __device__ static std::uint64_t local(unsigned phase) { return std::uint64_t{2 * phase} << count_bits; }
  __device__ static std::uint64_t inclusive(unsigned phase) { return std::uint64_t{2 * phase + 1} << count_bits; }
  __device__ static std::uint64_t count(std::uint64_t status) { return status % (std::uint64_t{1} << count_bits); }

  // Where a digit's items of `tile` start. `column` is that digit's status of tile 0. The first tile of a segment
  // publishes no count but the inclusive one, so the walk ends there at the latest.
  template <int Window>
  __device__ static std::uint64_t look_back(const std::uint64_t* column, int tile, unsigned phase) {
    std::uint64_t sum = 0;
    for (;;) {
      std::uint64_t seen[Window];
#pragma unroll
      for (int i = 0; i < Window; ++i) {
        seen[i] = load_relaxed(column + std::int64_t{max_of(tile - 1 - i, 0)} * digit_values);
      }
#pragma unroll
      for (const std::uint64_t status : seen) {
        if (status < local(phase)) break;
        sum += status;
        if (status >= inclusive(phase)) return count(sum);
        --tile;
      }
    }
  }
};

template <class Keys, class Value, int Threads, int Items>
struct radix_storage {
  union {
    tile_storage<typename Keys::bits, Value, Threads, Items> tile;
    unsigned histogram[sizeof(typename Keys::bits)][digit_values];
  };
  std::int64_t shifts[digit_values];  // From an item's offset in the tile to its offset in the array.
  big_count totals[digit_warps];
  unsigned ticket;
  unsigned varying;
};

// At least the size of a `radix_storage`.
__host__ __device__ constexpr int radix_storage_bytes(int threads, int items, int item_bytes) {
  return tile_storage_bytes(threads, items, item_bytes) + (digit_values + digit_warps) * 8 + 16;
}

template <class Arch, class Keys, class Value>
class radix_passes {
  static constexpr int threads = Arch::policy.threads;
  static constexpr int items = Arch::policy.items;
  static constexpr int max_digits = sizeof(typename Keys::bits);
  using word = typename key_order<Keys>::word;
  template <bool IsFull>
  using tile_of = digit_tile<typename Keys::bits, Value, threads, items, IsFull>;

 public:
  using storage = radix_storage<Keys, Value, threads, items>;

  __device__ radix_passes(storage& shared, const job<Keys, Value>& args, const radix_work<Keys, Value>& work)
      : shared_(shared), args_(args), work_(work), tiles_(work.tiles()) {}

  __device__ void run() {
    if (tiles_ == 0) return;

    // Count the digits, and wait until all blocks have.
    unsigned finished = count_digits();
    report(finished);
    await(1);

    // Each digit that varies takes a move. Any further moves are copies, which bring the items to the output.
    unsigned varying = shared_.varying;
    unsigned moves = max_of(__popc(varying), work_.min_moves);
    if (work_.keeps_parity) moves += (moves - work_.min_moves) % 2;
    for (unsigned phase = 1; ticket_ < (moves + 1) * tiles_; ++phase, varying &= varying - 1) {
      if (ticket_ >= (phase + 1) * tiles_) continue;
      if (phase > 1) await(phase);
      const bool is_to_out = (moves - phase) % 2 == 0;
      const arrays<Keys, Value>& from = phase == 1 ? args_.in : is_to_out ? work_.spare : args_.out;
      const arrays<Keys, Value>& to = is_to_out ? args_.out : work_.spare;
      // Move tiles until a ticket belongs to a later phase.
      for (finished = 0; ticket_ < (phase + 1) * tiles_; ++finished) {
        const unsigned tile = ticket_ - phase * tiles_;
        const tile_span at = work_[tile];
        if (varying == 0) {
          copy(at, from, to);
        } else if (at.count == threads * items) {
          move<true>(tile, at, phase, __ffs(varying) - 1, from, to);
        } else {
          move<false>(tile, at, phase, __ffs(varying) - 1, from, to);
        }
      }
      if (phase < moves) report(finished);
    }
  }

 private:
  // A block that holds a ticket delays all later ones, so nothing between its request and this call may wait for
  // another block. This is a barrier, and another comes between any two calls.
  __device__ void take_ticket(unsigned requested) {
    if (threadIdx.x == 0) shared_.ticket = requested;
    __syncthreads();
    ticket_ = shared_.ticket;
  }

  // It follows a barrier, so the fence covers the writes of all threads.
  __device__ void report(unsigned finished) const {
    if (threadIdx.x != 0 || finished == 0) return;
    fence_acquire_release();
    atomicAdd(&work_.counters->done, finished);
  }

  __device__ void await(unsigned phase) {
    if (threadIdx.x == 0) {
      while (load_acquire(work_.counters->done) < phase * tiles_) {
      }
      if (phase == 1) shared_.varying = work_.counters->varying;
    }
    __syncthreads();
  }

  // Phase 0. It returns how many tiles this block took, and ends in a barrier.
  __device__ unsigned count_digits() {
    // The counts in shared memory have 32 bits, which hold this many tiles of under 2^16 items.
    constexpr unsigned tiles_between_flushes = 1 << 16;
    const unsigned first_request = request_ticket(&work_.counters->tickets);
    for (unsigned i = threadIdx.x; i < max_digits * digit_values; i += threads) {
      shared_.histogram[i / digit_values][i % digit_values] = 0;
    }
    if (threadIdx.x == 0) shared_.varying = 0;
    take_ticket(first_request);
    if (ticket_ >= tiles_) return 0;

    // Count each tile in shared memory, and clear its statuses. The counts are flushed when the segment changes.
    unsigned finished = 0;
    word varying = 0;
    for (tile_span at = work_[ticket_]; ticket_ < tiles_;) {
      const unsigned requested = request_ticket(&work_.counters->tickets);
      if (threadIdx.x < digit_values) work_.statuses[std::int64_t{ticket_} * digit_values + threadIdx.x] = 0;
      varying |= at.count == threads * items ? count_tile<true>(at) : count_tile<false>(at);
      __syncthreads();
      take_ticket(requested);
      const unsigned segment = at.segment;
      if (ticket_ < tiles_) at = work_[ticket_];
      if (++finished % tiles_between_flushes == 0 || ticket_ >= tiles_ || at.segment != segment) flush(segment);
    }

    // Publish the digits in which this block saw keys differ.
    unsigned digits = 0;
    for (int nth = 0; nth < args_.order.digits; ++nth) {
      digits |= warp_uniform(args_.order.digit_of_word(varying, nth) != 0) ? 1u << nth : 0;
    }
    if (lane_index() == 0) atomicOr(&shared_.varying, digits);
    __syncthreads();
    if (threadIdx.x == 0) atomicOr(&work_.counters->varying, shared_.varying);
    return finished;
  }

  // Returns the bits in which this thread's keys differ from the segment's first.
  template <bool IsFull>
  __device__ word count_tile(const tile_span& at) {
    tile_of<IsFull> tile(shared_.tile, at.count);
    const word first = args_.order(args_.in.keys[at.begin]);
    tile.load_keys(args_.in.keys + at.begin + at.first);
    word varying = 0;
    tile.for_each_key([&](auto key) { varying |= args_.order(key) ^ first; });
    for (int nth = 0; nth < args_.order.digits; ++nth) {
      const auto digit = args_.order.digit(nth);
      unsigned* const counts = shared_.histogram[nth];
      // Where a warp's keys all share the digit, one addition replaces atomics that would all conflict.
      if (!IsFull || warp_uniform(args_.order.digit_of_word(varying, nth) != 0)) {
        tile.for_each_key([&](auto key) { atomicAdd(counts + digit(key), 1); });
      } else if (lane_index() == 0) {
        atomicAdd(counts + args_.order.digit_of_word(first, nth), warp_size * items);
      }
    }
    return varying;
  }

  __device__ big_count* histogram_of(unsigned segment) const {
    return work_.histograms + std::int64_t{segment} * args_.order.digits * digit_values;
  }

  __device__ void flush(unsigned segment) {
    for (int i = static_cast<int>(threadIdx.x); i < args_.order.digits * digit_values; i += threads) {
      unsigned& count = shared_.histogram[i / digit_values][i % digit_values];
      if (count != 0) atomicAdd(histogram_of(segment) + i, count);
      count = 0;
    }
    __syncthreads();
  }

  // A move that only brings the items to the right array.
  __device__ void copy(const tile_span& at, const arrays<Keys, Value>& from, const arrays<Keys, Value>& to) {
    const unsigned requested = request_ticket(&work_.counters->tickets);
    tile_of<false> tile(shared_.tile, at.count);
    args_.load(tile, from, at.begin, at.first);
    tile.store(to.keys, to.values, at.begin + at.first);
    __syncthreads();
    take_ticket(requested);
  }

  // In a single wave all tiles look back at once, and a window shortens that chain. With more waves, memory is the
  // limit, and tiles that wait for each other write their neighbouring runs closer in time, which is faster.
  __device__ std::uint64_t look_back(const std::uint64_t* column, unsigned tile, unsigned phase) const {
    return tiles_ <= gridDim.x ? digit_status::look_back<Arch::policy.window>(column, static_cast<int>(tile), phase)
                               : digit_status::look_back<1>(column, static_cast<int>(tile), phase);
  }

  template <bool IsFull>
  __device__ void move(unsigned index, const tile_span& at, unsigned phase, int nth, const arrays<Keys, Value>& from,
                       const arrays<Keys, Value>& to) {
    const auto digit = args_.order.digit(nth);
    const bool has_digit = threadIdx.x < digit_values;
    const bool is_first = at.first == 0;
    std::uint64_t* const column = work_.statuses + threadIdx.x;
    std::uint64_t* const status = column + std::int64_t{index} * digit_values;

    // Load the tile, and count its digits.
    tile_of<IsFull> tile(shared_.tile, at.count);
    args_.load(tile, from, at.begin, at.first);
    tile.count(digit);

    // Publish the counts before the slow step, so that they are there when the next tiles look back. A segment's first
    // tile starts from the histogram.
    const unsigned count = tile.local_digit_count();
    if (is_first) {
      const big_count all = has_digit ? histogram_of(at.segment)[nth * digit_values + threadIdx.x] : 0;
      const big_count start = detail::sum_of_lower_digits(Arch{}, shared_.totals, all);
      if (has_digit) {
        store_relaxed(status, digit_status::inclusive(phase) | (start + count));
        shared_.shifts[threadIdx.x] = static_cast<std::int64_t>(start);
      }
    } else if (has_digit) {
      store_relaxed(status, digit_status::local(phase) | count);
    }

    // Order the tile in shared memory.
    const unsigned offset = tile.assign_offsets(Arch{}, count);
    tile.scatter(digit);

    // Look back for where each digit's items go, and publish where they end.
    if (has_digit) {
      const std::uint64_t start = is_first ? shared_.shifts[threadIdx.x] : look_back(column, index, phase);
      store_relaxed(status, digit_status::inclusive(phase) | (start + count));
      shared_.shifts[threadIdx.x] = at.begin + static_cast<std::int64_t>(start) - offset;
    }
    __syncthreads();

    // Store the items, while the next ticket is on its way.
    const unsigned requested = request_ticket(&work_.counters->tickets);
    auto* const keys = to.keys + threadIdx.x;
    [[maybe_unused]] Value* const values = to.values + (value_bytes<Value> != 0 ? threadIdx.x : 0);
#pragma unroll
    for (int i = 0; i < threads * items; i += threads) {
      if (!IsFull && i + static_cast<int>(threadIdx.x) >= at.count) break;
      const auto key = shared_.tile.keys[i + threadIdx.x];
      const std::int64_t shift = shared_.shifts[digit(key)];
      keys[shift + i] = key;
      if constexpr (value_bytes<Value> != 0) values[shift + i] = shared_.tile.values[i + threadIdx.x];
      // This keeps the stores in the order of their addresses, in which memory takes them faster.
      if constexpr (IsFull) __syncwarp();
    }
    take_ticket(requested);
  }

  storage& shared_;
  const job<Keys, Value>& args_;
  const radix_work<Keys, Value>& work_;
  const unsigned tiles_;
  unsigned ticket_ = 0;
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
