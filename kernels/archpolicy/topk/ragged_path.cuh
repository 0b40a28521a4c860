// Rows whose lengths may differ widely: each goes to the kernel of the path that suits its length.
//
// This path's kernel comes first, and lists the rows by length. The grid path's kernel waits for it, and takes the rows
// that are long beside all the others. The launches after that start only once it has waited, and then overlap it and
// each other.
#pragma once

#include <archpolicy/topk/block_path.cuh>
#include <archpolicy/topk/grid_path.cuh>
#include <archpolicy/topk/held_path.cuh>
#include <archpolicy/topk/lanes_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

inline constexpr unsigned max_grid_blocks = 512;  // It bounds the table of split rows in shared memory.

// The lists of rows: two for the held path, one for a block path, and one of the rows that are long enough to split.
enum row_class { unlisted = -1, short_held, long_held, by_block, splittable, class_count };

// It must start as zeros, unless one block lists all the rows.
struct class_counts {
  unsigned long long items;
  unsigned rows[class_count];
  unsigned taken[class_count];
  unsigned blocks_done;
};

struct row_classes {
  // A row is in the last class whose minimum length it reaches. Shorter rows are for the lanes, which need no list.
  unsigned min_length[class_count];
  class_counts* counts;
  unsigned* lists;  // Each has room for all rows.
  unsigned listing_blocks;

  block_assignment* assignments;
  unsigned grid_blocks;
  uint4* states;  // These are the `row_state`s of the grid path.
  unsigned state_vectors;
};

template <class Source, class Index>
struct topk_ragged : path_family {
  static constexpr const char* name = "topk_ragged";
  static constexpr const char* type_class = class_of_source<Source>;
  using T = item_in<Source>;
  // The size that a query without `lengths` gives must do for a call with them.
  static constexpr bool yields_to_scratch = !is_segmented<Source>;
  using by_grid = topk_grid<Source, Index>;

  static constexpr int threads = 512;

  struct policy {
    int threads;
    int min_blocks;
  };

  __host__ __device__ static constexpr policy select(target) { return {threads, 2}; }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const row_classes& to) {
    archpolicy::release_next_kernel(Arch{});
    // The blocks after the listing ones zero the states of the grid path, which saves a launch.
    if (blockIdx.x >= to.listing_blocks) {
      const unsigned at = (blockIdx.x - to.listing_blocks) * threads + threadIdx.x;
      if (at < to.state_vectors) to.states[at] = {};
      return;
    }

    // List each row in its class. A lone block counts in shared memory, which needs no launch to zero it.
    __shared__ class_counts in_block;
    const bool is_alone = to.listing_blocks == 1;
    class_counts& counts = is_alone ? in_block : *to.counts;
    if (threadIdx.x == 0) in_block = {};
    list_rows(Arch{}, args, to, counts);
    __syncthreads();

    // The last block to finish knows the total of the items, and splits the longest rows.
    if (!is_alone && !is_last_block_done(&counts.blocks_done, to.listing_blocks)) return;
    split_rows(args, to, counts);
    if (is_alone && threadIdx.x == 0) *to.counts = in_block;
  }

  // The lists pay if one long row could hold up the rest, or if many short ones could each waste a block.
  static bool suits(const thresholds& p, const device& gpu, target code, const problem& shape) {
    if (!shape.is_ragged || shape.rows <= 1) return false;
    const std::int64_t bytes = shape.length * std::int64_t{sizeof(T)};
    const int weight = topk_held<Source>::suits(p, gpu, code, shape) ? 1 : 4;  // A block for long rows wastes more.
    return bytes / max_of<std::int64_t>(gpu.sm_count / shape.rows, 1) > p.ragged_block_bytes ||
           (shape.length > max_lanes_length && shape.rows * weight > std::int64_t{p.ragged_rows_per_sm} * gpu.sm_count);
  }

  struct schedule : sorting_schedule {
    typename by_grid::layout split;
    scratch_array<block_assignment> assignments;
    scratch_array<class_counts> counts;
    scratch_array<unsigned> lists;
    unsigned grid_blocks;
    bool has_short_classes;
  };

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (!p.is_ragged) return refuse<schedule>("all rows have the same length");
    if (p.length > max_narrow_length) return refuse<schedule>("the rows are too long for 32-bit positions");
    if (p.rows > 1 << 30) return refuse<schedule>("the rows exceed a grid");
    schedule s{};
    // A test's number of blocks for each row stands for a small GPU.
    const int sm_count = at.blocks_per_row != 0 ? at.blocks_per_row : at.sm_count;
    s.grid_blocks = p.length >= min_split_length ? min_of<unsigned>(2 * sm_count, max_grid_blocks) : 1;
    // A part has at most two shares. A small k lets through about one in 256 of its items.
    const std::int64_t part = 2 * min_of(p.items() / s.grid_blocks, p.length);
    const auto capacity = clamp(max_of(2 * p.k, part / 256), by_grid::min_capacity, 4 * by_grid::min_capacity);
    s.split = by_grid::layout::add_to(s.scratch, min_of<std::int64_t>(p.rows, s.grid_blocks / 2), s.grid_blocks,
                                      capacity, p.k);
    s.assignments = s.scratch.template add<block_assignment>(s.grid_blocks);
    s.counts = s.scratch.template add<class_counts>(1);
    s.lists = s.scratch.template add<unsigned>(class_count * p.rows);
    // Two more launches pay once the longer class of the held path would take more than two waves.
    s.has_short_classes = p.rows > std::int64_t{8} * sm_count;
    s.template add_sort<T>(p, at.sm_count);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_size_classes<by_grid>();
    detail::load_kernel<topk_held<Source>>();
    detail::load_kernel<topk_lanes<Source>>();
    detail::load_kernel<topk_block<Source, true>>();
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const Job& job, const Context& ctx) {
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& args) {
      const auto held_plan = archpolicy::prepare<topk_held<Source>>(ctx.overrides.cap);
      if (!held_plan) return held_plan.status();
      const row_classes classes = classes_for(s, p, ctx.memory.data(), held_plan.policy().threads);
      if (classes.listing_blocks > 1) {
        auto* const counts = reinterpret_cast<unsigned char*>(classes.counts);
        if (status cleared = clear_by_memset(counts, sizeof(class_counts), ctx.stream); !cleared.ok()) return cleared;
      }
      const auto zeroing_blocks = ceil_div<std::int64_t>(classes.state_vectors, threads);
      // The longest rows start first. The first launch's status is returned, so that `explain` names the path.
      status outcome = plan.launch(classes.listing_blocks + zeroing_blocks, ctx.stream, args, classes);
      for (int list = splittable; list >= unlisted && outcome.ok(); --list) {
        if (const status next = launch_class(list, held_plan, s, p, classes, args, ctx); !next.ok()) outcome = next;
      }
      return outcome;
    });
  }

 private:
  __device__ static unsigned length_of(const params<Source>& args, unsigned index) {
    return row<Source, narrow_position>::ragged_at(args, index).length;
  }

  __device__ static unsigned& entry(const params<Source>& args, const row_classes& to, unsigned list, unsigned nth) {
    return to.lists[list * args.shape.rows + nth];
  }

  // Its barrier publishes the zeroed counts, and overlaps the loads of the lengths.
  template <class Arch>
  __device__ static void list_rows(Arch, const params<Source>& args, const row_classes& to, class_counts& counts) {
    const auto rows = static_cast<unsigned>(args.shape.rows);
    const unsigned index = blockIdx.x * threads + threadIdx.x;
    const unsigned length = index < rows ? length_of(args, index) : 0;
    __syncthreads();
    int list = unlisted;
#pragma unroll
    for (int each = 0; each < class_count; ++each) list = index < rows && length >= to.min_length[each] ? each : list;
    const unsigned nth = take_slots(counts.rows + max_of(list, 0), __match_any_sync(all_lanes, list), list >= 0);
    if (list >= 0) entry(args, to, list, nth) = index;
    // Add up the lengths, from which `split_rows` takes a block's share.
    const wide_position items = archpolicy::warp_reduce(Arch{}, wide_position{length}, plus{});
    if (lane_index() == 0 && items != 0) atomicAdd(&counts.items, items);
  }

  // A row is split if it has two blocks' shares of all the items, so the parts are no more than the blocks. The others
  // go to the block path, whose count is final on return.
  __device__ static void split_rows(const params<Source>& args, const row_classes& to, class_counts& counts) {
    constexpr float min_share = 8192;  // However few the items are, no part is shorter.
    __shared__ unsigned taken;         // The split rows, and above 16 bits their parts.
    __shared__ block_assignment split[max_grid_blocks / 2];
    if (threadIdx.x == 0) taken = 0;
    __syncthreads();
    // Give each row a part for each whole share. The margin keeps rounding from giving more parts than blocks.
    const float share =
        fmaxf(min_share, 1.001f * __fdividef(__ull2float_ru(counts.items), static_cast<float>(to.grid_blocks)));
    const unsigned candidates = counts.rows[splittable];
#pragma unroll 1
    for (unsigned nth = threadIdx.x; nth < candidates; nth += threads) {
      const unsigned index = entry(args, to, splittable, nth);
      const auto parts = static_cast<unsigned>(__fdividef(static_cast<float>(length_of(args, index)), share));
      if (parts < 2) {
        entry(args, to, by_block, atomicAdd(&counts.rows[by_block], 1)) = index;
      } else {
        const unsigned before = atomicAdd(&taken, parts << 16 | 1);
        split[before & 0xffff] = {index, before & 0xffff, before >> 16, parts};
      }
    }
    __syncthreads();
    // Assign each block of the grid path its row, by a binary search over the rows' first parts.
#pragma unroll 1
    for (unsigned block = threadIdx.x; block < to.grid_blocks; block += threads) {
      unsigned nth = 0;
#pragma unroll 1
      for (unsigned step = max_grid_blocks / 4; step > 0; step /= 2) {
        if (nth + step < (taken & 0xffff) && split[nth + step].first_part <= block) nth += step;
      }
      to.assignments[block] = detail::either(block < taken >> 16, split[nth], block_assignment{});
    }
  }

  static row_classes classes_for(const schedule& s, const problem& p, unsigned char* data, unsigned held_threads) {
    // A block of the held path is as large as its longest row needs, which short ones then waste. So it has two
    // classes, for rows of up to an eighth and up to a half of what its largest block holds.
    const auto past = [=](unsigned share) { return max_of(held_threads * held_items / share, max_lanes_length) + 1; };
    return {{s.has_short_classes ? max_lanes_length + 1 : 0, s.has_short_classes ? past(8) : 0,
             min_of(past(2), min_split_length), min_split_length},
            s.counts.in(data),
            s.lists.in(data),
            static_cast<unsigned>(ceil_div<std::int64_t>(p.rows, threads)),
            s.assignments.in(data),
            s.grid_blocks,
            reinterpret_cast<uint4*>(s.split.rows.in(data)),
            static_cast<unsigned>(s.split.rows.bytes / sizeof(uint4))};
  }

  // Launches the kernel for one class of rows. A class that can have no rows succeeds.
  template <class HeldPlan, class Context>
  static status launch_class(int list, const HeldPlan& held_plan, const schedule& s, const problem& p,
                             const row_classes& classes, const params<Source>& args, const Context& ctx) {
    if (list == splittable) {
      return archpolicy::prepare_for<by_grid>(p.items(), ctx.overrides.cap)
          .launch(s.grid_blocks, ctx.stream, args, {}, s.split.in(ctx.memory.data(), 1, classes.assignments));
    }
    if (list <= short_held && !s.has_short_classes) return {};
    if (list == unlisted) {
      return topk_lanes<Source>::launch_on(archpolicy::prepare<topk_lanes<Source>>(ctx.overrides.cap), args, p,
                                           min_of<std::int64_t>(p.length, max_lanes_length), false, true, ctx.stream);
    }
    if (p.length < classes.min_length[list]) return {};

    // The blocks that can be resident take the listed rows by ticket.
    const auto blocks_for = [&](std::int64_t per_sm) {
      return grid(min_of(p.rows, per_sm * held_plan.device().sm_count));
    };
    const row_list rows{classes.counts->rows + list, classes.lists + list * p.rows, classes.counts->taken + list};
    if (list == by_block) {
      // The buffer has room for three candidates for each winner, if that leaves half of the SM.
      const auto plan = archpolicy::prepare<topk_block<Source, true>>(ctx.overrides.cap);
      const int max_bytes = min_of(plan.max_shared_bytes(), largest_buffer(plan.device().smem_per_sm));
      const int bytes =
          max_of(min_buffer(plan.policy()), clamp_count(3 * p.largest_k() * candidate_bytes<T>, max_bytes));
      return plan.launch(blocks_for(plan.blocks_per_sm()).with_shared_bytes(bytes), ctx.stream, args, {},
                         bytes / candidate_bytes<T>, rows);
    }
    const auto length = clamp<std::int64_t>(p.length, 1, classes.min_length[list + 1] - 1);
    const std::int64_t resident_items =
        std::int64_t{held_plan.blocks_per_sm()} * held_plan.policy().threads * held_items;
    return topk_held<Source>::launch_on(held_plan,
                                        blocks_for(resident_items / round_up<std::int64_t>(length, held_per_warp)),
                                        args, length, false, rows, ctx.stream);
  }

  // One block reads a shorter row in the time that the grid path's passes take longer.
  static constexpr unsigned min_split_length = 128 * 1024 / sizeof(T);
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
