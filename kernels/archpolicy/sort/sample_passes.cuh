// The device side of the sample path: all levels in one launch. sample_path.cuh has the words.
//
// Blocks take the tasks of each phase by ticket. A block waits only for the end of the phases before its ticket's,
// whose tickets running blocks have. The block that ends a phase opens the next.
#pragma once

#include <archpolicy/sort/held_sort.cuh>
#include <archpolicy/sort/held_split.cuh>
#include <archpolicy/sort/radix_passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// More samples would hardly even out the children any further.
inline constexpr int max_samples_per_child = 128;

template <class Arch, class Keys, class Value>
class sample_passes {
  static constexpr int items = Arch::policy.items;
  static constexpr int capacity = held_threads * items;
  static constexpr bool has_values = value_bytes<Value> != 0;
  static constexpr int team = 16;  // So many lanes copy a piece, which on average has a few dozen items.
  static constexpr int teams = held_threads / team;
  using sorter = held_sort<Arch, Keys, Value, items>;
  using splitting = held_split<Arch, Keys, Value, items>;

  // A part that has been measured.
  struct part {
    std::int64_t begin;
    std::int64_t size;
    std::int64_t parent_begin;
    std::uint64_t entries;
    std::uint64_t seed;
    unsigned pieces;
    unsigned first_child;
    int fan;  // It is 0 if the block sorts the part.
  };

 public:
  struct storage {
    held_storage<Keys, Value, items> held;
    sample_phase phase;
    unsigned ticket;
    tile_task tile;  // For a part, it is the first of its tiles.
    part measured;
    unsigned first_tile;
  };

  __device__ sample_passes(storage& shared, const job<Keys, Value>& args, const sample_work<Keys, Value>& work,
                           radix_counters* radix)
      : shared_(shared), held_(shared.held), args_(args), work_(work), radix_(radix) {}

  __device__ void run() {
    unsigned ticket = request_ticket(&work_.counters->tickets);
    if (threadIdx.x == 0) shared_.ticket = ticket, enter_phase(ticket, 0);
    __syncthreads();
#pragma unroll 1
    for (unsigned finished = 1; shared_.phase.number != sample_phase::over; ++finished) {
      // Load the task's items, and meanwhile take the next ticket.
      const unsigned nth = shared_.ticket - shared_.phase.first_ticket;
      const bool is_tile = shared_.phase.is_of_tiles();
      ticket = request_ticket(&work_.counters->tickets);
      const int count = is_tile ? load_tile(nth) : load_part(nth);
      if (threadIdx.x == 0) shared_.ticket = ticket;
      wait_for_words();
      __syncthreads();

      // Split the tile, or sort the part or its sample.
      if (is_tile) {
        split_tile();
      } else {
        end_part(count);
      }
      const bool leaves_phase = shared_.ticket > shared_.phase.last_ticket;
      __syncthreads();
      if (!leaves_phase) continue;
      if (threadIdx.x == 0) enter_phase(shared_.ticket, finished);
      finished = 0;
      __syncthreads();
    }
  }

 private:
  __device__ unsigned level() const { return shared_.phase.level(); }
  __device__ bool lies_in_spare() const { return level() > 0 && !work_.plan.writes_spare(level()); }
  __device__ arrays<Keys, Value> source() const {
    return level() == 0 ? args_.in : lies_in_spare() ? work_.spare : args_.out;
  }

  // For thread 0. It reports the block's tickets of the last phase, and waits for the phase of `ticket`, which cannot
  // end before this block has done that.
  __device__ void enter_phase(unsigned ticket, unsigned finished) {
    sample_counters& all = *work_.counters;
    if (finished > 0) {
      fence_acquire_release();
      if (atomicAdd(&all.done, finished) + finished - 1 == shared_.phase.last_ticket) open_next_phase();
    }
    unsigned last = 0;
    while ((last = load_acquire(all.phase.last_ticket)) < ticket) {
    }
    shared_.phase = {all.phase.number, all.phase.first_ticket, last};
  }

  __device__ void open_next_phase() const {
    fence_acquire_release();
    sample_counters& all = *work_.counters;
    const sample_phase ended = shared_.phase;
    const unsigned count = ended.is_of_tiles() ? all.children : all.tiles;
    if (ended.is_of_tiles()) all.tiles = all.children = 0, all.offsets = all.entries = 0;
    all.phase.number = count == 0 ? sample_phase::over : ended.number + 1;
    all.phase.first_ticket = ended.last_ticket + 1;
    store_release(all.phase.last_ticket, count == 0 ? ~0u : ended.last_ticket + count);
  }

  // The input has no table of its tiles.
  __device__ tile_task tile_at(unsigned nth) const {
    if (level() > 0) return work_.tiles[nth];
    const std::int64_t first = std::int64_t{nth} * capacity;
    const int fan = work_.plan.root_fan;
    return {first,
            first,
            first,
            0,
            std::uint64_t{nth} * (fan + 1),
            teams,
            0,
            clamp_count(work_.plan.items - first, capacity),
            fan};
  }

  // As much of a piece as belongs to the tile. Its length may be below 0.
  __device__ piece piece_of(const tile_task& tile, unsigned nth) const {
    if (level() == 0) {
      const int index = static_cast<int>(nth) * (capacity / teams);
      return {tile.source + index, index, min_of(tile.size - index, capacity / teams)};
    }
    const piece_entry own = work_.entries[tile.entries + nth];
    const std::int64_t first = max_of(own.place(), tile.place);
    const std::int64_t end = min_of(work_.entries[tile.entries + nth + 1].place(), tile.place + tile.size);
    return {tile.source + std::int64_t{nth} * capacity + own.offset() + (first - own.place()),
            static_cast<int>(first - tile.place), static_cast<int>(end - first)};
  }

  // A piece of a part. Its `index` is its offset in its tile.
  __device__ piece piece_of(const part_task& of, unsigned nth) const {
    if (nth >= of.pieces) return {};
    const std::uint16_t* const offsets = work_.offsets + of.offsets + std::uint64_t{nth} * of.stride;
    return {of.parent_begin + std::int64_t{nth} * capacity + offsets[0], offsets[0], offsets[1] - offsets[0]};
  }

  // Thread i gives piece i of `count`. The barrier also follows every thread's read of the ticket.
  __device__ void load_pieces(const piece& own, unsigned count) {
    held_.pieces[threadIdx.x] = own;
    __syncthreads();
    const arrays<Keys, Value> from = source();
#pragma unroll 1
    for (unsigned nth = threadIdx.x / team; nth < min_of<unsigned>(count, held_threads); nth += teams) {
      const piece each = held_.pieces[nth];
#pragma unroll 1
      for (int i = static_cast<int>(threadIdx.x % team); i < each.length; i += team) {
        copy_word_async(held_.keys + each.index + i, from.keys + each.from + i);
        if constexpr (has_values) {
          if (from.values != nullptr) {
            copy_word_async(held_.values + each.index + i, from.values + each.from + i);
          } else {
            held_.values[each.index + i] = static_cast<Value>(each.from + i);
          }
        }
      }
    }
  }

  __device__ void store(const arrays<Keys, Value>& to, std::int64_t begin, int count) const {
    auto* const keys = to.keys + begin + threadIdx.x;
    [[maybe_unused]] Value* const values = to.values + (has_values ? begin + threadIdx.x : 0);
    constexpr int rounds_per_test = 3;
#pragma unroll
    for (int i = 0; i < capacity; i += held_threads) {
      if (i % (rounds_per_test * held_threads) == 0 && i >= count) break;
      if (i + static_cast<int>(threadIdx.x) >= count) continue;
      const unsigned index = held_.order[i + threadIdx.x];
      keys[i] = held_.keys[index];
      if constexpr (has_values) values[i] = held_.values[index];
    }
  }

  __device__ int load_tile(unsigned nth) {
    const tile_task tile = tile_at(nth);
    if (threadIdx.x == 0) shared_.tile = tile;
#pragma unroll 1
    for (unsigned first = 0; first < tile.pieces; first += held_threads) {
      const piece own = first + threadIdx.x < tile.pieces ? piece_of(tile, first + threadIdx.x) : piece{};
      if (first > 0) __syncthreads();
      load_pieces(own, tile.pieces - first);
    }
    splitting::load_splitters(held_, work_.splitters + tile.splitters, tile.fan);
    return tile.size;
  }

  // The tile goes back as one run, in the order of the children.
  __device__ void split_tile() {
    const tile_task& tile = shared_.tile;
    const unsigned start = splitting::run(held_, args_.order, tile);
    std::uint16_t* const offsets = work_.offsets + tile.offsets;
    if (static_cast<int>(threadIdx.x) < tile.fan) offsets[threadIdx.x] = static_cast<std::uint16_t>(start);
    if (threadIdx.x == 0) offsets[tile.fan] = static_cast<std::uint16_t>(tile.size);
    store(work_.plan.writes_spare(level()) ? work_.spare : args_.out, tile.to, tile.size);
  }

  // Loads the part if the block is to sort it, and otherwise a sample of it. Returns the count of those items.
  __device__ int load_part(unsigned nth) {
    part found{0, work_.plan.items, 0, 0, 0, 0, 0, 0};
    if (level() > 0) {
      const part_task task = work_.parts_of(level())[nth];
      // A part in the output would overwrite the pieces of others, so it is split however small it is.
      bool lists = !lies_in_spare();
#pragma unroll 1
      for (;; lists = true) {
        found = measure(task, lists);
        if (lists || found.size <= capacity) break;
        wait_for_words();
      }
      if (!lists || found.size == 0) {
        if (threadIdx.x == 0) shared_.measured = found;
        return static_cast<int>(found.size);
      }
    }
    found.fan = work_.plan.fan_of(found.size, level());
    if (threadIdx.x == 0) {
      found.seed = static_cast<std::uint64_t>(clock64());
      shared_.measured = found;
    }
    __syncthreads();
    return load_sample(shared_.measured);
  }

  // Sums the pieces' lengths, and their offsets, which are the items of earlier children. With `lists` it writes the
  // part's entries. Without, it loads the pieces while they fit.
  __device__ part measure(const part_task& task, bool lists) {
    part found{task.parent_begin, 0, task.parent_begin, 0, 0, task.pieces, 0, 0};
    piece next = piece_of(task, threadIdx.x);
    if (lists) {
      if (threadIdx.x == 0) shared_.measured.entries = atomicAdd(&work_.counters->entries, task.pieces + 1ULL);
      __syncthreads();
      found.entries = shared_.measured.entries;
    }
#pragma unroll 1
    for (unsigned first = 0; first < task.pieces; first += held_threads) {
      const unsigned nth = first + threadIdx.x;
      const piece own = next;
      next = piece_of(task, nth + held_threads);
      const auto sums =
          archpolicy::block_scan(Arch{}, held_.wide[0], std::uint64_t{1} * own.index << 32 | own.length, plus{});
      const std::int64_t place = found.size + static_cast<unsigned>(sums.inclusive) - own.length;
      found.size += static_cast<unsigned>(sums.total);
      found.begin += static_cast<std::int64_t>(sums.total >> 32);
      if (!lists && found.size <= capacity) {
        load_pieces({own.from, static_cast<int>(place), own.length}, task.pieces - first);
      } else {
        if (lists && nth < task.pieces) work_.entries[found.entries + nth] = piece_entry::of(place, own.index);
        __syncthreads();
      }
    }
    if (lists && threadIdx.x == 0) work_.entries[found.entries + task.pieces] = piece_entry::of(found.size, 0);
    return found;
  }

  // For each of the places, the last piece that starts at or before it. The searches go side by side.
  template <int Count>
  __device__ void find_pieces(const part& of, const std::int64_t (&places)[Count], unsigned (&pieces)[Count]) const {
    const piece_entry* const entries = work_.entries + of.entries;
#pragma unroll
    for (unsigned& each : pieces) each = 0;
#pragma unroll 1
    for (unsigned left = of.pieces; left > 1; left -= left / 2) {
#pragma unroll
      for (int i = 0; i < Count; ++i) pieces[i] += entries[pieces[i] + left / 2].place() <= places[i] ? left / 2 : 0;
    }
  }

  __device__ static int samples_of(const part& of) {
    return of.fan > 1 ? min_of(of.fan * max_samples_per_child, capacity) : 0;
  }

  // One item from each of equal ranges of places. The seed is new in each run, so no input can be built against it.
  __device__ static std::int64_t place_of_sample(const part& of, std::uint64_t range, int nth) {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    const std::uint64_t mixed = (of.seed + nth) * golden;
    return static_cast<std::int64_t>(nth * range + __umul64hi((mixed ^ mixed >> 32) * golden, range));
  }

  __device__ int load_sample(const part& of) {
    constexpr int at_once = 4;
    const int count = samples_of(of);
    if (count == 0) return 0;
    const std::uint64_t range = static_cast<std::uint64_t>(of.size) / count;
#pragma unroll 1
    for (int first = static_cast<int>(threadIdx.x); first < count; first += at_once * held_threads) {
      std::int64_t places[at_once];
      unsigned pieces[at_once];
#pragma unroll
      for (int i = 0; i < at_once; ++i)
        places[i] = place_of_sample(of, range, min_of(first + i * held_threads, count - 1));
      find_pieces(of, places, pieces);
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        if (level() > 0) {
          const piece_entry in = work_.entries[of.entries + pieces[i]];
          places[i] += of.parent_begin + std::int64_t{pieces[i]} * capacity + in.offset() - in.place();
        }
        if (first + i * held_threads < count)
          copy_word_async(held_.keys + first + i * held_threads, source().keys + places[i]);
      }
    }
    return count;
  }

  // Of the sorted keys, those that equal the one before.
  __device__ int count_copies(int count) const {
    const auto key = [&](int rank) { return args_.order(held_.keys[held_.order[rank]]); };
    int copies = 0;
#pragma unroll 1
    for (int first = 1; first < count; first += held_threads) {
      const int rank = first + static_cast<int>(threadIdx.x);
      copies += __syncthreads_count(rank < count && key(rank) == key(rank - 1));
    }
    return copies;
  }

  // If the whole row is not split, no phase follows, and the next launch makes the radix passes.
  __device__ void end_part(int count) {
    const part& own = shared_.measured;
    if (count > 0) {
      sorter keys(held_, args_.order, count);
      if (level() == 0 && __popc(keys.varying_digits()) <= Arch::policy.radix_digits) return;
      keys.run();
      if (level() == 0 && 100 * count_copies(count) > Arch::policy.radix_copies * count) return;
    }
    if (level() == 0 && threadIdx.x == 0) radix_->cancel();
    if (own.fan == 0) return store(args_.out, own.begin, count);
    plan_split(count);
  }

  // Writes the part's splitters, children and tiles, from its sorted sample.
  __device__ void plan_split(int samples) {
    const part& own = shared_.measured;
    const auto tiles = static_cast<unsigned>(ceil_div<std::int64_t>(own.size, capacity));
    const unsigned stride = own.fan + 1;
    if (threadIdx.x == 0) {
      sample_counters& all = *work_.counters;
      shared_.first_tile = atomicAdd(&all.tiles, tiles);
      shared_.measured.first_child = atomicAdd(&all.children, own.fan);
      shared_.tile.offsets = atomicAdd(&all.offsets, 1ULL * tiles * stride);
    }
    __syncthreads();

    const unsigned child = threadIdx.x;
    if (static_cast<int>(child) < own.fan) {
      work_.parts_of(level() + 1)[own.first_child + child] = {own.begin, shared_.tile.offsets + child, tiles, stride};
      if (child > 0) {
        const int nth = held_.order[child * samples / own.fan];
        work_.splitters[own.first_child + child - 1] = {
            args_.order(held_.keys[nth]), place_of_sample(own, static_cast<std::uint64_t>(own.size) / samples, nth)};
      }
    }
#pragma unroll 1
    for (unsigned nth = threadIdx.x; level() > 0 && nth < tiles; nth += held_threads) {
      const std::int64_t place = std::int64_t{nth} * capacity;
      const int size = clamp_count(own.size - place, capacity);
      unsigned ends[2];
      find_pieces(own, {place, place + size - 1}, ends);
      work_.tiles[shared_.first_tile + nth] = {own.begin + place,
                                               place,
                                               own.parent_begin + std::int64_t{ends[0]} * capacity,
                                               own.entries + ends[0],
                                               shared_.tile.offsets + std::uint64_t{nth} * stride,
                                               ends[1] - ends[0] + 1,
                                               own.first_child,
                                               size,
                                               own.fan};
    }
  }

  storage& shared_;
  held_storage<Keys, Value, items>& held_;
  const job<Keys, Value>& args_;
  const sample_work<Keys, Value>& work_;
  radix_counters* radix_;
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
