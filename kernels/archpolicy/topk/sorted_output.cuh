// Sorted output: a path selects into scratch, and the steps of sort_selection.cuh and merge_selection.cuh order that.
// The first launch orders chunks of up to a tile, and each later one merges runs. Millions of unique keys of
// 64 bits take the sample sort instead.
#pragma once

#include <archpolicy/common/host/merge_plan.cuh>
#include <archpolicy/common/sample_sort/path.cuh>
#include <archpolicy/topk/key_range.cuh>
#include <archpolicy/topk/merge_selection.cuh>
#include <archpolicy/topk/sort_selection.cuh>
#include <archpolicy/topk/thresholds.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

struct as_it_is {
  __device__ std::uint64_t operator()(std::uint64_t key) const { return key; }
};
using unique_keys_job = sample_sort::job<as_it_is, sample_sort::columns<std::uint64_t*, no_value*>>;

struct sort_by_samples : sample_sort::path<unique_keys_job> {
  static constexpr std::int64_t shortest = 1 << 21;

  // It has been timed on this SM alone.
  __host__ __device__ static constexpr bool supports(target t) { return t.sm == sm{90}; }
};

// A schedule with the arrays of the sort, which are empty unless the problem needs one.
struct sorting_schedule : basic_schedule {
  sort_method first_method;
  sort_method later_method;
  merge_plan steps;
  scratch_array<unsigned char> values;
  scratch_array<unsigned char> positions;
  scratch_array<unsigned char> runs;  // Each merge reads one half and writes the other.
  bool may_sample;

  // Comparisons are more work than the network, but all SMs share them. So they are for few items.
  template <class T>
  ARCHPOLICY_DETAIL_NOINLINE void add_sort(const problem& p, int sm_count) {
    constexpr std::int64_t comparisons_per_sm = 128 * 1024;  // It bounds the first launch's work, and so its chunk.
    constexpr std::int64_t searches_per_sm = 8192;           // It bounds a later launch's work, and so its runs.
    constexpr std::int64_t max_searched_per_sm = 4096;       // Merges take more launches, but less work for an item.
    if (!p.sorted || p.k <= 1) return;
    const std::int64_t items = max_of<std::int64_t>(p.rows * p.k, 1);
    const int chunk = clamp_count(floor_power_of_two(comparisons_per_sm * sm_count / items), sort_tile);
    const bool compares = p.k > warp_sort_items && chunk >= min_of<std::int64_t>(p.k, sort_tile / 2);
    first_method = compares ? sort_method::comparisons : sort_method::network;
    steps = merge_plan::of(p.k, compares ? sort_threads : sort_tile, compares ? chunk : sort_tile,
                           searches_per_sm * sm_count / items, 0);
    later_method = sort_method::searches;
    if (items > max_searched_per_sm * sm_count) {
      later_method = sort_method::merges;
      steps = {sort_tile, 2, bit_width(static_cast<std::uint64_t>(p.k - 1) / sort_tile)};
    }
    const std::size_t key_bytes = 2 * max_of<std::size_t>(sizeof(word_of<T>), p.position_bytes);
    values = scratch.add<unsigned char>(p.rows * p.k * sizeof(T));
    positions = scratch.add<unsigned char>(p.rows * p.k * p.position_bytes);
    // The sample sort has the second half for its scratch, and a byte for each key of a row for its tables.
    may_sample = key_bytes == 8 && p.k >= sort_by_samples::shortest && !p.is_ragged && p.takes_any_item;
    runs = scratch.add<unsigned char>(min_of(steps.merges, 2) * p.rows * p.k * key_bytes + (may_sample ? p.k : 0));
  }
};

template <class Source, class Position>
static void load_sort_steps() {
  detail::load_kernel<sort_selection<Source, Position>>();
  detail::load_kernel<merge_selection<Source, Position>>();
  if constexpr (sizeof(unique_key_of<item_in<Source>, Position>) == 8) {
    detail::load_paths<std::enable_if_t<sizeof(Position) != 0, sort_by_samples>>();
  }
}

// Sorts each row's unique keys where they lie. It declines before any launch if the sample sort cannot run.
template <class Context, class Copy>
static status sort_each_row(std::uint64_t* keys, std::size_t bytes, const batch& shape, const Context& ctx, Copy copy) {
  using path = std::enable_if_t<sizeof(Context) != 0, sort_by_samples>;
  const auto sort_row = [&](std::int64_t row, void* data, std::size_t& room) {
    const sample_sort::columns<std::uint64_t*, no_value*> in_place{keys + row * shape.length, nullptr};
    scratch memory(data, room);
    return detail::run_path<path>(batch(shape.length), unique_keys_job{{}, in_place, in_place, {}},
                                  Context{memory, ctx.stream, ctx.overrides});
  };
  std::size_t needed = 0;
  if (!sort_row(0, nullptr, needed).ok() || needed > bytes - shape.items() * sizeof(*keys)) return status::decline("");
  status outcome = copy(false);
  for (std::int64_t row = 0; row < shape.rows && outcome.ok(); ++row)
    outcome = sort_row(row, keys + shape.items(), needed);
  return outcome.ok() ? copy(true) : outcome;
}

// Launches the steps that sort the selection in scratch into the call's output.
template <class Source, class Position, class Context>
static status sort_steps(const sorting_schedule& s, const job<Source, Position>& whole, const Context& ctx) {
  using T = item_in<Source>;
  using sort = sort_selection<Source, Position>;
  const auto plan = archpolicy::prepare<sort>();
  if (!plan) return plan.status();

  unsigned char* const data = ctx.memory.data();
  const std::int64_t rows = whole.shape.rows;
  const std::int64_t resident = std::int64_t{plan.device().sm_count} * plan.blocks_per_sm() * sort_threads;
  auto* const runs = reinterpret_cast<typename sort::unique_key*>(s.runs.in(data));
  sort_step<T, Position> step{};
  step.method = s.first_method;
  step.values = reinterpret_cast<const bits_of<T>*>(s.values.in(data));
  step.positions = reinterpret_cast<const Position*>(s.positions.in(data));
  step.run = 1;
  // A row has the threads that its items need, but shares a warp only if the rows still fill the GPU.
  constexpr unsigned block_bits = 8;
  static_assert(1 << block_bits == sort_threads);
  step.lane_bits = block_bits;
  while (step.method == sort_method::network && step.lane_bits > 2 &&
         max_network_items << (step.lane_bits - 1) >= whole.k &&
         (1 << step.lane_bits > warp_size || rows << (step.lane_bits - 1) >= resident)) {
    --step.lane_bits;
  }
  if constexpr (sizeof(*runs) == 8) {
    const auto copy = [&](bool is_back) {
      sort_step<T, Position> each = step;
      each.method = sort_method::copies;
      each.from = is_back ? runs : nullptr;
      each.to = is_back ? nullptr : runs;
      each.blocks_per_row = static_cast<unsigned>(ceil_div<std::int64_t>(whole.k, sort_tile));
      return plan.launch(rows * each.blocks_per_row, ctx.stream, whole, each);
    };
    if (s.may_sample) {
      status sorted =
          topk::sort_each_row(reinterpret_cast<std::uint64_t*>(runs), s.runs.bytes, {rows, whole.k}, ctx, copy);
      if (!sorted.declined()) return sorted;
    }
  }
  std::int64_t group = min_of<std::int64_t>(s.steps.chunk, whole.k);
  for (int level = 0;; ++level) {
    step.to = level < s.steps.merges ? runs + level % 2 * rows * whole.k : nullptr;
    step.group = static_cast<Position>(group);
    step.slices =
        merge_plan::slices_for(ceil_div<std::int64_t>(group, step.run), rows * whole.k, resident, sort_threads);
    const bool has_tiles = step.method == sort_method::network || step.method == sort_method::merges;
    const auto blocks = ceil_div<std::int64_t>(whole.k, has_tiles ? sort_tile : sort_threads / step.slices);
    step.blocks_per_row = static_cast<unsigned>(blocks);
    grid all = ceil_div<std::int64_t>(rows << step.lane_bits, sort_threads) * blocks;
    // Blocks that start early crowd the first SMs that are free. With only a few slow blocks, that costs more than the
    // overlap gains.
    if (step.method == sort_method::network && whole.k > warp_sort_items && all.x > 4 &&
        all.x * sort_threads < resident) {
      all = all.without_overlap();
    }
    const status launched =
        step.method == sort_method::merges
            ? archpolicy::prepare<merge_selection<Source, Position>>().launch(all, ctx.stream, whole, step)
            : plan.launch(all, ctx.stream, whole, step);
    if (!launched.ok() || step.to == nullptr) return launched;
    step.method = s.later_method;
    step.from = step.to;
    step.run = step.group;
    group = min_of(group * s.steps.fan, whole.k);
  }
}

// It is not inlined, so that all paths share the code of the launches.
template <class Job, class Context>
static ARCHPOLICY_DETAIL_NOINLINE void sort_after(status& selected, const sorting_schedule& s, const Job& whole,
                                                  const Context& ctx) {
  if (const status sorted = topk::sort_steps(s, whole, ctx); !sorted.ok()) selected = sorted;
}

// `select(params)` launches the path. Its status is the one returned, so that `explain` names the path.
template <class Source, class Position, class Context, class Select>
static status select_then_sort(const sorting_schedule& s, const job<Source, Position>& whole, const Context& ctx,
                               Select select) {
  const bool sorts = s.values.bytes != 0;
  params<Source> selection = whole;
  if (sorts) {
    selection.set_outputs(s.values.in(ctx.memory.data()), s.positions.in(ctx.memory.data()), sizeof(Position), nullptr);
  }
  status outcome = select(selection);
  if (sorts && outcome.ok()) topk::sort_after(outcome, s, whole, ctx);
  return outcome;
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
