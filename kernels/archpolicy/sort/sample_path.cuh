// One long row of 64-bit keys: the sample sort of common/sample_sort, where the radix passes would be eight.
//
// The first sample also shows keys that differ in few digits, or that have many copies. Then that kernel ends at once,
// and the radix passes do the work. Otherwise it cancels those.
#pragma once

#include <archpolicy/common/sample_sort/path.cuh>
#include <archpolicy/sort/radix_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// Narrower keys take at most four radix passes, which are the quicker.
template <class Keys>
inline constexpr bool can_sample = sizeof(typename Keys::bits) == 8;

// The limits are where the radix passes take as long. Values cost those passes more than ours.
template <class Value>
struct radix_rival {
  static constexpr int max_digits = value_bytes<Value> == 0 ? 5 : 4;
  static constexpr int min_copies_percent = 10;

  radix_counters* counters;
  int begin_bit;

  __device__ bool takes_varying(std::uint64_t bits) const {
    int digits = 0;
    for (bits >>= begin_bit; bits != 0; bits >>= digit_bits) digits += bits % digit_values != 0 ? 1 : 0;
    return digits <= max_digits;
  }
  __device__ bool takes_copies(int copies, int count) const { return 100 * copies > min_copies_percent * count; }
  __device__ void cancel() const { counters->cancel(); }
};

template <class Keys, class Value, class Arrays = sample_sort::columns<typename Keys::bits*, Value*>>
using sampled_job = sample_sort::job<key_order<Keys>, Arrays, Arrays, radix_rival<Value>>;

template <class Keys, class Value>
struct sort_sample : sample_sort::path<sampled_job<Keys, Value>> {
  using sampled = sampled_job<Keys, Value>;
  using base = sample_sort::path<sampled>;
  using policy = typename base::policy;
  using radix = sort_radix<Keys, Value>;
  static constexpr const char* type_class = radix::type_class;
  static constexpr bool yields_to_scratch = true;

  // Keys that are left to the radix passes lose the 20 us of the first sample.
  static constexpr std::int64_t shortest = 3 << 20;

  // It has been timed on this SM alone.
  __host__ __device__ static constexpr bool supports(target t) { return t.sm == sm{90}; }

  static bool suits(const thresholds&, const device&, target code, const problem& p) {
    return p.rows == 1 && p.length >= shortest && supports(code) && p.digits > radix_rival<Value>::max_digits;
  }

  // Only one of the two kernels does the work, so the tables lie where the radix passes have their statuses.
  struct schedule : radix::schedule {
    scratch_array<sample_sort::counters> counts;
    sample_sort::tables<sampled> levels;
  };

  template <class Local = context>
  static std::size_t scratch_up_to(target code, const problem& p, std::int64_t radix_tiles) {
    if (!suits({}, {}, code, p)) return 0;
    const auto table_bytes = detail::max_over_policies<sort_sample>(
        code, [&](const policy& each) { return base::table_bytes_up_to(each, p.length); });
    schedule s{};
    add_arrays(s, p, radix_tiles, table_bytes);
    return s.scratch.bytes();
  }

  template <class Local = context>
  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (const char* why = base::refusal_of(at, p)) return refuse<schedule>(why);
    if (p.length == 0 || p.is_askew) return refuse<schedule>("there are no items, or an output overlaps another array");
    const auto by_digits = detail::policy_for<radix>(at.code, p.length);
    schedule s{
        {radix::schedule_for({by_digits, at.code, at.sm_count, at.smem_per_sm, 1, 1, at.max_shared_bytes}, p)}, {}, {}};
    if (s.refusal != nullptr) return s;
    scratch_layout tables;
    s.levels = base::add_tables(tables, at.policy, p.length, at.blocks_per_row);
    add_arrays(s, p, s.tiles_per_row, tables.bytes());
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
    const radix_work<Keys, Value> by_digits = radix::work_in(data, s, p, args);

    // One launch clears the counters of both kernels.
    const std::size_t zeros = s.arrays.statuses.offset;
    if (status cleared = detail::clear_quickly(data, zeros, plan.policy().dependent_launch, ctx); !cleared.ok())
      return cleared;
    const sampled whole{args.order,
                        {args.in.keys, args.in.values},
                        {args.out.keys, args.out.values},
                        {by_digits.counters, args.order.begin_bit}};
    const auto tables = s.levels.in(data + zeros, {by_digits.spare.keys, by_digits.spare.values}, s.counts.in(data));
    status outcome = base::launch_levels(plan, whole, tables, ctx.stream);
    if (!outcome.ok()) return outcome;
    const status next = radix::launch_passes(passes, by_digits, args, ctx.stream);
    return next.ok() ? outcome : next;
  }

 private:
  static void add_arrays(schedule& s, const problem& p, std::int64_t radix_tiles, std::int64_t table_bytes) {
    constexpr std::int64_t tile_bytes = digit_values * sizeof(std::uint64_t);
    s.scratch = {};
    s.counts = s.scratch.template add<sample_sort::counters>(1);
    s.arrays = radix::layout::add_to(s.scratch, p, 1, max_of(radix_tiles, ceil_div(table_bytes, tile_bytes)));
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
