// One long row of 64-bit keys: a sample sort, which moves the items three times where the radix passes take eight.
//
//   a part       is the items between two splitters, in the order of the input. The first is the whole row.
//   a place      counts the items of a part. Splitters have one, so that copies of a key can be divided too.
//   a level      splits each of its parts into `fan` children, by the splitters of a sample.
//   a tile       is as many items of a part as a block holds. It is ordered by child and written back as one run, so no
//                pass counts first and no tile waits for another.
//   a piece      is a child's items in one tile. The next level gathers the child from its pieces.
//
// A block sorts a part that it can hold. One that is too large after the planned levels is split again.
//
// The first sample also shows keys that differ in few digits, or that have many copies. Then the kernel ends at once,
// and the radix passes do the work. Otherwise it cancels those.
#pragma once

#include <cmath>

#include <archpolicy/sort/radix_path.cuh>
#include <archpolicy/sort/sample_passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// Its copies take words of 4 or 8 bytes.
template <class Keys, class Value>
inline constexpr bool can_sample = sizeof(typename Keys::bits) == 8 && value_bytes<Value> % 4 == 0;

template <class Keys, class Value>
struct sort_sample : sort_family<Keys, Value> {
  using base = sort_family<Keys, Value>;
  using radix = sort_radix<Keys, Value>;

  struct policy {
    static constexpr int threads = held_threads;
    int items;
    int min_blocks;
    int radix_digits;  // Keys that differ in up to so many digits take the radix passes.
    int radix_copies;  // So do keys whose sample has more than so many copies in a hundred.
    bool dependent_launch;
    ARCHPOLICY_FIELDS(items, min_blocks, radix_digits, radix_copies, dependent_launch);
  };
  static constexpr const char* name = "sort_sample";
  static constexpr bool yields_to_scratch = true;

  static constexpr int min_items = 8;  // Half a tile must have a sample's items for each child.
  static constexpr int max_items = held_bins / held_threads - 1;
  // The first sample takes up to 30 us, which keys that are left to the radix passes lose. From here that is under 5%.
  static constexpr std::int64_t shortest = 1 << 23;
  static constexpr std::int64_t longest = std::int64_t{1} << 38;  // Its tickets then fit 32 bits.

  __host__ __device__ static constexpr int shared_bytes(int items) {
    return held_storage_bytes(items, base::item_bytes) + 160;
  }

  // The most items with which two blocks fit an SM, so that one works while the other waits for memory.
  __host__ __device__ static constexpr int fitting_items(target t) {
    const int room = min_of(t.limits().smem_per_sm / 2 - t.limits().reserved_smem_per_block, portable_room(t));
    int items = max_items;
    while (items > 0 && shared_bytes(items) > room) --items;
    return items;
  }

  // It needs only cp.async and the room, but has been timed on this SM alone.
  __host__ __device__ static constexpr bool supports(target t) { return t.sm == sm{90}; }

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.items >= min_items && p.items <= max_items && p.min_blocks >= 1 &&
           shared_bytes(p.items) <= portable_room(t);
  }

  // The limits are where the radix passes take as long on skewed keys. Values cost those passes more than ours.
  __host__ __device__ static constexpr policy select(target t) {
    return {fitting_items(t), 2, value_bytes<Value> == 0 ? 6 : 5, 10, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch, const job<Keys, Value>& args, const sample_work<Keys, Value>& work,
                             radix_counters* next) {
    using passes = sample_passes<Arch, Keys, Value>;
    static_assert(sizeof(typename passes::storage) <= shared_bytes(Arch::policy.items));
    passes(*archpolicy::dynamic_shared_of<sort_sample, typename passes::storage>(), args, work, next).run();
  }

  template <class Local = context>
  static bool suits(const thresholds&, const device&, target code, const problem& p) {
    return p.rows == 1 && p.length >= shortest && !p.is_lean && supports(code) &&
           p.digits > detail::policy_for<sort_sample>(code, p.length).radix_digits;
  }

  // A child's size scatters as the root of its count of samples. The mean leaves room for so many of those deviations,
  // and a part that is too large all the same costs four more phases. Those count for less in a long sort.
  static sample_plan plan_for(std::int64_t items, int tile_items, int max_fan) {
    const double deviations = items < 1 << 25 ? 4.5 : 3;
    const double tiles = static_cast<double>(items) / tile_items;
    sample_plan plan{items, 0, tiles <= 32 ? 1 : tiles <= 1 << 16 ? 2 : 3, 0, 0};
    const double samples = min_of<double>(max_samples_per_child, tile_items / std::pow(1.5 * tiles, 1.0 / plan.levels));
    plan.leaf_items = max_of(static_cast<int>(tile_items / (1 + deviations / std::sqrt(samples))), tile_items / 2);
    const double fan = std::pow(static_cast<double>(items) / plan.leaf_items, 1.0 / plan.levels);
    plan.root_fan = min_of(static_cast<int>(std::ceil(fan)), max_fan);
    plan.max_fan = min_of(plan.root_fan * 3 / 2 + 4, max_fan);
    return plan;
  }

  // What it needs beside the radix path's. A shorter row that needs more takes that path.
  template <class Local = context>
  static void add_scratch(scratch_layout& scratch, target code, const problem& p) {
    if (!suits({}, {}, code, p)) return;
    const int tile_items = held_threads * detail::policy_for<sort_sample>(code, p.length).items;
    scratch.add<sample_counters>(1);
    sample_tables::add_to(scratch, plan_for(min_of(p.length, longest), tile_items, held_threads), tile_items);
  }

  struct schedule : basic_schedule {
    sample_plan plan;
    scratch_array<sample_counters> counters;
    scratch_array<unsigned char> radix_scratch;
    sample_tables tables;
    typename radix::schedule passes;
  };

  template <class Local = context>
  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (p.rows != 1 || p.length == 0 || p.length > longest)
      return refuse<schedule>("it takes one row of 1 to 2^38 items");
    if (p.is_askew) return refuse<schedule>("an output overlaps another array");
    if (shared_bytes(at.policy.items) > at.max_shared_bytes)
      return refuse<schedule>("the tile does not fit shared memory");
    schedule s{};
    const auto by_digits = detail::policy_for<radix>(at.code, p.length);
    s.passes = radix::schedule_for({by_digits, at.code, at.sm_count, at.smem_per_sm, 1, 1, at.max_shared_bytes}, p);
    if (s.passes.refusal != nullptr) return refuse<schedule>(s.passes.refusal);
    const int tile_items = held_threads * at.policy.items;
    s.plan = plan_for(p.length, tile_items, at.blocks_per_row != 0 ? at.blocks_per_row : held_threads);
    s.counters = s.scratch.template add<sample_counters>(1);
    s.radix_scratch = s.scratch.template add<unsigned char>(s.passes.scratch.bytes());
    s.tables = sample_tables::add_to(s.scratch, s.plan, tile_items);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_size_classes<radix>();
    radix::template load_helpers<Context>();
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const job<Keys, Value>& args,
                       const Context& ctx) {
    const archpolicy::plan<radix> passes =
        archpolicy::with_size_class<radix>(p.length, [](auto sized) { return archpolicy::prepare<decltype(sized)>(); });
    if (!passes) return passes.status();
    unsigned char* const data = ctx.memory.data();
    const radix_work<Keys, Value> by_digits = radix::work_in(s.radix_scratch.in(data), s.passes, p, args);
    const sample_tables& t = s.tables;
    const sample_work<Keys, Value> work{
        s.plan,           by_digits.spare,      s.counters.in(data), t.parts.in(data),  t.max_parts,
        t.tiles.in(data), t.splitters.in(data), t.offsets.in(data),  t.entries.in(data)};

    // One launch clears the counters of both kernels.
    const std::size_t zeros = s.radix_scratch.offset + s.passes.arrays.statuses.offset;
    if (status cleared = detail::clear_quickly(data, zeros, plan.policy().dependent_launch, ctx); !cleared.ok())
      return cleared;
    const grid blocks = sort::resident_grid(plan, p.length / s.plan.leaf_items + 1, shared_bytes(plan.policy().items));
    status outcome = plan.launch(blocks, ctx.stream, args, work, by_digits.counters);
    if (!outcome.ok()) return outcome;
    const status next = radix::launch_passes(passes, by_digits, args, ctx.stream);
    return next.ok() ? outcome : next;
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
