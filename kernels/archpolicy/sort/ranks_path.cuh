// A few short rows: each item finds its own rank, so that all SMs share even a thousand items.
//
// The first launch ranks an item by comparing it with every key of its chunk. Each later one merges groups of sorted
// runs, where an item's rank is the sum of a binary search in each other run. That is more work than a radix sort does,
// in fewer steps that follow one another. No block needs another of the same launch.
#pragma once

#include <archpolicy/common/host/merge_plan.cuh>
#include <archpolicy/sort/ranking.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// Runs hold each item's ordered key and its position. The last launch fetches the key and the value by that.
template <class Keys>
struct runs {
  typename key_order<Keys>::word* keys;
  unsigned* positions;
};

template <class Keys, class Value>
struct rank_step {
  runs<Keys> from;            // It is null in the first launch,
  runs<Keys> to;              // and this in the last.
  arrays<Keys, Value> saved;  // In place, the first launch copies the input here for the last.
  std::int64_t stride;
  unsigned length;
  unsigned run;     // The length of the runs that it reads.
  unsigned group;   // The length of those that it makes.
  unsigned slices;  // So many warps share the work for 32 items. It is a power of two.
};

template <class Keys, class Value>
struct sort_ranks : sort_family<Keys, Value> {
  using word = typename key_order<Keys>::word;
  using rank_by = ranking<Keys>;
  using step = rank_step<Keys, Value>;

  struct policy {
    int threads;
    int comparisons_per_sm;  // In the first launch, in units of 1,024.
    int searches_per_sm;     // In each later launch.
    bool dependent_launch;
    // Aiming for a full SM, the compiler would save registers by making a thread's searches one after another.
    static constexpr int min_blocks = 1;
    ARCHPOLICY_FIELDS(threads, comparisons_per_sm, searches_per_sm, dependent_launch);
  };
  static constexpr const char* name = "sort_ranks";

  static constexpr std::int64_t longest = 1 << 24;  // Positions and the lengths of groups then fit 32 bits.
  // A longer chunk saves merges, but each item is compared with all of it, and it must fit shared memory.
  static constexpr int min_chunk = 128;
  static constexpr int max_chunk = 4096;

  __host__ __device__ static constexpr bool accepts(const policy& p, target) {
    return p.threads >= min_chunk && p.threads == floor_power_of_two(p.threads);
  }

  // The two budgets are fitted. They trade the work in each launch against the number of launches.
  __host__ __device__ static constexpr policy select(target t) {
    return {512, 128, 4096, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const job<Keys, Value>& args, const step& now) {
    constexpr unsigned threads = Arch::policy.threads;
    __shared__ unsigned shares[threads];
    __shared__ __align__(vector_bytes) unsigned bins[2 * digit_values];
    archpolicy::release_next_kernel(arch);

    // Find this thread's item. `slices` threads share the work of ranking it, and the first of them writes it.
    const unsigned block_items = threads / now.slices;
    const unsigned slice = threadIdx.x / block_items;
    const unsigned slot = blockIdx.x * block_items + threadIdx.x % block_items;
    const bool is_idle = slot - lane_index() >= now.length;
    const bool writes = slice == 0 && slot < now.length;
    const std::int64_t begin = blockIdx.y * now.stride;
    const std::int64_t dense_begin = std::int64_t{blockIdx.y} * now.length;
    const bool is_first = now.from.keys == nullptr;
    const bool is_last = now.to.keys == nullptr;
    // A warp's items are in one run, and in the first launch a block's are in one chunk.
    const unsigned group = (is_first ? blockIdx.x * block_items : min_of(slot, now.length - 1)) / now.group * now.group;
    const unsigned count = min_of(now.group, now.length - group);

    // Load the ordered key and the position that the launch before left for this slot.
    word local = 0;
    unsigned position = slot;
    if (!is_first && !is_idle) {
      local = now.from.keys[dense_begin + min_of(slot, now.length - 1)];
      if (writes) position = now.from.positions[dense_begin + slot];
    }
    // Load the item itself if this launch writes it: to the output, or to the copy that a sort in place saves.
    typename Keys::bits key{};
    Value value{};
    const bool is_saved = now.saved.keys != nullptr;
    if (writes && is_last && is_saved) {
      key = now.saved.keys[dense_begin + position];
      if constexpr (value_bytes<Value> != 0) value = now.saved.values[dense_begin + position];
    } else if (writes && (is_last || (is_first && is_saved))) {
      key = args.in.keys[begin + position];
      value = args.value_at(begin, position);
    }

    // Rank it: within its chunk in the first launch, and later by a search in each other run of its group.
    unsigned rank = 0;
    const bool by_histogram = is_first && args.order.digits == 1 && block_items == warp_size;
    if (is_first) {
      for (unsigned i = threadIdx.x; by_histogram && i < 2 * digit_values; i += threads) bins[i] = 0;
      word* const chunk = archpolicy::dynamic_shared_of<sort_ranks, word>();
      rank_by::template load_chunk<threads>(args.order, args.in.keys + begin + group, count, chunk);
      if (!is_idle) {
        local = chunk[slot - group];
        rank = by_histogram ? rank_by::template histogram<threads>(arch, args.order, chunk, count, slot - group, bins)
                            : rank_by::comparisons(args.order, chunk, count, slot - group, slice, now.slices);
      }
    } else if (!is_idle) {
      const unsigned local_run = (slot - group) / now.run;
      rank =
          rank_by::searches(now.from.keys + dense_begin + group, count, now.run, local_run, local, slice, now.slices);
      if (slice == 0) rank += slot - group - local_run * now.run;
    }
    if (!by_histogram) rank = detail::sum_of_slices(shares, rank, now.slices);
    if (!writes) return;

    // Write it at its rank, to the output or for the next launch.
    if (is_last) return args.out.put(begin + group + rank, key, value);
    now.to.keys[dense_begin + group + rank] = local;
    now.to.positions[dense_begin + group + rank] = position;
    if (is_first && is_saved) now.saved.put(dense_begin + slot, key, value);
  }

  static std::int64_t max_ranked(const thresholds& p, const device& gpu, int digits) {
    return std::int64_t{p.rank_items_per_sm} * gpu.sm_count * max_of(digits, 1);
  }

  static bool suits(const thresholds& p, const device& gpu, target, const problem& shape) {
    return shape.items() <= max_ranked(p, gpu, shape.digits);
  }

  struct schedule : basic_schedule, merge_plan {
    scratch_array<word> keys[2];
    scratch_array<unsigned> positions[2];
    scratch_arrays<Keys, Value> saved;

    void add_arrays(std::int64_t items, bool in_place) {
      for (int i = 0; i < min_of(merges, 2); ++i) {
        keys[i] = scratch.add<word>(items);
        positions[i] = scratch.add<unsigned>(items);
      }
      saved = scratch_arrays<Keys, Value>::add_to(scratch, in_place ? items : 0);
    }
  };

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.rows > 0xffff) return refuse<schedule>("the rows exceed a grid's height");
    if (p.length > longest) return refuse<schedule>("a row has more than 2^24 items");
    const std::int64_t items = max_of<std::int64_t>(p.items(), 1);
    const std::int64_t comparisons = std::int64_t{at.policy.comparisons_per_sm} * 1024 * at.sm_count / items;
    const std::int64_t searches = std::int64_t{at.policy.searches_per_sm} * at.sm_count / items;
    schedule s{};
    static_cast<merge_plan&>(s) = merge_plan::of(
        p.length, min_chunk, clamp_count(floor_power_of_two(comparisons), max_chunk), searches, p.in_place ? 1 : 0);
    s.add_arrays(p.items(), p.in_place);
    return s;
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const job<Keys, Value>& args,
                       const Context& ctx) {
    unsigned char* const data = ctx.memory.data();
    const int threads = plan.policy().threads;
    const std::int64_t resident = std::int64_t{plan.device().sm_count} * plan.blocks_per_sm() * threads;
    step now{{}, {}, s.saved.in(data), p.stride, static_cast<unsigned>(p.length), 1, static_cast<unsigned>(s.chunk), 1};
    for (int level = 0;; ++level) {
      now.to =
          level < s.merges ? runs<Keys>{s.keys[level % 2].in(data), s.positions[level % 2].in(data)} : runs<Keys>{};
      const auto runs_in_group = ceil_div<std::int64_t>(min_of<std::int64_t>(now.group, p.length), now.run);
      now.slices = max_of(merge_plan::slices_for(runs_in_group, p.items(), resident, threads),
                          level == 0 ? threads / s.chunk : 1);
      grid blocks(ceil_div<std::int64_t>(p.length, threads / now.slices));
      blocks.y = p.rows;
      if (level == 0) blocks = blocks.with_shared_bytes(s.chunk * sizeof(word)).without_overlap();
      const status launched = plan.launch(blocks, ctx.stream, args, now);
      if (!launched.ok() || level == s.merges) return launched;
      now.from = now.to;
      now.run = now.group;
      now.group *= s.fan;
    }
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
