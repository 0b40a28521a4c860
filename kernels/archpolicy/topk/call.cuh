// One call on the host: it gives a path its scratch, and sorts what the path selects if that was asked for.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/topk/sort.cuh>

namespace archpolicy::kernels_detail::topk {

template <class Index>
using position_for = std::conditional_t<sizeof(Index) == 8, unsigned long long, unsigned>;

// For the tests and the tuner.
struct topk_overrides {
  shared_cap cap;
  int blocks_per_row = 0;  // On the cluster and grid paths. With 0 the path decides.
};

// Local to the translation unit, since it prepares a plan.
namespace {

template <class T, class Position>
struct call {
  problem<T> whole;
  bool sorted;
  bool path_is_open;  // A path may leave it to a later one that would be faster.
  topk_overrides overrides;
  scratch& memory;
  cudaStream_t stream;

  std::int64_t largest_k() const { return whole.k < whole.shape.length ? whole.k : whole.shape.length; }

  // `select(problem, path_scratch)` launches the path. Its status is returned, so that `explain` names the path.
  template <class Select>
  status run(std::size_t path_bytes, Select select) const {
    if (!sorted || whole.k == 1) {
      if (status got = memory.acquire(path_bytes); !got.ok() || memory.is_query()) return got;
      return select(whole, memory.data());
    }

    using sort = sort_selection<T, Position>;
    using rank = typename sort::rank;
    const auto plan = prepare<sort>(overrides.cap);
    if (!plan) return plan.status();
    const std::int64_t tiles = ceil_div<std::int64_t>(whole.k, sort::tile);
    const std::size_t items = whole.shape.rows * whole.k;
    const std::size_t values_at = scratch::padded(path_bytes);
    const std::size_t positions_at = values_at + scratch::padded(items * sizeof(T));
    const std::size_t runs_at = positions_at + scratch::padded(items * sizeof(Position));
    const std::size_t bytes = runs_at + (tiles > 2 ? 2 : tiles - 1) * items * sizeof(rank);
    if (status got = memory.acquire(bytes); !got.ok() || memory.is_query()) return got;

    problem<T> selection = whole;
    selection.values = reinterpret_cast<bits_of<T>*>(memory.data() + values_at);
    selection.indices = memory.data() + positions_at;
    selection.index_bytes = sizeof(Position);
    selection.ids = nullptr;
    const status selected = select(selection, memory.data());
    if (!selected.ok()) return selected;

    rank* const runs = reinterpret_cast<rank*>(memory.data() + runs_at);
    sort_step<T, Position> step{selection.values, static_cast<const Position*>(selection.indices), nullptr, 0, nullptr};
    for (std::int64_t merged_length = sort::tile;; merged_length *= 2) {
      step.merged = merged_length >= whole.k ? nullptr : step.runs == runs ? runs + items : runs;
      const status launched = plan.launch(whole.shape.rows * tiles, stream, whole, step, static_cast<unsigned>(tiles));
      if (!launched.ok()) return launched;
      if (step.merged == nullptr) return selected;
      step.runs = step.merged;
      step.run_length = merged_length;
    }
  }
};

}  // namespace
}  // namespace archpolicy::kernels_detail::topk
