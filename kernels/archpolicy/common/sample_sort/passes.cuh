// The device side of the sample sort: all levels in one launch. path.cuh has the words.
//
// Blocks take the tasks of each phase by ticket. A block waits only for the end of the phases before its ticket's,
// whose tickets running blocks have. The block that ends a phase opens the next.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/sample_sort/held_sort.cuh>
#include <archpolicy/common/sample_sort/held_split.cuh>
#include <archpolicy/common/sample_sort/moves.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

template <class Arch, class Job>
class passes {
  static constexpr int items = Arch::policy.items;
  static constexpr int capacity = held_threads * items;
  using splitting = std::conditional_t<Job::compares, compared_split<Arch, Job, items>, coded_split<Arch, Job, items>>;

  // A part that has been measured, and what it has taken of the tables.
  struct part {
    std::int64_t begin;
    std::uint64_t seed;
    std::uint64_t range;  // Each sample is from so many places.
    std::uint64_t offsets;
    unsigned first_child;
    unsigned first_tile;
    unsigned tiles;
    int fan;  // It is 0 if the block sorts the part.

    // The seed is new in each run, so no input can be built against it.
    __device__ std::int64_t place_of_sample(int nth) const {
      constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
      const std::uint64_t mixed = (seed + nth) * golden;
      return static_cast<std::int64_t>(nth * range + __umul64hi((mixed ^ mixed >> 32) * golden, range));
    }
  };

 public:
  struct storage {
    held_storage<Job, items> held;
    phase now;
    unsigned ticket;
    tile_task tile;
    union {
      struct {
        tile_task task;  // Of a part, only the pieces are read.
        unsigned last_piece;
      } next;
      unsigned next_words[sizeof(tile_task) / 4 + 1];
    };
    part measured;
  };

  __device__ passes(storage& shared, const Job& args, const work<Job>& tables)
      : shared_(shared), held_(shared.held), moves_(shared.held, tables.offsets), args_(args), work_(tables) {}

  // A task's loads wait for its entry in a table, and then for its pieces' offsets. So the task before reads those.
  __device__ void run() {
    unsigned ticket = request_ticket(&work_.counts->tickets);
    if (threadIdx.x == 0) shared_.ticket = ticket;
#pragma unroll 1
    for (unsigned finished = 0;;) {
      if (threadIdx.x == 0) enter_phase(shared_.ticket, finished);
      __syncthreads();
      if (shared_.now.number == phase::over) return;
      uint2 bounds = first_bounds(read_entry(shared_.ticket));
      finished = 0;
#pragma unroll 1
      do {
        // Load the task's items, and meanwhile take the next ticket.
        const bool is_tile = shared_.now.is_of_tiles();
        ticket = request_ticket(&work_.counts->tickets);
        const int count = load_task(shared_.ticket - shared_.now.first_ticket, is_tile, bounds);
        moves_.wait_for_loads();
        __syncthreads();
        if (threadIdx.x == 0) shared_.ticket = ticket;
        const unsigned entry = read_entry(archpolicy::shuffle(ticket, 0));

        // Split the tile, or sort the part or its sample. A split whose order is upset is made again.
#pragma unroll 1
        for (bool repairs = false;; repairs = true) {
          const bool stores = is_tile ? (split_tile(repairs), true) : end_part(count);
          bounds = first_bounds(entry);
          bool is_upset = false;
          if (stores) {
            const std::int64_t begin = is_tile ? shared_.tile.to : shared_.measured.begin;
            with_arrays(is_tile && work_.plan.writes_spare(level()),
                        [&](const auto& to) { is_upset = moves_.store(to, begin, count); });
          }
          if (__syncthreads_or(is_upset) == 0) break;
          load_splitters(shared_.tile);
          __syncthreads();
        }
        ++finished;
      } while (shared_.ticket <= shared_.now.last_ticket);
      __syncthreads();
    }
  }

 private:
  __device__ unsigned level() const { return shared_.now.level(); }
  __device__ bool lies_in_spare() const { return !work_.plan.writes_spare(level()); }

  template <class Visit>
  __device__ void with_arrays(bool is_spare, Visit visit) const {
    if constexpr (std::is_same_v<typename Job::spare, decltype(Job::out)>) {
      visit(typename Job::spare{is_spare ? work_.spare : args_.out});
    } else if (is_spare) {
      visit(work_.spare);
    } else {
      visit(args_.out);
    }
  }

  // For thread 0. It reports the block's tickets of the last phase, and waits for the phase of `ticket`, which cannot
  // end before this block has done that.
  __device__ void enter_phase(unsigned ticket, unsigned finished) {
    counters& all = *work_.counts;
    if (finished > 0) {
      fence_acquire_release();
      if (atomicAdd(&all.done, finished) + finished - 1 == shared_.now.last_ticket) open_next_phase();
    }
    unsigned last = 0;
    while ((last = load_acquire(all.now.last_ticket)) < ticket) {
    }
    shared_.now = {all.now.number, all.now.first_ticket, last};
  }

  __device__ void open_next_phase() const {
    fence_acquire_release();
    counters& all = *work_.counts;
    const phase ended = shared_.now;
    const unsigned count = ended.is_of_tiles() ? all.children : all.tiles;
    if (ended.is_of_tiles()) all.tiles = all.children = 0, all.offsets = 0;
    all.now.number = count == 0 ? phase::over : ended.number + 1;
    all.now.first_ticket = ended.last_ticket + 1;
    store_release(all.now.last_ticket, count == 0 ? ~0u : ended.last_ticket + count);
  }

  // A word of `next`, in each of the first threads. Level 0 has no tables.
  __device__ unsigned read_entry(unsigned ticket) const {
    constexpr unsigned tile_words = sizeof(tile_task) / 4;
    if (threadIdx.x > tile_words || level() == 0 || ticket > shared_.now.last_ticket) return 0;
    const unsigned nth = ticket - shared_.now.first_ticket;
    const auto word_of = [](const auto* entry) { return reinterpret_cast<const unsigned*>(entry)[threadIdx.x]; };
    if (!shared_.now.is_of_tiles())
      return threadIdx.x < sizeof(piece_list) / 4 ? word_of(work_.parts_of(level()) + nth) : 0;
    if (threadIdx.x < tile_words) return word_of(work_.tiles + nth);
    return ticket < shared_.now.last_ticket ? work_.tiles[nth + 1].first_piece : 0;
  }

  // It is a barrier.
  __device__ uint2 first_bounds(unsigned entry) const {
    if (level() == 0) return __syncthreads(), uint2{};
    if (threadIdx.x < sizeof(shared_.next_words) / 4) shared_.next_words[threadIdx.x] = entry;
    __syncthreads();
    return shared_.ticket > shared_.now.last_ticket ? uint2{} : moves_.bounds_of(next_pieces(), threadIdx.x);
  }

  __device__ piece_list next_pieces() const {
    piece_list list = shared_.next.task.pieces;
    if (list.count == 0) list.count = shared_.next.last_piece - shared_.next.task.first_piece + 1;
    return list;
  }

  __device__ tile_task tile_of_input(unsigned nth) const {
    tile_task tile{};
    tile.to = tile.place = std::int64_t{nth} * capacity;
    tile.size = static_cast<std::uint16_t>(clamp_count(work_.plan.items - tile.to, capacity));
    tile.fan = static_cast<std::uint16_t>(work_.plan.root_fan);
    tile.offsets = std::uint64_t{nth} * (tile.fan + 1);
    return tile;
  }

  __device__ void load_splitters(const tile_task& tile) const {
    splitting::load_splitters(held_, args_, work_.splitters + tile.splitters, tile.fan);
  }

  // Loads a tile, a part that the block is to sort, or a sample of any other part. Returns the count of those items.
  __device__ int load_task(unsigned nth, bool is_tile, uint2 bounds) {
    piece_sums sums{work_.plan.items, 0};
    int most = 0;
    if (level() == 0) {
      const tile_task tile = tile_of_input(nth);
      if (is_tile && threadIdx.x == 0) shared_.tile = tile;
      most = is_tile || tile.fan == 0 ? tile.size : 0;
      moves_.load_input(args_.in, tile.to, most);
    } else if (is_tile || lies_in_spare()) {
      if (threadIdx.x == 0) shared_.tile = shared_.next.task;
      most = is_tile ? shared_.next.task.size : capacity;
      sums = moves_.load_pieces(next_pieces(), bounds, shared_.next.task.skipped, most,
                                [&](auto visit) { with_arrays(lies_in_spare(), visit); });
    } else {
      // A part in the output would overwrite the pieces of others, so it is split however small it is.
      sums = moves_.measure(next_pieces());
    }
    if (is_tile) {
      const bool is_root = level() == 0;
      splitting::load_splitters(held_, args_, work_.splitters + (is_root ? 0 : shared_.next.task.splitters),
                                is_root ? work_.plan.root_fan : shared_.next.task.fan);
      return most;
    }
    if (threadIdx.x == 0) {
      shared_.measured.begin = level() == 0 ? 0 : shared_.next.task.pieces.first_tile + sums.earlier;
      shared_.measured.fan = 0;
    }
    return sums.items > most ? prepare_split(sums.items) : static_cast<int>(sums.items);
  }

  // Takes room in the tables, lists the part's tiles, and loads its sample. Returns the sample's size.
  __device__ int prepare_split(std::int64_t size) {
    part& own = shared_.measured;
    const int fan = work_.plan.fan_of(size, level());
    const int samples = fan > 1 ? min_of(fan * max_samples_per_child, clamp_count(size, capacity)) : 0;
    if (threadIdx.x == 0) {
      counters& all = *work_.counts;
      own.fan = fan;
      own.seed = static_cast<std::uint64_t>(clock64());
      own.range = static_cast<std::uint64_t>(size) / max_of(samples, 1);
      own.tiles = static_cast<unsigned>(ceil_div<std::int64_t>(size, capacity));
      own.first_tile = atomicAdd(&all.tiles, own.tiles);
      own.first_child = atomicAdd(&all.children, fan);
      own.offsets = work_.first_offset_of(level()) + atomicAdd(&all.offsets, 1ULL * own.tiles * (fan + 1));
    }
    moves_.wait_for_loads();
    __syncthreads();

    if (level() == 0) {
      for (int nth = static_cast<int>(threadIdx.x); nth < samples; nth += held_threads)
        moves_.load_key(nth, args_.in.keys, own.place_of_sample(nth));
      return samples;
    }
    const piece_list list = next_pieces();
    const float per_place = __fdividef(1 - 0x1p-20f, static_cast<float>(own.range));
    moves_.for_each_piece(
        list, moves_.bounds_of(list, threadIdx.x),
        [&](unsigned nth, std::int64_t from, std::int64_t place, int length) {
          // A piece is no longer than a tile, so at most one tile begins in it.
          const auto tile = static_cast<unsigned>(ceil_div<std::int64_t>(place, capacity));
          const std::int64_t first = std::int64_t{tile} * capacity;
          if (first < place + length) {
            work_.tiles[own.first_tile + tile] = {
                {list.first_tile + std::int64_t{nth} * capacity, list.offsets + std::uint64_t{nth} * list.stride,
                 tile + 1 == own.tiles ? list.count - nth : 0, list.stride},
                own.begin + first,
                first,
                own.offsets + std::uint64_t{tile} * (fan + 1),
                own.first_child,
                nth,
                static_cast<std::uint16_t>(first - place),
                static_cast<std::uint16_t>(clamp_count(size - first, capacity)),
                static_cast<std::uint16_t>(fan)};
          }
          if (length == 0 || samples == 0) return;
#pragma unroll 1
          for (int each = __float2int_rz(static_cast<float>(place) * per_place); each < samples; ++each) {
            const std::int64_t at = own.place_of_sample(each) - place;
            if (at >= length) break;
            if (at >= 0)
              with_arrays(lies_in_spare(), [&](const auto& source) { moves_.load_key(each, source.keys, from + at); });
          }
        });
    return samples;
  }

  // Finds the tile's order by child, and writes where each child starts.
  __device__ void split_tile(bool by_votes) {
    const tile_task& tile = shared_.tile;
    const held_rounds<items> own(tile.size);
    unsigned children[items];
    splitting::find_children(held_, args_, tile, own, children);
    if (Job::compares && level() > level_plan::max_keyed_levels) {
#pragma unroll
      for (int round = 0; round < items; ++round) children[round] = own.index(round) % tile.fan;
    }
    const unsigned start =
        sample_sort::order_by_child<Job::upsets_ranks>(Arch{}, held_, own, children, tile.fan, by_votes);
    std::uint16_t* const offsets = work_.offsets + tile.offsets;
    if (threadIdx.x < tile.fan) offsets[threadIdx.x] = static_cast<std::uint16_t>(start);
    if (threadIdx.x == 0) offsets[tile.fan] = tile.size;
  }

  // Sorts what the block holds. Returns whether that is the part itself. If it is a sample, this writes the children.
  __device__ bool end_part(int count) {
    const part& own = shared_.measured;
    if constexpr (Job::has_rival) {
      if (level() == 0 && args_.rival.takes_varying(varying_bits(count))) return leave_to_rival();
    }
    if (count > 0) {
      if constexpr (Job::compares) {
        held_merge<Job, items, decltype(Job::order)>(held_, args_.order, count).run();
      } else {
        held_sort<Arch, Job, items>(held_, args_, count).run();
      }
    }
    if constexpr (Job::has_rival) {
      if (level() == 0 && args_.rival.takes_copies(count_copies(count), count)) return leave_to_rival();
      if (level() == 0 && threadIdx.x == 0) args_.rival.cancel();
    }

    const unsigned child = threadIdx.x;
    if (static_cast<int>(child) < own.fan) {
      work_.parts_of(level() + 1)[own.first_child + child] = {own.begin, own.offsets + child, own.tiles, own.fan + 1u};
      if (child > 0) {
        const int nth = held_.order[child * count / own.fan];
        work_.splitters[own.first_child + child - 1] = {held_.keys[nth], own.place_of_sample(nth)};
      }
    }
    return own.fan == 0;
  }

  // With no tiles, no phase follows.
  __device__ bool leave_to_rival() const {
    if (threadIdx.x == 0) work_.counts->tiles = 0;
    return false;
  }

  // Of the sorted keys, those that equal the one before.
  __device__ int count_copies(int count) const {
    const auto key = [&](int rank) { return args_.order(held_.keys[held_.order[rank]]); };
    unsigned copies = 0;
    for (int rank = static_cast<int>(threadIdx.x) + 1; rank < count; rank += held_threads)
      copies += key(rank) == key(rank - 1) ? 1 : 0;
    return static_cast<int>(detail::block_sum(Arch{}, held_.sums[0], copies, held_warps));
  }

  __device__ std::uint64_t varying_bits(int count) const {
    std::uint64_t varying = 0;
    for (int i = static_cast<int>(threadIdx.x); i < count; i += held_threads)
      varying |= args_.order(held_.keys[i]) ^ args_.order(held_.keys[0]);
    const auto either = [](std::uint64_t a, std::uint64_t b) { return a | b; };
    varying = archpolicy::warp_reduce(Arch{}, varying, either);
    if (lane_index() == 0) held_.wide[0][warp_index()] = varying;
    __syncthreads();
    varying = archpolicy::warp_reduce(Arch{}, held_.wide[0][lane_index() % held_warps], either);
    __syncthreads();
    return archpolicy::shuffle(varying, 0);
  }

  storage& shared_;
  held_storage<Job, items>& held_;
  const moves<Arch, Job, items> moves_;
  const Job& args_;
  const work<Job>& work_;
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
