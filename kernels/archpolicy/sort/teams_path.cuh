// Rows or segments that one warp or one block can hold. That team reads them once, sorts them in shared memory, and
// writes them once. It makes a radix pass for each digit in which the keys differ, unless network.cuh takes them.
#pragma once

#include <archpolicy/sort/lone_block.cuh>
#include <archpolicy/sort/network.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// It is the kernel of this path, and one of the segments' path.
template <class Keys, class Value, class Spans>
struct teams_kernel : sort_family<Keys, Value> {
  using base = sort_family<Keys, Value>;
  static constexpr bool is_batch = std::is_same_v<Spans, row_spans>;

  struct policy {
    int threads;
    int items;  // The most that each thread holds.
    int min_blocks;
    bool dependent_launch;
    ARCHPOLICY_FIELDS(threads, items, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "sort_teams";
  static constexpr bool for_one_row = false;

  // A warp's way through its spans. It waits in shared memory, since a tile leaves no registers for it.
  struct cursor {
    span now;
    std::int64_t next;
    std::int64_t count;
    const span* list;  // Without one, the indices are those of all spans.
    bool has_longest;  // Whether it has passed a span that is too long for the block.
  };

  __host__ __device__ static constexpr int shared_bytes(const policy& p) {
    return p.threads / warp_size * tile_storage_bytes(warp_size, p.items, base::item_bytes);
  }

  __host__ __device__ static constexpr int cursor_bytes(const policy& p) {
    return p.threads / warp_size * sizeof(cursor);
  }

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.threads >= digit_values && p.threads % warp_size == 0 && p.items >= max_network_items &&
           p.min_blocks >= 1 && shared_bytes(p) + cursor_bytes(p) <= portable_room(t);
  }

  // The items take at most half of a thread's 64 registers. A thread gives up one if two blocks then fit an SM, so that
  // one works while the other waits, and more if even one block does not fit.
  __host__ __device__ static constexpr policy select(target t) {
    const auto fitting = [t](const policy& p) {
      return blocks_per_sm(t.limits(), p.threads, shared_bytes(p) + cursor_bytes(p), 64);
    };
    // The order of a double takes registers too.
    const int registers = std::is_same_v<typename Keys::named, double> ? 24 : 32;
    const int items = clamp(registers / base::item_registers, int{max_network_items}, 16);
    policy p{2 * digit_values, items, 1, t.has(feature::griddepcontrol)};
    if (fitting(p) < 2 && items > max_network_items && fitting({p.threads, items - 1, 1, false}) >= 2) --p.items;
    while (!accepts(p, t) && p.items > max_network_items) --p.items;
    if (!accepts(p, t)) p = {digit_values, items, 1, p.dependent_launch};
    p.min_blocks = max_of(fitting(p), 1);
    return p;
  }

  template <int Threads, class Arch, class Storage>
  __device__ static void sort_by_digits(Arch arch, Storage& shared, const job<Keys, Value>& args, const span& segment) {
    // Load the segment, and find the bits in which its keys differ.
    digit_tile<typename Keys::bits, Value, Threads, Arch::policy.items, false> tile(shared,
                                                                                    static_cast<int>(segment.length));
    const auto first = args.order(args.in.keys[segment.begin]);
    args.load(tile, args.in, segment.begin, 0);
    typename key_order<Keys>::word varying = 0;
    tile.for_each_key([&](auto key) { varying |= args.order(key) ^ first; });

    // Make a pass for each digit that holds such a bit, and store the result.
    for (int nth = 0; nth < args.order.digits; ++nth) {
      if (tile.any(args.order.digit_of_word(varying, nth) != 0)) tile.pass(arch, args.order.digit(nth));
    }
    tile.sync();
    tile.store(args.out.keys, args.out.values, segment.begin);
  }

  // The smallest network that holds the segment takes it. If none does, or its check fails, the radix passes do.
  template <class Arch, class Storage>
  __device__ static void sort_in_warp(Arch arch, Storage& shared, const job<Keys, Value>& args, const span& segment) {
    const auto fits = [&](int items) { return warp_uniform(segment.length <= items * warp_size); };
    const bool is_done =
        fits(2)   ? sort::sort_by_network<2>(arch, shared, args, segment)
        : fits(4) ? sort::sort_by_network<4>(arch, shared, args, segment)
                  : fits(max_network_items) && sort::sort_by_network<max_network_items>(arch, shared, args, segment);
    if (!is_done) sort_by_digits<warp_size>(arch, shared, args, segment);
  }

  // Calls `visit(span)` for the spans `first`, `first + step`, ... that are `wanted`: of `list`, unless it is null or
  // its `*listed` has overflowed its `room`. All lanes make the call.
  template <class Wanted, class Visit>
  __device__ static void for_each_span(cursor& saved, const Spans& spans, const span* list, const unsigned* listed,
                                       unsigned room, std::int64_t first, unsigned step, Wanted wanted, Visit visit) {
    if (is_batch || (list != nullptr && *listed > room)) list = nullptr;
    std::int64_t count = list != nullptr ? *listed : spans.count;
    const auto at = [&](std::int64_t i) { return list != nullptr ? list[i] : spans[i]; };
    while (warp_uniform(first < count)) {
      if (const span next = at(first); warp_uniform(wanted(next.length))) {
        __syncwarp();
        if (lane_index() == 0) saved = {next, first + step, count, list, saved.has_longest};
        __syncwarp();
        visit(saved.now);
        first = saved.next;
        if constexpr (!is_batch) count = saved.count, list = saved.list;
      } else if constexpr (is_batch) {
        return;
      } else {
        // Past one that is not wanted, the lanes look at the next 32 at once.
        const std::int64_t nth = first + std::int64_t{step} * (lane_index() + 1);
        const unsigned lanes = __ballot_sync(all_lanes, nth >= count || wanted(at(nth).length));
        first += std::int64_t{step} * (lanes != 0 ? __ffs(lanes) : warp_size + 1);
      }
    }
  }

  template <class Wanted, class Visit>
  __device__ static void for_block_spans(cursor& saved, const Spans& spans, const work_lists& lists, bool has_lists,
                                         Wanted wanted, Visit visit) {
    for_each_span(saved, spans, has_lists ? lists.for_blocks : nullptr, has_lists ? &lists.counts->for_blocks : nullptr,
                  lists.blocks_room, blockIdx.x, gridDim.x, wanted, visit);
  }

  // It is not inlined and comes last, so that it costs the usual work no registers.
  template <class Arch>
  __device__ __noinline__ static void sort_longest(cursor& saved, const job<Keys, Value>& args, const Spans& spans,
                                                   const work_lists& lists, const spare_arrays<Keys, Value>& spare,
                                                   bool has_lists) {
    using lone = lone_block<Arch, Keys, Value>;
    static_assert(sizeof(typename lone::storage) <= shared_bytes(Arch::policy));
    __syncthreads();
    for_block_spans(
        saved, spans, lists, has_lists,
        [](std::int64_t length) { return length > Arch::policy.threads * Arch::policy.items; },
        [&](const span& segment) {
          lone::sort(*archpolicy::dynamic_shared_of<teams_kernel, typename lone::storage>(), args, spare, lists,
                     segment);
        });
  }

  // An earlier kernel has sorted the spans of up to `done` items and, unless that is 0, has tried to list the others.
  template <class Arch>
  __device__ static void run(Arch arch, const job<Keys, Value>& args, const Spans& spans, const work_lists& lists,
                             [[maybe_unused]] const spare_arrays<Keys, Value>& spare, int done) {
    constexpr policy p = Arch::policy;
    constexpr int warps = p.threads / warp_size;
    constexpr int warp_items = warp_size * p.items;
    using block_storage = tile_storage<typename Keys::bits, Value, p.threads, p.items>;
    using warp_storage = tile_storage<typename Keys::bits, Value, warp_size, p.items>;
    static_assert(sizeof(block_storage) <= shared_bytes(p) && warps * sizeof(warp_storage) <= shared_bytes(p));
    __shared__ cursor cursors[warps];
    cursor& saved = cursors[warp_index()];
    archpolicy::release_next_kernel(arch);
    const bool has_lists = !is_batch && done > 0 && lists.counts != nullptr;

    // The block sorts each span that a warp cannot hold, and notes whether any is too long for it too.
    if (lane_index() == 0) saved.has_longest = false;
    for_block_spans(
        saved, spans, lists, has_lists, [](std::int64_t length) { return length > warp_items; },
        [&](const span& segment) {
          if (!is_batch && segment.length > p.threads * p.items) {
            if (lane_index() == 0) saved.has_longest = true;
          } else {
            sort_by_digits<p.threads>(arch, *archpolicy::dynamic_shared_of<teams_kernel, block_storage>(), args,
                                      segment);
          }
        });

    // Each warp sorts the spans that it can hold.
    warp_storage& shared = archpolicy::dynamic_shared_of<teams_kernel, warp_storage>()[warp_index()];
    for_each_span(
        saved, spans, has_lists ? lists.for_warps : nullptr, has_lists ? &lists.counts->for_warps : nullptr,
        lists.warps_room, warp_index() * gridDim.x + blockIdx.x, gridDim.x * warps,
        [done](std::int64_t length) { return length > done && length <= warp_items; },
        [&](const span& segment) { sort_in_warp(arch, shared, args, segment); });

    if constexpr (!is_batch) {
      __syncwarp();
      if (saved.has_longest) sort_longest<Arch>(saved, args, spans, lists, spare, has_lists);
    }
  }
};

template <class Keys, class Value>
struct sort_teams : teams_kernel<Keys, Value, row_spans> {
  using kernel = teams_kernel<Keys, Value, row_spans>;
  using policy = typename kernel::policy;

  using schedule = basic_schedule;

  // Unless they are few, it is the faster on all the rows that it can hold.
  static bool suits(const thresholds& p, const device&, target, const problem& shape) {
    return shape.rows > p.few_rows;
  }

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.length > at.policy.threads * at.policy.items) return refuse<schedule>("a row does not fit a block");
    if (kernel::shared_bytes(at.policy) > at.max_shared_bytes) {
      return refuse<schedule>("the tile does not fit shared memory");
    }
    return {};
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule&, const problem& p, const job<Keys, Value>& args,
                       const Context& ctx) {
    const grid blocks = detail::resident_grid(plan, p.length > 0 ? p.rows : 0, kernel::shared_bytes(plan.policy()));
    return plan.launch(blocks.without_overlap(), ctx.stream, args, row_spans{p.rows, p.length, p.stride}, {}, {}, 0);
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
