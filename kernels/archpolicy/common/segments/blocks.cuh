// The kernel in which blocks do segments. It is the only launch for few segments, and then block i does segment i. For
// many, it follows the kernel of windows.cuh and does those that were listed.
//
// A segment with more than its share of all items is split into its spans, which blocks take by ticket. The last to end
// one joins their totals. A scan then takes a ticket for each span again, and writes it. Such a ticket waits only for
// earlier ones, which running blocks have.
//
// As the only launch, the kernel finds its counters dirty. Block 0 clears them, and then adds one to the high word of
// `tickets`. The other blocks read that word as they start, and any change in it, by that store or by a ticket, proves
// that the counters are ready. A block that sees no change for some microseconds leaves, since block 0 may not have
// started, or the work may be over. Block 0 can do it all alone.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/segments/lists.cuh>
#include <archpolicy/common/segments/walk.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Arch, class Job>
class segment_blocks {
  using order = segment_order<Job>;
  using partial = typename Job::partial;
  using total = typename order::total;
  using lists_type = segment_lists<partial>;
  static constexpr int threads = order::threads;
  static_assert(threads >= max_split_segments);

  enum class step { whole, total_of_span, scan_of_span, none };
  struct task {
    segment_extent of;
    step what;
    unsigned split;  // The segment's place among those that are split.
    unsigned span;
  };

 public:
  struct storage {
    union {
      typename segment_tile<Arch, Job>::storage tiles[order::warps];
      alignas(partial) unsigned char span_totals[threads * sizeof(partial)];
    };
    alignas(partial) unsigned char chunk_totals[2 * order::warps * sizeof(partial)];
    segment_extent split[max_split_segments];
    unsigned spans_end[max_split_segments];  // The spans of the split segments, up to and with this one.
    block_storage<std::uint64_t, threads> sums;
    task now;
    std::uint64_t first_seen;  // The `tickets` when the block started.
    unsigned split_count;
    unsigned whole_count;
    unsigned polls;  // It is 0 once the counters are known to be ready.
  };

  __device__ segment_blocks(storage& shared, const Job& job, const lists_type& lists)
      : shared_(shared), job_(job), lists_(lists) {}

  // Only the first `helpers` blocks take tickets.
  __device__ void run(unsigned helpers) {
    const bool takes_tickets = lists_.whole != nullptr ? read_lists() : find_split(blockIdx.x < helpers);
#pragma unroll 1
    for (;;) {
      __syncthreads();
      if (shared_.now.what != step::none) do_task();
      if (!takes_tickets) return;
      __syncthreads();
      if (in_first_warp()) take_ticket();
      if (__syncthreads_or(threadIdx.x == 0 && shared_.now.what == step::none) != 0) return;
    }
  }

 private:
  // These two set the block's first task, and return whether there are tickets for it to take.
  __device__ bool read_lists() {
    const unsigned split_count = min_of<unsigned>(lists_.counters->split, lists_.shares);
    const unsigned whole_count = min_of(lists_.counters->whole, lists_.whole_room);
    if (threadIdx.x == 0) shared_.now.what = step::none;
    if (split_count + whole_count == 0) return false;
    if (threadIdx.x == 0) shared_.whole_count = whole_count, shared_.polls = 0;
    note_split(split_count, threadIdx.x < split_count ? lists_.split[threadIdx.x] : segment_extent{});
    return true;
  }

  __device__ bool find_split(bool helps) {
    // Read the block's own offsets, and for a helper all the others too. Most often no segment is long enough to split.
    constexpr std::int64_t min_split = lists_type::template min_split_length<Job>();
    const int count = static_cast<int>(job_.shape.count);
    const std::uint64_t first_seen = helps && threadIdx.x == 0 ? load_relaxed(&lists_.counters->tickets) : 0;
    const bool has_own = static_cast<int>(blockIdx.x) < count;
    const segment_extent own = has_own ? detail::extent_of(job_.shape, blockIdx.x) : segment_extent{};
    std::uint64_t items = 0;
    bool has_long = false;
    if (helps || own.length > min_split) {
#pragma unroll 8
      for (int i = static_cast<int>(threadIdx.x); i < count; i += threads) {
        const std::int64_t length = detail::extent_of(job_.shape, i).length;
        items += length;
        has_long |= length > min_split;
      }
    }
    if (threadIdx.x == 0) {
      shared_.now = {own, has_own ? step::whole : step::none, 0, 0};
      shared_.first_seen = first_seen;
      shared_.split_count = shared_.whole_count = 0;
    }
    if (__syncthreads_or(has_long) == 0) return false;

    // Every block finds the same limit, so fewer than `shares` segments are past it. Helpers list those.
    items = archpolicy::block_all_reduce(Arch{}, shared_.sums, items, plus{});
    const std::int64_t max_whole = lists_.template max_whole_length<Job>(items);
    if (threadIdx.x == 0 && own.length > max_whole) shared_.now.what = step::none;
    if (!helps) return false;
#pragma unroll 4
    for (int i = static_cast<int>(threadIdx.x); i < count; i += threads) {
      const segment_extent each = detail::extent_of(job_.shape, i);
      if (each.length > max_whole) shared_.split[atomicAdd(&shared_.split_count, 1)] = each;
    }
    __syncthreads();
    const unsigned split_count = shared_.split_count;
    if (split_count == 0) return false;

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

    sum = detail::walk_spans<order::warps>(Arch{}, job_, shared_.tiles[warp_index()],
                                           reinterpret_cast<partial*>(shared_.chunk_totals), now.of, from, to, sum,
                                           scans);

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
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
