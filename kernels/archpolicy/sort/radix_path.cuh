// Rows of any length: a radix sort by resident blocks, which skips the digits that are the same in all keys.
// radix_passes.cuh says how it works, and why it makes progress.
#pragma once

#include <archpolicy/common/host/clear.cuh>
#include <archpolicy/sort/radix_passes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Keys, class Value>
struct sort_radix : sort_family<Keys, Value> {
  using base = sort_family<Keys, Value>;

  struct policy {
    int threads;
    int items;
    int min_blocks;
    int window;  // The earlier tiles that a look-back reads at once, if all tiles are resident.
    bool dependent_launch;
    ARCHPOLICY_FIELDS(threads, items, min_blocks, window, dependent_launch);
  };
  static constexpr const char* name = "sort_radix";

  // The tickets of ten phases, and one more for each block, must fit 32 bits.
  static constexpr std::int64_t max_tiles = 1 << 28;
  // A thread's share of a shorter tile would be less work than its share of the look-back.
  static constexpr int min_items = 4;

  __host__ __device__ static constexpr int shared_bytes(const policy& p) {
    return radix_storage_bytes(p.threads, p.items, base::item_bytes);
  }

  __host__ __device__ static constexpr bool accepts(const policy& p, target t) {
    return p.threads >= digit_values && p.threads % warp_size == 0 && p.items >= min_items && p.min_blocks >= 1 &&
           p.window >= 1 && shared_bytes(p) <= portable_room(t);
  }

  // Memory is the faster the longer the runs of one digit are, so the tile is the largest that shared memory and the
  // registers hold. Where two large ones fit an SM, one block works while the other waits. An odd count of items keeps
  // the runs of sorted keys on different banks.
  __host__ __device__ static constexpr policy select(target t) {
    // These are fitted. They trade the length of a tile against resident blocks and spills.
    constexpr int large_tile_bytes = 64 * 1024;
    constexpr int max_registers = 128;
    constexpr int other_registers = base::item_registers == 1 ? 32 : 40;  // A thread needs these beside its items.
    constexpr int max_thread_items = 43;
    const limits sm = t.limits();
    const int half = sm.smem_per_sm / 2 - sm.reserved_smem_per_block;
    const int blocks = half >= large_tile_bytes ? 2 : 1;
    const int threads = blocks == 1 || base::item_registers == 1 ? 2 * digit_values : digit_values;
    const int room = min_of(blocks == 2 ? half : sm.smem_per_sm, portable_room(t));
    const int in_registers =
        (min_of(sm.regs_per_sm / blocks / threads, max_registers) - other_registers) / base::item_registers;
    const int in_shared = (room - radix_storage_bytes(threads, 0, 0)) / (threads * base::item_bytes);
    return {threads, (min_of(min_of(in_registers, in_shared), max_thread_items) - 1) | 1, blocks, 4,
            t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch, const job<Keys, Value>& args, const radix_work<Keys, Value>& work) {
    using passes = radix_passes<Arch, Keys, Value>;
    static_assert(sizeof(typename passes::storage) <= shared_bytes(Arch::policy));
    passes(*archpolicy::dynamic_shared_of<sort_radix, typename passes::storage>(), args, work).run();
  }

  // The arrays in scratch, of which the first two must start as zeros.
  struct layout {
    scratch_array<radix_counters> counters;
    scratch_array<big_count> histograms;
    scratch_array<std::uint64_t> statuses;
    scratch_arrays<Keys, Value> spare;

    static layout add_to(scratch_layout& scratch, const problem& p, std::int64_t segments, std::int64_t tiles) {
      return {scratch.add<radix_counters>(1), scratch.add<big_count>(segments * p.digits * digit_values),
              scratch.add<std::uint64_t>(tiles * digit_values),
              scratch_arrays<Keys, Value>::add_to(scratch, p.has_spare ? 0 : p.extent())};
    }

    // All but the tiles.
    radix_work<Keys, Value> in(unsigned char* data, const problem& p, const job<Keys, Value>& args) const {
      const bool is_same = args.in.keys == args.out.keys && args.in.values == args.out.values;
      const bool ends_in_input = sort::overlap(args.in, args.out, p.extent());
      const int min_moves = is_same ? 0 : ends_in_input ? 2 : 1;
      const bool keeps_parity = ends_in_input || (p.has_spare && args.spare.keys == args.in.keys);
      const arrays<Keys, Value> other = p.has_spare ? args.spare : spare.in(data);
      return {
          counters.in(data), histograms.in(data), statuses.in(data), other, min_moves, keeps_parity, {}, {}, p, 0, 0};
    }
  };

  // Tiles shrink until each SM has one, or until the last wave is full. Short tiles test their bounds, which is worth
  // it only if they are a sixth shorter and, for items of one register, only in the first wave.
  static int tile_items_for(const policy& p, int sm_count, std::int64_t items) {
    const auto rounds = ceil_div<std::int64_t>(items, sm_count * p.threads);
    const auto waves =
        rounds <= p.items ? 1 : round_up<std::int64_t>(ceil_div<std::int64_t>(rounds, p.items), p.min_blocks);
    const int even = max_of(static_cast<int>(ceil_div<std::int64_t>(rounds, waves)), min_items);
    const bool may_shrink = base::item_registers > 1 || waves <= p.min_blocks;
    if (waves == 1) return p.threads * even;
    return p.threads * (may_shrink && 6 * even <= 5 * p.items ? even | 1 : p.items);  // Odd, as in `select`.
  }

  // No row of up to `length` items has more tiles.
  static std::int64_t tiles_up_to(const policy& p, int sm_count, std::int64_t length) {
    const std::int64_t resident = std::int64_t{sm_count} * p.min_blocks;
    return min_of(round_up(ceil_div<std::int64_t>(length, p.threads * p.items), resident),
                  ceil_div<std::int64_t>(length, p.threads * min_items));
  }

  struct schedule : basic_schedule {
    layout arrays;
    int tile_items;
    std::int64_t tiles_per_row;
  };

  static schedule schedule_for(const resources<policy>& at, const problem& p) {
    if (shared_bytes(at.policy) > at.max_shared_bytes) return refuse<schedule>("the tile does not fit shared memory");
    schedule s{};
    s.tile_items = tile_items_for(at.policy, at.sm_count, p.items());
    s.tiles_per_row = ceil_div<std::int64_t>(p.length, s.tile_items);
    if (p.rows * s.tiles_per_row > max_tiles) return refuse<schedule>("there are more than 2^28 tiles");
    if (p.items() > 0) s.arrays = layout::add_to(s.scratch, p, p.rows, p.rows * s.tiles_per_row);
    return s;
  }

  template <class Context>
  static void load_helpers() {
    detail::load_clearing<Context>();
  }

  static radix_work<Keys, Value> work_in(unsigned char* data, const schedule& s, const problem& p,
                                         const job<Keys, Value>& args) {
    radix_work<Keys, Value> work = s.arrays.in(data, p, args);
    work.tile_items = s.tile_items;
    work.tiles_per_row = static_cast<unsigned>(s.tiles_per_row);
    return work;
  }

  template <class Plan>
  static status launch_passes(const Plan& plan, const radix_work<Keys, Value>& work, const job<Keys, Value>& args,
                              cudaStream_t stream) {
    const std::int64_t tiles = work.shape.rows * work.tiles_per_row;
    return plan.launch(detail::resident_grid(plan, tiles, shared_bytes(plan.policy())), stream, args, work);
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const problem& p, const job<Keys, Value>& args,
                       const Context& ctx) {
    unsigned char* const data = ctx.memory.data();
    if (p.items() > 0) {
      const status cleared = detail::clear_quickly(data, s.arrays.statuses.offset, plan.policy().dependent_launch, ctx);
      if (!cleared.ok()) return cleared;
    }
    return launch_passes(plan, work_in(data, s, p, args), args, ctx.stream);
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
