// Rows of up to some thousand items, and any k: a block holds each in its registers, with a warp for 1,024 items.
#pragma once

#include <archpolicy/topk/held_family.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// Top-k with a block for each row, which is as large as the row needs.
template <class Source>
struct topk_held : held_family<Source> {
  using base = held_family<Source>;
  using T = item_in<Source>;
  static constexpr const char* name = "topk_held";
  static constexpr bool block_at_launch = true;

  __host__ __device__ static constexpr held_policy select(target t) { return {base::threads_in_half(t), 2}; }

  // The list has room for `capacity` items.
  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, unsigned capacity, bool sorts, const row_list& rows) {
    static_assert(Arch::policy.threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
    topk::for_each_row(Arch{}, rows, [&](unsigned index) {
      select_row<Arch>(row<Source, narrow_position>::at(args, index), sorts ? capacity : 0);
    });
  }

  static bool suits(const thresholds& p, const device& gpu, target, const problem& shape) {
    constexpr int max_sorted_k = 128;  // Up to this k, a block holds longer rows to save the sort's launch.
    const std::int64_t k = shape.largest_k();
    if (shape.rows > gpu.sm_count) return shape.length <= p.held_items + p.held_items_per_k * k;
    return shape.length <= std::int64_t{p.held_few_items} * (shape.sorted && k <= max_sorted_k ? 2 : 1);
  }

  static held_schedule schedule_for(const resources<held_policy>& at, const problem& p) {
    if (p.length > at.policy.threads * held_items) return refuse<held_schedule>("a row exceeds a block's registers");
    if (p.rows > max_grid_size) return refuse<held_schedule>("the rows exceed a grid");
    const held_schedule s = base::schedule_sort(at, p);
    if (p.largest_k() * base::listed_bytes(s.sorts) <= at.max_shared_bytes) return s;
    return refuse<held_schedule>("the list of k items does not fit shared memory");
  }

  // For rows of up to `length` items.
  template <class Plan>
  static status launch_on(const Plan& plan, grid blocks, const params<Source>& args, std::int64_t length, bool sorts,
                          const row_list& rows, cudaStream_t stream) {
    const auto capacity = static_cast<unsigned>(min_of(args.k, length));
    const auto warps = static_cast<unsigned>(max_of<std::int64_t>(ceil_div<std::int64_t>(length, held_per_warp), 1));
    return plan.launch(blocks.with_block(warps * warp_size).with_shared_bytes(capacity * base::listed_bytes(sorts)),
                       stream, args, capacity, sorts, rows);
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const held_schedule& s, const problem& p, const Job& job, const Context& ctx) {
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& selection) {
      return launch_on(plan, grid(p.rows).without_overlap(), selection, p.length, s.sorts, {}, ctx.stream);
    });
  }

 private:
  // Each step has a separate sum, so it needs one barrier. A byte of the key, or of the position's two, takes four
  // steps, and a mask one more.
  static constexpr unsigned max_step_count = 4 * (sizeof(T) + 2) + 1;

  static constexpr unsigned batch_items = 2;  // A thread reads so many values before it writes one.

  struct storage {
    uint2 sums[max_step_count];
    unsigned ignored[warp_size];
    unsigned listed;
  };

  // `key_slots` is 0 unless the kernel sorts.
  template <class Arch>
  __device__ static void select_row(const row<Source, narrow_position>& source, unsigned key_slots) {
    __shared__ storage shared;
    // Pad the slots that a short row leaves. The warps past its end then take no part.
    source.pad(threadIdx.x, blockDim.x);
    const unsigned threads = ceil_div(source.length, held_per_warp) * warp_size;
    if (warp_uniform(threadIdx.x >= threads || source.k == 0)) return;

    // Load the row into registers, and meanwhile clear the sums.
    constexpr held_layout<Source> layout{5};  // All 2^5 lanes of a warp have the same row.
    held_row<Source> items(source, layout, threadIdx.x);
#pragma unroll
    for (unsigned first = 0; first < max_step_count; first += warp_size) {
      if (first + threadIdx.x < max_step_count) shared.sums[first + threadIdx.x] = {};
    }
    if (threadIdx.x == 0) shared.listed = 0;
    sync_first_threads(threads);

    // Run the radix select. Each step adds up the warps' counts in shared memory, two of them in one word.
    uint2* cell = shared.sums;
    const auto sum = [&](const digit_counts& counts) {
      const unsigned low = warp_sum(Arch{}, counts.up_to[0] | counts.up_to[1] << 16);
      const unsigned high = warp_sum(Arch{}, counts.up_to[2]);
      // Lanes 0 and 1 add the two words. The others add to words that nobody reads, which saves a branch.
      atomicAdd(lane_index() < 2 ? &cell->x + lane_index() : shared.ignored + lane_index(),
                lane_index() == 0 ? low : high);
      sync_first_threads(threads);
      const uint2 all = *cell++;
      return digit_counts{{all.x & 0xffff, all.x >> 16, all.y}};
    };
    unsigned valid = source.length;
    if constexpr (is_masked<Source>) valid = sum({{0, 0, static_cast<unsigned>(__popc(items.valid()))}}).up_to[2];
    const unsigned chosen = items.select(source.args.order, source.k, valid, sum);
    const unsigned found = min_of(source.k, valid);

    // List the chosen items in shared memory.
    auto* const keys = dynamic_shared_of<base, typename base::sort_key>();
    auto* const list = reinterpret_cast<list_entry*>(keys + key_slots);
    if (chosen != 0) list_chosen(chosen, threadIdx.x, list + atomicAdd(&shared.listed, __popc(chosen)));
    if constexpr (is_masked<Source>) source.pad(found, source.k, threadIdx.x, threads);
    sync_first_threads(threads);

    const auto position_of = [&](unsigned entry) {
      return layout.first(entry / held_items) + layout.distance(entry % held_items);
    };
    // Unsorted output is written in the order of the list.
    if (key_slots == 0) {
      const output<Source> out(source);
#pragma unroll 1
      for (unsigned first = threadIdx.x; first < found; first += batch_items * threads) {
        candidate<T, narrow_position> batch[batch_items];
#pragma unroll
        for (unsigned j = 0; j < batch_items; ++j) {
          batch[j].position = position_of(list[min_of(first + j * threads, found - 1)]);
          batch[j].bits = source.args.has_values != 0 ? source.item(batch[j].position) : 0;
        }
#pragma unroll
        for (unsigned j = 0; j < batch_items; ++j) {
          if (first + j * threads < found) out.write(first + j * threads, batch[j].bits, batch[j].position);
        }
      }
      return;
    }

    // Sorted output ranks the listed items by comparing every pair.
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < found; i += threads) {
      const unsigned position = position_of(list[i]);
      keys[i] = {position, source.args.order.key(source.item(position))};
    }
    sync_first_threads(threads);
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < found; i += threads) source.emit(rank_among(keys, found, keys[i]), keys[i]);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
