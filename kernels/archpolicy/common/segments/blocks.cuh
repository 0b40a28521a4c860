// The kernel in which blocks do segments. It is the only launch for few segments, which are then dealt to the blocks in
// turn. For many, it follows the kernel of windows.cuh and does those that were listed.
//
// A segment far above its share of all items is split into its spans, which blocks take by ticket. The last to end
// one joins their totals. A scan then takes a ticket for each span again, and writes it. Such a ticket waits only for
// earlier ones, which running blocks have.
//
// As the only launch, the kernel finds its counters dirty. Block 0 clears them, and then adds one to the high word of
// `tickets`. The other blocks read that word a little earlier, and any change in it, by that store or by a ticket,
// proves that the counters are ready. A block that sees no change for some microseconds leaves, since block 0 may not
// have started, or the work may be over. Block 0 can do it all alone.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/host/arguments.cuh>
#include <archpolicy/common/segments/lists.cuh>
#include <archpolicy/common/segments/walk.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr int max_dealt_segments = warp_size;  // For each block.
inline constexpr int max_read_segments = 64;          // For each thread, which has a bit for each.

template <class Arch, class Job>
class segment_blocks {
  using order = segment_order<Job>;
  using partial = typename Job::partial;
  using total = typename order::total;
  using lists_type = segment_lists<partial>;
  static constexpr int threads = order::threads;
  static_assert(threads >= max_split_segments);
  static constexpr int at_once = 4;  // Segments whose offsets a thread reads together.

  enum class step { whole, total_of_span, scan_of_span, none };
  struct task {
    segment_extent of;
    step what;
    unsigned split;  // The segment's place among those that are split.
    unsigned span;
  };

  // A thread reads every `threads`-th segment.
  struct read_segments {
    std::uint64_t items = 0;
    std::uint64_t long_ones = 0;  // A bit for each that is long enough to split.
  };

 public:
  struct storage {
    union {
      typename segment_tile<Arch, Job>::storage tiles[order::warps];
      alignas(partial) unsigned char span_totals[threads * sizeof(partial)];
    };
    alignas(partial) unsigned char chunk_totals[2 * order::warps * sizeof(partial)];
    segment_extent dealt[max_dealt_segments];
    segment_extent split[max_split_segments];
    unsigned spans_end[max_split_segments];  // The spans of the split segments, up to and with this one.
    block_storage<std::uint64_t, threads> sums;
    task now;
    std::uint64_t first_seen;  // What `tickets` held.
    unsigned next_dealt;
    unsigned split_count;
    unsigned whole_count;
    unsigned polls;  // It is 0 once the counters are known to be ready.
  };

  __device__ segment_blocks(storage& shared, const Job& job, const lists_type& lists, int shares)
      : shared_(shared), job_(job), lists_(lists), shares_(shares) {}

  // Only the first `helpers` blocks take tickets.
  __device__ void run(unsigned helpers) {
    bool takes_tickets = false;
    unsigned for_block = 0;  // A bit for each dealt segment that takes the whole block.
    if (lists_.whole != nullptr) {
      takes_tickets = read_lists();
    } else {
      std::int64_t max_whole = max_items;
      if (read_segments read; read_offsets(read)) takes_tickets = find_split(read, blockIdx.x < helpers, max_whole);
      for_block = do_by_warps(max_whole);
    }
#pragma unroll 1
    for (; for_block != 0 || takes_tickets; for_block &= for_block - 1) {
      __syncthreads();
      if (for_block == 0) {
        if (in_first_warp()) take_ticket();
      } else if (threadIdx.x == 0) {
        shared_.now = {shared_.dealt[__ffs(static_cast<int>(for_block)) - 1], step::whole, 0, 0};
      }
      __syncthreads();
      if (shared_.now.what == step::none) return;
      do_task();
    }
  }

 private:
  // Returns whether there are tickets.
  __device__ bool read_lists() {
    constexpr unsigned half = max_split_segments / 2;
    const unsigned longest = min_of(lists_.counters->longest, half);
    const unsigned split_count = longest + min_of(lists_.counters->next_longest, half);
    const unsigned whole_count = min_of(lists_.counters->whole, lists_.whole_room);
    if (split_count + whole_count == 0) return false;
    if (threadIdx.x == 0) shared_.whole_count = whole_count, shared_.polls = 0;
    const unsigned slot = threadIdx.x < longest ? threadIdx.x : threadIdx.x - longest + half;
    note_split(split_count, threadIdx.x < split_count ? lists_.split[slot] : segment_extent{});
    return true;
  }

  template <class Visit>
  __device__ void for_each_long(const read_segments& read, Visit visit) const {
#pragma unroll 1
    for (std::uint64_t left = read.long_ones; left != 0; left &= left - 1)
      visit(detail::extent_of(job_.shape, (__ffsll(static_cast<long long>(left)) - 1) * threads + threadIdx.x));
  }

  // Each thread looks at how far a run of consecutive segments reaches. In the usual order that bounds their lengths.
  // In another it may hide a long segment, which is then not split.
  __device__ bool may_have_long(int count) const {
    const int run = ceil_div(count, threads);
    const int first = min_of(static_cast<int>(threadIdx.x) * run, count - 1);
    const segment_extent last = detail::extent_of(job_.shape, min_of(first + run, count) - 1);
    const std::int64_t reach = last.begin + last.length - detail::extent_of(job_.shape, first).begin;
    return __syncthreads_or(reach < 0 || reach > lists_type::template min_split_length<Job>()) != 0;
  }

  // Reads the offsets of the block's segments, and if need be of all the others. Returns whether any is long enough to
  // split, which is seldom so.
  __device__ bool read_offsets(read_segments& read) {
    const std::int64_t dealt = blockIdx.x + std::int64_t{threadIdx.x} * gridDim.x;
    const bool has_own = threadIdx.x < max_dealt_segments && dealt < job_.shape.count;
    const segment_extent own = has_own ? detail::extent_of(job_.shape, dealt) : segment_extent{-1, 0, 0};
    int count = static_cast<int>(job_.shape.count);
    if (count > at_once * threads && !may_have_long(count)) count = 0;
#pragma unroll 1
    for (int first = 0; first * threads + static_cast<int>(threadIdx.x) < count; first += at_once) {
      // With no branch among them, the loads are in flight together. Those past the end read the last segment again.
      unsigned long_ones = 0;
#pragma unroll
      for (int i = 0; i < at_once; ++i) {
        const int segment = (first + i) * threads + static_cast<int>(threadIdx.x);
        const std::int64_t found = detail::extent_of(job_.shape, min_of(segment, count - 1)).length;
        const std::int64_t length = segment < count ? found : 0;
        read.items += length;
        long_ones |= length > lists_type::template min_split_length<Job>() ? 1u << i : 0;
      }
      read.long_ones |= std::uint64_t{long_ones} << first;
    }
    if (threadIdx.x < max_dealt_segments) shared_.dealt[threadIdx.x] = own;
    if (threadIdx.x == 0) shared_.split_count = shared_.whole_count = 0, shared_.next_dealt = order::warps;
    return __syncthreads_or(read.long_ones != 0) != 0;
  }

  // A warp does a dealt segment if the block's other warps have one each meanwhile, or if it takes only one round.
  // Returns a bit for each other one of up to `max_whole` items.
  __device__ unsigned do_by_warps(std::int64_t max_whole) {
    const unsigned count = count_lanes(shared_.dealt[lane_index()].segment >= 0);
    const auto max_length = [count](unsigned nth) -> std::int64_t {
      const int side_by_side = min_of<int>(count - nth / order::warps * order::warps, order::warps);
      return (order::is_pointer ? order::max_chunk_items : order::tile_items) * side_by_side;
    };
#pragma unroll 1
    for (unsigned nth = archpolicy::shuffle(warp_index(), 0); nth < count;) {
      if (warp_uniform(shared_.dealt[nth].length <= max_length(nth)))
        detail::do_by_warp<true>(Arch{}, job_, shared_.tiles[warp_index()], shared_.dealt[nth]);
      if (count <= order::warps) break;
      nth = archpolicy::shuffle(lane_index() == 0 ? atomicAdd(&shared_.next_dealt, 1) : 0, 0);
    }
    const std::int64_t length = shared_.dealt[lane_index()].length;
    return __ballot_sync(all_lanes, lane_index() < count && length > max_length(lane_index()) && length <= max_whole);
  }

  // Sets `max_whole`, on which all blocks agree, and returns whether this one has tickets to take.
  __device__ bool find_split(const read_segments& read, bool helps, std::int64_t& max_whole) {
    const std::uint64_t first_seen = helps && threadIdx.x == 0 ? load_relaxed(&lists_.counters->tickets) : 0;

    // Take the least of four limits that leaves few enough segments past it. So an even load on most SMs is not split.
    // A scan reads a split segment twice, so it splits fewer.
    const int most = Job::is_scan ? shares_ * 3 / 4 : shares_;
    const std::uint64_t items = archpolicy::block_all_reduce(Arch{}, shared_.sums, read.items, plus{});
    std::int64_t limits[4];
#pragma unroll
    for (int i = 0; i < 4; ++i) limits[i] = lists_type::template max_whole_length<Job>(items, most << i);
    std::uint64_t counts = 0;  // Of 16 bits each.
    for_each_long(read, [&](const segment_extent& each) {
#pragma unroll
      for (int i = 0; i < 4; ++i) counts += each.length > limits[i] ? std::uint64_t{1} << 16 * i : 0;
    });
    __syncthreads();
    counts = archpolicy::block_all_reduce(Arch{}, shared_.sums, counts, plus{});
    unsigned split_count = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      if (const auto count = static_cast<std::uint16_t>(counts >> 16 * i); count <= most)
        max_whole = limits[i], split_count = count;
    }
    if (!helps || split_count == 0) return false;

    // List those segments.
    for_each_long(read, [&](const segment_extent& each) {
      if (each.length > max_whole) shared_.split[atomicAdd(&shared_.split_count, 1)] = each;
    });
    if (threadIdx.x == 0) shared_.first_seen = first_seen;
    __syncthreads();

    // Block 0 opens the counters.
    if (blockIdx.x == 0) {
      if (threadIdx.x < split_count) lists_.counters->spans_done[threadIdx.x] = 0;
      __syncthreads();
      if (threadIdx.x == 0) {
        fence_acquire_release();
        store_relaxed(&lists_.counters->tickets, ((first_seen >> 32) + 1) << 32);
      }
    }
    // A poll takes about a third of a microsecond. The more work there is, the longer a block waits for it.
    if (threadIdx.x == 0) shared_.polls = blockIdx.x == 0 ? 0 : 32 + clamp_count(items >> 21, 4096);

    // Put the list in the order of the segments, on which all blocks agree.
    const segment_extent listed = threadIdx.x < split_count ? shared_.split[threadIdx.x] : segment_extent{};
    unsigned rank = 0;
    for (unsigned i = 0; threadIdx.x < split_count && i < split_count; ++i)
      rank += shared_.split[i].segment < listed.segment;
    __syncthreads();
    if (threadIdx.x < split_count) shared_.split[rank] = listed;
    __syncthreads();
    note_split(split_count, threadIdx.x < split_count ? shared_.split[threadIdx.x] : segment_extent{});
    return true;
  }

  // Thread i gives split segment i.
  __device__ void note_split(unsigned count, const segment_extent& own) {
    const std::uint64_t spans = own.length > 0 ? ceil_div(own.length, order::span_items(own.length)) : 0;
    const auto end = static_cast<unsigned>(archpolicy::block_scan(Arch{}, shared_.sums, spans, plus{}).inclusive);
    if (threadIdx.x < count) shared_.split[threadIdx.x] = own;
    if (threadIdx.x < max_split_segments) shared_.spans_end[threadIdx.x] = end;
    if (threadIdx.x == 0) shared_.split_count = count;
  }

  // The tickets are for the totals of all spans, then for the whole segments, and then for the scans of all spans.
  __device__ void take_ticket() {
    unsigned ticket = ~0u;
    if (threadIdx.x == 0 && are_counters_ready()) {
      ticket = static_cast<unsigned>(atomicAdd(reinterpret_cast<unsigned long long*>(&lists_.counters->tickets), 1));
    }
    ticket = archpolicy::shuffle(ticket, 0);
    const unsigned spans = shared_.spans_end[max_split_segments - 1];
    const unsigned first_scan = spans + shared_.whole_count;
    task next{{}, step::none, 0, 0};
    if (ticket >= spans && ticket < first_scan) {
      next = {lists_.whole[ticket - spans], step::whole, 0, 0};
    } else if (ticket < first_scan + (Job::is_scan ? spans : 0)) {
      const unsigned span = ticket < spans ? ticket : ticket - first_scan;
      const unsigned split =
          warp_partition_point(0u, shared_.split_count - 1, [&](unsigned i) { return shared_.spans_end[i] <= span; });
      next = {shared_.split[split], ticket < spans ? step::total_of_span : step::scan_of_span, split,
              span - first_span(split)};
    }
    if (threadIdx.x == 0) shared_.now = next;
  }

  __device__ bool are_counters_ready() {
    if (shared_.polls == 0) return true;
    for (unsigned left = shared_.polls; load_relaxed(&lists_.counters->tickets) == shared_.first_seen; --left) {
      if (left == 0) return false;
    }
    fence_acquire_release();
    shared_.polls = 0;
    return true;
  }

  __device__ unsigned first_span(unsigned split) const { return split == 0 ? 0 : shared_.spans_end[split - 1]; }
  __device__ unsigned spans_of(unsigned split) const { return shared_.spans_end[split] - first_span(split); }

  __device__ void do_task() {
    // Find the items, and what a scan of them starts from.
    const task& now = shared_.now;
    std::int64_t from = 0;
    std::int64_t to = now.of.length;
    if (now.what != step::whole) {
      from = now.span * order::span_items(to);
      to = min_of(to, from + order::span_items(to));
    }
    const bool scans = Job::is_scan && now.what != step::total_of_span;
    total sum = scans ? job_.scan.init : order::nothing(job_);
    if (Job::is_scan && now.what == step::scan_of_span) {
      while (threadIdx.x == 0 && load_acquire(lists_.counters->spans_done[now.split]) <= spans_of(now.split)) {
      }
      __syncthreads();
      if (now.span > 0) sum = {lists_.span_totals[first_span(now.split) + now.span], true};
    }

    sum = detail::walk_spans<order::warps, false>(Arch{}, job_, shared_.tiles[warp_index()],
                                                  reinterpret_cast<partial*>(shared_.chunk_totals), now.of, from, to,
                                                  sum, scans);

    // Write a reduce's result, or hand on the span's total.
    if (now.what == step::total_of_span) {
      if (threadIdx.x == 0) lists_.span_totals[first_span(now.split) + now.span] = sum.value;
      if (!is_last_block_done(lists_.counters->spans_done + now.split, spans_of(now.split))) return;
      sum = join_spans(lists_.span_totals + first_span(now.split), spans_of(now.split));
      if (Job::is_scan && threadIdx.x == 0)
        store_release(lists_.counters->spans_done[now.split], spans_of(now.split) + 1);
    }
    if constexpr (!Job::is_scan) {
      if (threadIdx.x == 0) job_.finish(now.of.segment, now.of.begin, {sum.value, now.of.length > 0});
    }
  }

  // Thread 0 joins the totals one by one, in shared memory. For a scan, each is replaced by all that came before it.
  __device__ total join_spans(partial* totals, unsigned count) {
    partial* const near_by = reinterpret_cast<partial*>(shared_.span_totals);
    total sum = Job::is_scan ? job_.scan.init : order::nothing(job_);
#pragma unroll 1
    for (unsigned first = 0; first < count; first += threads) {
      const bool has_one = first + threadIdx.x < count;
      if (has_one) near_by[threadIdx.x] = totals[first + threadIdx.x];
      __syncthreads();
      const unsigned own_count = threadIdx.x == 0 ? min_of<unsigned>(count - first, threads) : 0;
#pragma unroll 8
      for (unsigned i = 0; i < own_count; ++i) {
        const partial each = near_by[i];
        if (Job::is_scan) near_by[i] = sum.value;
        order::append(job_, sum, each);
      }
      __syncthreads();
      if (Job::is_scan && has_one) totals[first + threadIdx.x] = near_by[threadIdx.x];
    }
    __syncthreads();
    return sum;
  }

  storage& shared_;
  const Job& job_;
  const lists_type& lists_;
  int shares_;  // So many blocks nearly keep memory busy. It is at most `max_split_segments`.
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
