// Sorted output: a path selects into scratch, and a merge sort orders that, first each tile and then ever longer runs.
#pragma once

#include <archpolicy/common/device/block_sort.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/topk/params.cuh>
#include <archpolicy/topk/problem.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// A tile of the widest unique keys takes 32 KiB, which is within the limit on static shared memory.
inline constexpr unsigned sort_tile = 2048;

template <class T, class Position>
struct sort_step {
  // The first step reads the unsorted selection, and each later one the runs that the step before it wrote.
  const bits_of<T>* values;
  const Position* positions;
  const unique_key_of<T, Position>* runs;
  std::int64_t run_length;
  unique_key_of<T, Position>* merged;  // It is null in the last step, which writes the call's output.
};

template <class T, class Position>
struct sort_selection : path_family {
  using unique_key = unique_key_of<T, Position>;
  static constexpr const char* name = "topk_sort";
  static constexpr unsigned tile = sort_tile;

  struct policy {
    int threads;
    bool dependent_launch;
  };

  __host__ __device__ static constexpr policy select(target) { return {512, true}; }

  // Each tile of each row has a block.
  template <class Arch>
  __device__ static void run(Arch, const params<T>& call, const sort_step<T, Position>& step, unsigned tiles) {
    const row<T, Position> source(call, blockIdx.x / tiles);
    const std::int64_t base = source.index * call.k;
    const std::int64_t first = std::int64_t{blockIdx.x % tiles} * tile;
    const unsigned count = call.k - first < tile ? static_cast<unsigned>(call.k - first) : tile;
    // A short row fills only its first slots, and the rest take no part in the sort.
    const std::int64_t left = static_cast<std::int64_t>(source.k) - first;
    const unsigned real = left < 0 ? 0 : left < count ? static_cast<unsigned>(left) : count;

    __shared__ unique_key items[tile];
    if (step.runs == nullptr) {
      const unique_key last{~Position{0}, direction<T>::last_key};
      detail::block_merge_sort<tile / Arch::policy.threads, true>(items, real, last, [&](unsigned i) {
        return unique_key{step.positions[base + first + i], call.order.key(step.values[base + first + i])};
      });
    }
    for (unsigned i = threadIdx.x; i < count; i += Arch::policy.threads) {
      std::int64_t slot = first + i;
      if (i >= real) {
        if (step.merged == nullptr) output<T>(call, source.index).pad(slot);
        continue;
      }
      const unique_key item = step.runs == nullptr ? items[i] : step.runs[base + slot];
      if (step.runs != nullptr) slot = merged_slot<true>(step.runs + base, source.k, step.run_length, slot, item);
      if (step.merged != nullptr) {
        step.merged[base + slot] = item;
      } else {
        source.emit(static_cast<Position>(slot), item);
      }
    }
  }
};

// A schedule with the arrays of the sort, which are empty unless the problem needs one.
struct sorting_schedule : basic_schedule {
  scratch_array<unsigned char> values;
  scratch_array<unsigned char> positions;
  scratch_array<unsigned char> runs;  // Each merge reads one half and writes the other.

  template <class T>
  void add_sort(const problem& p) {
    if (!p.sorted || p.k == 1) return;
    const std::size_t items = p.rows * p.k;
    const std::size_t key_bytes = 2 * greater<std::size_t>(sizeof(word_of<T>), p.position_bytes);
    const auto tiles = ceil_div<std::int64_t>(p.k, sort_tile);
    values = scratch.add<unsigned char>(items * sizeof(T));
    positions = scratch.add<unsigned char>(items * p.position_bytes);
    runs = scratch.add<unsigned char>(lesser<std::int64_t>(tiles - 1, 2) * items * key_bytes);
  }
};

// `select(params)` launches the path. Its status is the one returned, so that `explain` names the path.
template <class T, class Position, class Call, class Select>
static status select_then_sort(const sorting_schedule& s, const job<T, Position>& whole, const Call& how,
                               Select select) {
  if (s.values.bytes == 0) return select(whole);
  using sort = sort_selection<T, Position>;
  const auto plan = archpolicy::prepare<sort>(how.overrides.cap);
  if (!plan) return plan.status();

  unsigned char* const data = how.memory.data();
  params<T> selection = whole;
  selection.values = reinterpret_cast<bits_of<T>*>(s.values.in(data));
  selection.indices = s.positions.in(data);
  selection.index_bytes = sizeof(Position);
  selection.ids = nullptr;
  const status selected = select(selection);
  if (!selected.ok()) return selected;

  const auto tiles = ceil_div<std::int64_t>(whole.k, sort_tile);
  auto* const runs = reinterpret_cast<typename sort::unique_key*>(s.runs.in(data));
  sort_step<T, Position> step{selection.values, static_cast<const Position*>(selection.indices), nullptr, 0, nullptr};
  for (std::int64_t merged_length = sort_tile;; merged_length *= 2) {
    step.merged = merged_length >= whole.k ? nullptr : step.runs == runs ? runs + whole.shape.rows * whole.k : runs;
    const status launched =
        plan.launch(whole.shape.rows * tiles, how.stream, whole, step, static_cast<unsigned>(tiles));
    if (!launched.ok()) return launched;
    if (step.merged == nullptr) return selected;
    step.runs = step.merged;
    step.run_length = merged_length;
  }
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
