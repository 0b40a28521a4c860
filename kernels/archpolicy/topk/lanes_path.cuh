// Rows of fewer than 1,024 items, and any k: a power of two of lanes holds each in its registers, so a warp does up to
// 32 rows at once.
#pragma once

#include <archpolicy/common/device/sort_network.cuh>
#include <archpolicy/topk/held_family.cuh>
#include <archpolicy/topk/key_range.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A step's three counts share a word, with 10 bits each.
inline constexpr unsigned max_lanes_length = 1023;

struct lanes_work {
  unsigned rows_per_warp;  // It is at most 32.
  unsigned longest;        // Longer rows are left to another launch.
  unsigned capacity;       // Of each warp's list. It is a multiple of 8, so that each list is aligned.
  bool sorts;
  bool orders_rows;  // Whether a warp looks at its rows' lengths before it gives them lanes.
};

// Top-k with some lanes of a warp for each row.
template <class Source>
struct topk_lanes : held_family<Source> {
  using base = held_family<Source>;
  using T = item_in<Source>;
  using narrow_row = row<Source, narrow_position>;
  static constexpr const char* name = "topk_lanes";

  __host__ __device__ static constexpr held_policy select(target t) {
    return {small_block(t), 2 * base::threads_in_half(t) / small_block(t)};
  }

  // Ragged rows are taken longest first, so that those of one round need much the same number of lanes.
  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const lanes_work& work) {
    static_assert(Arch::policy.threads % warp_size == 0, "archpolicy: a top-k policy needs whole warps");
    archpolicy::release_next_kernel(Arch{});
    const std::int64_t warp = std::int64_t{blockIdx.x} * (Arch::policy.threads / warp_size) + warp_index();
    const std::int64_t first_row = warp * work.rows_per_warp;
    unsigned rows = clamp_count(args.shape.rows - first_row, static_cast<int>(work.rows_per_warp));

    // Queue the warp's rows in that order. Lane i has the i-th: its number in the low 5 bits, and its length above.
    unsigned queue[1] = {work.longest * warp_size + lane_index()};
    if (__builtin_expect(work.orders_rows, 0)) {
      const unsigned length = lane_index() < rows ? narrow_row::ragged_at(args, first_row + lane_index()).length : ~0u;
      rows = count_lanes(length <= work.longest);
      queue[0] = length <= work.longest ? (max_lanes_length - length) * warp_size + lane_index() : ~0u;
      detail::sort_in_network(queue);
      queue[0] ^= max_lanes_length * warp_size;
    }
#pragma unroll 1
    for (unsigned next = 0; warp_uniform(next < rows);) {
      // Give each of the next rows as many lanes as the longest needs. The ballot makes that number warp-uniform.
      const unsigned length = archpolicy::shuffle(queue[0], next) / warp_size;
      const held_layout<Source> layout{count_lanes(lane_index() < lane_bits_for(length))};
      const unsigned nth = next + (lane_index() >> layout.lane_bits);
      const unsigned number = archpolicy::shuffle(queue[0], min_of(nth, rows - 1)) % warp_size;
      narrow_row source = narrow_row::at(args, first_row + number);
      if (nth < rows) {
        source.pad(lane_index() & ((1u << layout.lane_bits) - 1), 1 << layout.lane_bits);
      } else {
        source.length = source.k = 0;
      }
      select_rows<Arch>(source, first_row, layout, length, work);
      next += warp_size >> layout.lane_bits;
    }
    topk::end_after_previous_kernel(Arch{});
  }

  static bool suits(const thresholds& p, const device& gpu, target, const problem& shape) {
    constexpr int few_rows_per_sm = 4;  // With no more rows than this, a k above 32 is faster on the held path.
    return shape.length <= p.lanes_items &&
           (shape.largest_k() <= warp_size || shape.rows > few_rows_per_sm * gpu.sm_count);
  }

  static held_schedule schedule_for(const resources<held_policy>& at, const problem& p) {
    if (p.length > max_lanes_length) return refuse<held_schedule>("a row exceeds a warp's registers");
    const held_schedule s = base::schedule_sort(at, p);
    if (shared_bytes(at.policy, work_for(p, p.length, s.sorts, at.sm_count)) <= at.max_shared_bytes) return s;
    return refuse<held_schedule>("the lists of k items do not fit shared memory");
  }

  // For the rows of up to `longest` items.
  template <class Plan>
  static status launch_on(const Plan& plan, const params<Source>& args, const problem& p, std::int64_t longest,
                          bool sorts, bool overlaps, cudaStream_t stream) {
    if (!plan) return plan.status();
    const lanes_work work = work_for(p, longest, sorts, plan.device().sm_count);
    const grid blocks = grid(ceil_div<std::int64_t>(p.rows, work.rows_per_warp * (plan.policy().threads / warp_size)))
                            .with_shared_bytes(shared_bytes(plan.policy(), work));
    return plan.launch(overlaps ? blocks : blocks.without_overlap(), stream, args, work);
  }

  template <class Plan, class Job, class Context>
  static status launch(const Plan& plan, const held_schedule& s, const problem& p, const Job& job, const Context& ctx) {
    return topk::select_then_sort(s, job, ctx, [&](const params<Source>& selection) {
      return launch_on(plan, selection, p, p.length, s.sorts, false, ctx.stream);
    });
  }

 private:
  __host__ __device__ static unsigned lane_bits_for(unsigned length) {
    return bit_width((max_of(length, 1u) - 1) / held_items);
  }

  // A warp takes fewer rows than it can hold if they would give an SM fewer than 8 warps. It takes more ragged ones if
  // an SM still gets 128 warps, which is four waves.
  static lanes_work work_for(const problem& p, std::int64_t longest, bool sorts, int sm_count) {
    const std::int64_t at_longest = warp_size >> lane_bits_for(static_cast<unsigned>(longest));
    std::int64_t rows = min_of<std::int64_t>(ceil_power_of_two(p.rows / (std::int64_t{8} * sm_count)), at_longest);
    if (p.is_ragged)
      rows = clamp<std::int64_t>(floor_power_of_two(p.rows / (std::int64_t{128} * sm_count)), rows, warp_size);
    const auto capacity = round_up<std::int64_t>(min_of<std::int64_t>(rows * min_of(p.k, longest), held_per_warp), 8);
    return {static_cast<unsigned>(rows), static_cast<unsigned>(longest), static_cast<unsigned>(capacity), sorts,
            rows > at_longest || longest < p.length};
  }

  static int shared_bytes(const held_policy& policy, const lanes_work& work) {
    return policy.threads / warp_size * static_cast<int>(work.capacity) * base::listed_bytes(work.sorts);
  }

  // Selects from the rows of one round. `source` differs from one group of lanes to the next.
  template <class Arch>
  __device__ static void select_rows(const narrow_row& source, std::int64_t first_row, held_layout<Source> layout,
                                     unsigned longest, const lanes_work& work) {
    const unsigned lanes = 1u << layout.lane_bits;
    const unsigned lane = lane_index();
    const auto add_lanes = [&](unsigned value) {
#pragma unroll
      for (unsigned distance = 1; distance < warp_size; distance *= 2) {
        if (distance >= lanes) break;
        value += __shfl_xor_sync(all_lanes, value, distance);
      }
      return value;
    };

    // Load each row into its lanes' registers, and choose its best k.
    held_row<Source> items(source, layout, lane);
    const unsigned valid = is_masked<Source> ? add_lanes(__popc(items.valid())) : source.length;
    const auto sum = [&](const digit_counts& counts) {
      const unsigned all = add_lanes(counts.up_to[0] + (counts.up_to[1] << 10) + (counts.up_to[2] << 20));
      return digit_counts{{all & 1023, all >> 10 & 1023, all >> 20}};
    };
    const unsigned chosen = !is_masked<Source> && warp_uniform(longest <= max_paired_items)
                                ? items.select_by_pairs(source.args.order, source.k, longest)
                                : items.select(source.args.order, source.k, valid, sum);
    const unsigned found = min_of(source.k, valid);
    if constexpr (is_masked<Source>) source.pad(found, source.k, lane & (lanes - 1), lanes);

    // List the chosen items, row after row. `summary` packs a row's offset in the list, its count and its number.
    using sort_key = typename base::sort_key;
    auto* const keys = reinterpret_cast<sort_key*>(dynamic_shared_of<base>() +
                                                   warp_index() * work.capacity * base::listed_bytes(work.sorts));
    auto* const list = reinterpret_cast<list_entry*>(keys + (work.sorts ? work.capacity : 0));
    const unsigned chosen_count = __popc(chosen);
    const unsigned prefix = warp_prefix_sum(Arch{}, chosen_count);
    const unsigned listed = archpolicy::shuffle(prefix, warp_size - 1);
    list_chosen(chosen, lane, list + prefix - chosen_count);
    const unsigned row_begin = archpolicy::shuffle(prefix - chosen_count, lane & ~(lanes - 1));
    const unsigned summary = row_begin << 16 | found << 5 | static_cast<unsigned>(source.index - first_row);
    __syncwarp();

    // Calls `visit(i, its row, its position, where that row begins in the list)` for each listed item.
    const auto for_each_listed = [&](auto visit) {
#pragma unroll 1
      for (unsigned i = lane; warp_uniform(i < listed); i += warp_size) {
        const unsigned entry = list[min_of(i, listed - 1)];
        const unsigned owner = entry / held_items;
        const unsigned of_owner = archpolicy::shuffle(summary, owner);
        const narrow_row its_row{source.args, first_row + of_owner % warp_size,
                                 archpolicy::shuffle(source.offset, owner), 0, of_owner >> 5 & 1023};
        if (i < listed) visit(i, its_row, layout.first(owner) + layout.distance(entry % held_items), of_owner >> 16);
      }
      __syncwarp();
    };

    // Write the listed items. Sorted output first takes their keys, and ranks those by comparing every pair.
    for_each_listed([&](unsigned i, const narrow_row& its_row, unsigned position, unsigned begin) {
      const word_of<T> bits = work.sorts || source.args.has_values != 0 ? its_row.item(position) : 0;
      if (work.sorts) {
        keys[i] = {position, source.args.order.key(bits)};
      } else {
        output<Source>(its_row).write(i - begin, bits, position);
      }
    });
    if (!work.sorts) return;
    for_each_listed([&](unsigned i, const narrow_row& its_row, unsigned, unsigned begin) {
      its_row.emit(rank_among(keys + begin, its_row.k, keys[i]), keys[i]);
    });
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
