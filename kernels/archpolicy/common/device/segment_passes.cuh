// The two launches of a reduce or a scan over segments.
//
// The first gives each warp windows. It does a short one at once, and of a long one only notes the number of items.
// Where there are fewer segments than warps, each window is one segment, and a team of warps shares a short one.
// The second puts the long windows end to end, and cuts them into equal chunks. Blocks take those by ticket, one for
// each warp, so a chunk waits only for warps that run.
#pragma once

#include <archpolicy/common/device/chunk_chain.cuh>
#include <archpolicy/common/device/segment_walk.cuh>
#include <archpolicy/dispatch/in_kernel.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Each thread of the second launch reads the totals of this many blocks of the first, which caps that one's grid.
inline constexpr int totals_per_thread = 4;

struct segment_counters {
  unsigned tickets_taken;
  int short_limit;  // The first launch did the windows of up to this many items.
};

// What the host decides from the number of segments, and the scratch.
template <class T>
struct segment_plan {
  int window_size;
  int team_warps;    // So many share a window of one segment.
  int light_places;  // A short window has at most this many items,
  int few_places;    // or this many once a sample shows that the second launch will have work anyway.
  int first_blocks;  // The blocks of the first launch that have windows.
  int max_pieces;
  std::int64_t windows;
  std::int64_t block_windows;  // Each of those blocks has this many consecutive ones.
  std::int64_t* window_ends;   // The items of the long windows up to this one, within its block.
  std::int64_t* block_totals;
  segment_counters* counters;
  tile_status<T>* statuses;
};

template <class Arch, class Job>
class segment_passes {
  static constexpr int threads = Arch::policy.threads;
  static constexpr int warps = threads / warp_size;
  using partial = typename Job::partial;
  using walker = segment_walk<Arch, Job, Arch::policy.items, Arch::policy.vectors>;
  using chain = chunk_chain<Arch, partial, decltype(Job::scan.combine)>;

 public:
  struct storage {
    typename walker::storage walks[warps];
    std::int64_t block_ends[threads * totals_per_thread];
    block_storage<std::int64_t, threads> scan;
    block_storage<partial, threads> team_totals;
    cut_segment cuts[warps];
    unsigned ticket;
    int short_limit;
  };

  __device__ segment_passes(storage& shared, const Job& job, const segment_plan<partial>& plan)
      : shared_(shared), job_(job), plan_(plan), walk_(shared.walks[warp_index()], job) {}

  __device__ void do_light_windows() {
    if (static_cast<int>(blockIdx.x) < plan_.first_blocks) {
      plan_.window_size == 1 ? do_team_segments() : do_warp_windows();
    }

    // All blocks clear the statuses for the second launch.
    const int vectors = ceil_div<int>(chain_statuses(plan_.max_pieces) * sizeof(tile_status<partial>), vector_bytes);
#pragma unroll 1
    for (int i = blockIdx.x * threads + threadIdx.x; i < vectors; i += gridDim.x * threads) {
      reinterpret_cast<uint4*>(plan_.statuses)[i] = {};
    }
  }

  __device__ void do_heavy_windows() {
    if (are_few_and_short()) {
      // The launch must not end before the first has.
      if (blockIdx.x == 0) archpolicy::wait_for_previous_kernel(Arch{});
      return;
    }
    if (!has_long_windows()) return;

    // Put the long windows end to end, while the first ticket is on its way.
    unsigned ticket = request_ticket(&plan_.counters->tickets_taken);
    if (threadIdx.x == threads - 1) shared_.short_limit = plan_.counters->short_limit;
    const std::int64_t items = sum_block_totals();
    const std::int64_t tiles = ceil_div<std::int64_t>(items, walker::tile_size);

    // Size the chunks so that each warp gets one, up to a cap. Only a segment that is longer than its chunk is read
    // twice, so the cap is higher where the mean segment is shorter than that. 2^40 keeps the product from overflowing.
    constexpr int chunk_tiles = Arch::policy.piece_tiles;
    const int max_tiles =
        tiles < min_of<std::int64_t>(job_.shape.count, 1LL << 40) * chunk_tiles ? 3 * chunk_tiles : chunk_tiles;
    const std::int64_t size =
        walker::tile_size * max_of(divide_up(tiles, plan_.max_pieces),
                                   min_of<std::int64_t>(divide_up(tiles, gridDim.x * warps), max_tiles));

    // Each ticket gives every warp of the block a chunk. If one round covers them all, no block asks again.
    for (;;) {
      if (threadIdx.x == 0) shared_.ticket = ticket;
      __syncthreads();
      const int chunk = static_cast<int>(archpolicy::shuffle(shared_.ticket * warps + warp_index(), 0));
      if (shared_.ticket * warps * size >= items) return;
      if (chunk * size < items) do_chunk(chunk, size, min_of(items, (chunk + 1) * size));
      if (gridDim.x * warps * size >= items) return;
      __syncthreads();
      ticket = request_ticket(&plan_.counters->tickets_taken);
    }
  }

 private:
  // A division of 32 bits takes a fraction of the time.
  __device__ static std::int64_t divide_up(std::int64_t count, unsigned parts) {
    return count <= 0x7fffffff ? ceil_div(static_cast<unsigned>(count), parts) : ceil_div<std::int64_t>(count, parts);
  }

  // The second launch cannot start until the longest short window is done. Every block reads the same sample of
  // windows, so they agree on the limit. It only has to be a guess, which takes each window to be contiguous.
  __device__ int short_limit() const {
    auto shape = job_.shape;
    const std::int64_t first = plan_.windows * lane_index() / warp_size * plan_.window_size;
    const auto begin = static_cast<std::int64_t>(shape.begins[first]);
    const auto end = static_cast<std::int64_t>(shape.ends[min_of(first + plan_.window_size, shape.count) - 1]);
    const auto items = static_cast<std::uint64_t>(end) - static_cast<std::uint64_t>(begin);
    return warp_uniform(end > begin && items > static_cast<unsigned>(plan_.light_places)) ? plan_.few_places
                                                                                          : plan_.light_places;
  }

  __device__ void note_limit(int limit) const {
    if (threadIdx.x == 0) shared_.short_limit = limit;
    if (threadIdx.x == 0 && blockIdx.x == 0) *plan_.counters = {0, limit};
  }

  __device__ void do_team_segments() {
    // Find this warp's team and its segment.
    const int warp = static_cast<int>(archpolicy::shuffle(warp_index(), 0));
    const int member = warp & (plan_.team_warps - 1);
    const int team = warp >> (__ffs(plan_.team_warps) - 1);
    const std::int64_t segment = blockIdx.x * plan_.block_windows + team;
    const bool exists = segment < plan_.windows;
    auto shape = job_.shape;
    const std::int64_t begin = exists ? static_cast<std::int64_t>(shape.begins[segment]) : 0;
    const std::int64_t end = exists ? static_cast<std::int64_t>(shape.ends[segment]) : 0;
    const std::int64_t length = end > begin ? end - begin : 0;
    const int limit = short_limit();
    note_limit(limit);
    const bool is_long = length > limit;

    // Each member reduces its part of a short segment. A scan needs only the totals of the parts before the last.
    const int short_items = is_long ? 0 : static_cast<int>(length);
    const int part =
        max_of(walker::tile_size, round_up(((short_items - 1) >> (__ffs(plan_.team_warps) - 1)) + 1, warp_size));
    const int count = archpolicy::shuffle(clamp(short_items - member * part, 0, part), 0);
    const std::int64_t first = begin + member * part;
    if (warp_uniform(Job::is_scan ? short_items > (member + 1) * part : count > 0)) {
      const partial total = walk_.total(first, count);
      if (lane_index() == 0) shared_.team_totals[warp] = total;
    }
    if (member == 0 && lane_index() == 0) shared_.scan[team] = is_long ? length : 0;
    __syncthreads();

    // One thread notes the long segments for the second launch.
    if (threadIdx.x == threads - 1) {
      std::int64_t long_items = 0;
      const std::int64_t first_window = blockIdx.x * plan_.block_windows;
#pragma unroll 1
      for (int i = 0; i < clamp_count(plan_.windows - first_window, plan_.block_windows); ++i) {
        plan_.window_ends[first_window + i] = long_items += shared_.scan[i];
      }
      plan_.block_totals[blockIdx.x] = long_items;
    }

    // Join the team's totals. A scan goes on from those before its part, and a reduce writes the result.
    optional_total<partial> sum{};
#pragma unroll 1
    for (int i = 0;
         i < (Job::is_scan ? member : plan_.team_warps) && (Job::is_scan ? count > 0 : i * part < short_items); ++i) {
      job_.scan.add(sum.value, shared_.team_totals[warp - member + i], i == 0);
      sum.exists = true;
    }
    if constexpr (Job::is_scan) {
      walk_.scan(first, count, sum);
    } else if (exists && !is_long && member == 0 && lane_index() == 0) {
      job_.finish(segment, sum);
    }
  }

  __device__ void do_warp_windows() {
    const std::int64_t first = blockIdx.x * plan_.block_windows;
    const std::int64_t end = min_of(first + plan_.block_windows, plan_.windows);
    bool has_long = false;
    // The limit waits in shared memory, since a walk leaves no register for it.
    if (in_first_warp()) note_limit(short_limit());
    __syncthreads();
    // Each warp walks its short windows, and notes the items of its long ones. A walk skips the empty segments, so a
    // reduce writes their results here.
#pragma unroll 1
    for (unsigned nth = archpolicy::shuffle(warp_index(), 0); first + nth < end; nth += warps) {
      const std::int64_t index = first + nth;
      const typename walker::window_type window(job_.shape, index, plan_.window_size);
      if constexpr (!Job::is_scan) {
#pragma unroll
        for (int k = 0; k < lane_segments; ++k) {
          if (window.slot(k) < window.count && !window.has_items(k)) job_.finish(window.first + window.slot(k), {});
        }
      }
      const bool is_long = warp_uniform(window.items > shared_.short_limit);
      has_long |= is_long;
      if (lane_index() == 0) plan_.window_ends[index] = is_long ? window.items : 0;
      partial carry{};
      if (!is_long) walk_.walk(window, 0, static_cast<int>(window.items), carry);
    }

    // Turn those counts into prefix sums, in which the second launch searches.
    std::int64_t total = 0;
    if (__syncthreads_or(has_long) != 0) {
      for (std::int64_t at = first; at < end; at += threads) {
        const std::int64_t index = at + threadIdx.x;
        const auto all =
            archpolicy::block_scan(Arch{}, shared_.scan, index < end ? plan_.window_ends[index] : 0, plus{});
        if (index < end) plan_.window_ends[index] = total + all.inclusive;
        total += all.total;
        __syncthreads();
      }
    }
    if (threadIdx.x == 0) plan_.block_totals[blockIdx.x] = total;
  }

  // A block can find this out while the first launch runs. That is an ordinary launch, so the offsets are ready.
  __device__ bool are_few_and_short() const {
    constexpr int thread_segments = 6;  // More would cover more calls, but each block reads all the offsets.
    if (plan_.window_size != 1 || plan_.windows > thread_segments * threads) return false;
    auto shape = job_.shape;
    bool has_long = false;
#pragma unroll
    for (int i = 0; i < thread_segments; ++i) {
      const std::int64_t segment = min_of<std::int64_t>(i * threads + threadIdx.x, plan_.windows - 1);
      const auto begin = static_cast<std::int64_t>(shape.begins[segment]);
      const auto end = static_cast<std::int64_t>(shape.ends[segment]);
      has_long |= end > begin && end - begin > plan_.light_places;
    }
    return __syncthreads_or(has_long) == 0;
  }

  // Waits for the first launch. The first iteration only warms the instruction cache for this code, which is all
  // that most calls run.
  __device__ bool has_long_windows() {
    bool has_any = false;
#pragma unroll 1
    for (int blocks = 0;; blocks = plan_.first_blocks) {
      if (blocks > 0) archpolicy::wait_for_previous_kernel(Arch{});
#pragma unroll
      for (int i = 0; i < totals_per_thread; ++i) {
        const int block = threadIdx.x * totals_per_thread + i;
        totals_[i] = block < blocks ? plan_.block_totals[block] : 0;
      }
#pragma unroll
      for (const std::int64_t total : totals_) has_any |= total != 0;
      has_any = __syncthreads_or(has_any) != 0;
      if (blocks > 0) return has_any;
    }
  }

  // Scans the first launch's totals into `block_ends`, and returns the items of all long windows.
  __device__ std::int64_t sum_block_totals() {
    std::int64_t ends[totals_per_thread];
    std::int64_t local = 0;
#pragma unroll
    for (int i = 0; i < totals_per_thread; ++i) ends[i] = local += totals_[i];
    const auto all = archpolicy::block_scan(Arch{}, shared_.scan, local, plus{});
#pragma unroll
    for (int i = 0; i < totals_per_thread; ++i) {
      shared_.block_ends[threadIdx.x * totals_per_thread + i] = all.inclusive - local + ends[i];
    }
    return all.total;
  }

  struct found {
    std::int64_t index;
    std::int64_t left;  // The items from the one sought to the end of that entry.
  };

  // The first of some ascending `ends` that is above `position`. The last one is.
  __device__ static found search(const std::int64_t* ends, std::int64_t count, std::int64_t position) {
    const auto index =
        detail::warp_partition_point<std::int64_t>(0, count - 1, [&](auto i) { return ends[i] <= position; });
    return {index, archpolicy::shuffle(ends[index], 0) - position};
  }

  __device__ found find_window(std::int64_t position) const {
    const found in_blocks = search(shared_.block_ends, plan_.first_blocks, position);
    if (plan_.block_windows == 1) return in_blocks;
    const std::int64_t block = in_blocks.index;
    const std::int64_t first = block * plan_.block_windows;
    const found at = search(plan_.window_ends + first, min_of(plan_.block_windows, plan_.windows - first),
                            position - (block > 0 ? shared_.block_ends[block - 1] : 0));
    return {first + at.index, at.left};
  }

  // A segment that began in an earlier chunk comes last, when the totals that it needs are most likely there.
  __device__ void do_chunk(int chunk, std::int64_t size, std::int64_t end) {
    const std::int64_t begin = chunk * size;
    partial carry{};
    bool continues = false;
    found at{};
    bool must_search = true;
    // Walk the chunk's windows. If it starts within a segment, the rest of that one is left for the end.
#pragma unroll 1
    for (std::int64_t position = begin; position < end;) {
      if (must_search) at = find_window(position);
      const typename walker::window_type window(job_.shape, at.index, plan_.window_size);
      // The next long window is most often the next of all.
      must_search = warp_uniform(window.items <= shared_.short_limit);
      if (must_search) continue;
      std::int64_t from = at.left == 0 ? 0 : window.items - at.left;
      if (position == begin) {
        cut_segment& cut = shared_.cuts[warp_index()];
        window.find_cut(from, cut);
        from += cut.count;
        position += cut.count;
      }
      const int count = clamp_count(min_of(end - position, window.items - from), walker::max_walk_items);
      at.left = window.items - from - count;
      if (at.left == 0) ++at.index;
      if (count > 0) continues = walk_.walk(window, from, count, carry);
      position += count;
    }

    // Publish the total of a segment that continues, before any wait. Then do the cut one, from its earlier chunks'
    // totals. It `is_inside` if it also outlasts this chunk.
    const cut_segment cut = shared_.cuts[warp_index()];
    const bool is_inside = cut.count > end - begin;
    const int first = cut.earlier > 0 ? static_cast<int>((begin - cut.earlier) / size) : chunk;
    const std::int64_t count = min_of(cut.count, end - begin);
    if (continues) chain(plan_.statuses, plan_.max_pieces, job_.scan.combine, chunk).publish(0, carry);
    if (cut.earlier == 0) return;
    chain totals(plan_.statuses, plan_.max_pieces, job_.scan.combine, first);
    if (is_inside || !Job::is_scan) carry = walk_.total(cut.first, count);
    if (is_inside) totals.publish(chunk - first, carry);
    if constexpr (Job::is_scan) {
      walk_.scan(cut.first, count, {totals.prefix(chunk - first), true});
    } else if (!is_inside) {
      partial total = totals.prefix(chunk - first);
      job_.scan.add(total, carry, false);
      if (lane_index() == 0) job_.finish(cut.segment, {total, true});
    }
  }

  storage& shared_;
  const Job& job_;
  const segment_plan<partial>& plan_;
  walker walk_;
  std::int64_t totals_[totals_per_thread] = {};
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
