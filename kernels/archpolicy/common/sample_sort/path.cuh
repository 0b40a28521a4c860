// A stable sample sort of one array, for numbers and for any comparator. It moves a long array three or four times.
//
//   a part       is the items between two splitters, in the order of the input. The first is the whole array.
//   a place      counts the items of a part. Splitters have one, so that copies of a key can be divided too.
//   a level      splits each of its parts into `fan` children, by the splitters of a sample.
//   a tile       is as many items of a part as a block holds. It is ordered by child and written back as one run, so no
//                pass counts first and no tile waits for another.
//   a piece      is a child's items in one tile. The next level gathers the child from its pieces.
//
// A block sorts a part that it can hold. One that is too large after the planned levels is split again.
//
//   job.cuh, tables.cuh              the arguments, and the scratch
//   passes.cuh                       the kernel
//   held_items.cuh, moves.cuh        a block's items, and their way in and out
//   held_split.cuh                   each item's child
//   held_sort.cuh, held_merge.cuh    a block's sort of numbers, and of any keys
#pragma once

#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/common/sample_sort/passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

inline constexpr int max_item_bytes = 80;                       // A tile of these fits every GPU.
inline constexpr std::int64_t longest = std::int64_t{1} << 36;  // The tickets then fit 32 bits.

template <class Job>
struct path : path_family {
  struct policy {
    static constexpr int threads = held_threads;
    int items;
    int min_blocks;
    bool dependent_launch;
    ARCHPOLICY_FIELDS(items, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "sort_sample";
  static constexpr int shared_alignment = max_of<int>(alignof(held_storage<Job, 1>), 16);
  static constexpr int max_items = held_bins / held_threads - 1;

  __host__ __device__ static constexpr int shared_bytes(int items) {
    return held_sizes<Job>{items}.shared_bytes() + 2 * (shared_alignment - 16);
  }

  // A later GPU with less shared memory may load this code. A rival then takes the call.
  __host__ __device__ static constexpr int room(target t) {
    return Job::has_rival ? t.limits().smem_per_block_optin : portable_room(t);
  }

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.items >= 1 && p.items <= max_items && p.min_blocks >= 1 && shared_bytes(p.items) <= room(t);
  }

  // Where two large tiles fit an SM, one block works while the other waits for memory.
  __host__ __device__ static constexpr policy select(target t) {
    const int half = t.limits().smem_per_sm / 2 - t.limits().reserved_smem_per_block;
    const int blocks = half >= 64 * 1024 && Job::item_bytes <= 32 ? 2 : 1;
    int items = max_items;
    while (items > 1 && shared_bytes(items) > (blocks == 2 ? min_of(half, room(t)) : room(t))) --items;
    return {items, blocks, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch, const Job& args, const work<Job>& tables) {
    using storage = typename passes<Arch, Job>::storage;
    static_assert(sizeof(storage) <= shared_bytes(Arch::policy.items));
    passes<Arch, Job>(*archpolicy::dynamic_shared_of<path, storage>(), args, tables).run();
  }

  // A test gives a `max_fan`, to force levels that were not planned.
  static tables<Job> add_tables(scratch_layout& scratch, const policy& p, std::int64_t length, int max_fan = 0) {
    const held_sizes<Job> sizes{p.items};
    const level_plan plan = level_plan::of(length, sizes.capacity(), max_fan != 0 ? max_fan : sizes.max_fan());
    return tables<Job>::add_to(scratch, plan, sizes.capacity());
  }

  // The tables of any length up to this one. They shrink where a level is added, and grow between those lengths.
  static std::size_t table_bytes_up_to(const policy& p, std::int64_t length) {
    const held_sizes<Job> sizes{p.items};
    const auto plan_of = [&](std::int64_t items) { return level_plan::of(items, sizes.capacity(), sizes.max_fan()); };
    std::size_t most = 0;
    for (std::int64_t items = min_of(length, longest); items > 0; items = items * 15 / 16) {
      // This bounds the lengths down to the next one. Their fan may be the larger at either end.
      level_plan plan = plan_of(items);
      plan.max_fan = max_of(plan.max_fan, plan_of(max_of<std::int64_t>(items * 15 / 16, 1)).max_fan * 9 / 8 + 1);
      scratch_layout scratch;
      tables<Job>::add_to(scratch, plan, sizes.capacity());
      most = max_of(most, scratch.bytes());
    }
    return most;
  }

  struct schedule : basic_schedule {
    scratch_array<counters> counts;
    scratch_array<typename Job::key> spare_keys;
    scratch_array<typename Job::value> spare_values;
    tables<Job> levels;

    void add_arrays(std::int64_t length) {
      counts = scratch.add<counters>(1);
      spare_keys = scratch.add<typename Job::key>(length);
      spare_values = scratch.add<typename Job::value>(Job::has_values ? length : 0);
    }
  };

  static const char* refusal_of(const resources<policy>& at, const batch& shape) {
    if (shape.rows != 1 || shape.length > longest) return "it takes one row of up to 2^36 items";
    return shared_bytes(at.policy.items) > at.max_shared_bytes ? "the tile does not fit shared memory" : nullptr;
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    if (const char* why = refusal_of(at, shape)) return refuse<schedule>(why);
    schedule s{};
    if (shape.length == 0) return s;
    s.add_arrays(shape.length);
    s.levels = add_tables(s.scratch, at.policy, shape.length, at.blocks_per_row);
    return s;
  }

  template <class Local = context>
  static std::size_t scratch_up_to(target code, std::int64_t length) {
    schedule s{};
    s.add_arrays(length);
    return s.scratch.bytes() + table_bytes_up_to(archpolicy::policy_of<path>(code), length);
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  template <class Plan>
  static status launch_levels(const Plan& plan, const Job& args, const work<Job>& tables, cudaStream_t stream) {
    const std::int64_t parts = tables.plan.root_fan == 0 ? 1 : tables.plan.items / tables.plan.leaf_items + 1;
    return plan.launch(detail::resident_grid(plan, parts, shared_bytes(plan.policy().items)), stream, args, tables);
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const Job& args, const Context& ctx) {
    if (shape.length == 0) return plan.launch(0, ctx.stream, args, work<Job>{});
    unsigned char* const data = ctx.memory.data();
    const status cleared = detail::clear_quickly(data, s.counts.end(), plan.policy().dependent_launch, ctx);
    if (!cleared.ok()) return cleared;
    const typename Job::spare spare{s.spare_keys.in(data), s.spare_values.in(data)};
    return launch_levels(plan, args, s.levels.in(data, spare, s.counts.in(data)), ctx.stream);
  }
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
