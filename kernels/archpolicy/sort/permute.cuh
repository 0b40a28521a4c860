// Values that are too large to move with their keys. They go into scratch as they lie, the sort moves their positions,
// and they then come back in order. So they may be sorted in place, a zip may include the keys, and its parts are read
// together.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/sample_sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

using position = std::uint32_t;
inline constexpr std::int64_t max_positions = std::int64_t{1} << 32;

inline status check_positions(std::int64_t count) {
  return count <= max_positions ? status() : bad_argument("sort: values of over 16 bytes are limited to 2^32 items");
}

template <class Value>
inline constexpr bool moves_by_position = sizeof(Value) > 16;

// A value in scratch, where it can take the widest accesses.
template <class Value>
struct alignas(max_of(alignof(Value), sizeof(sample_sort::widest_access<Value>))) packed {
  Value value;
};

template <class In, class Out>
struct permute_values : path_family {
  using value = item_of<Out>;
  static constexpr const char* name = "sort_permute";

  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(target) { return {256}; }

  // The first launch fills the scratch, and gives each position its own number.
  template <class Arch>
  __device__ static void run(Arch, In in, Out out, packed<value>* scratch, position* positions, std::int64_t count,
                             bool is_first) {
    const std::int64_t at = std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x;
    if (at >= count) return;
    packed<value> item;
    if (is_first) {
      positions[at] = static_cast<position>(at);
      item.value = in[at];
      scratch[at] = item;
    } else {
      item = scratch[positions[at]];
      out[at] = item.value;
    }
  }
};

// `scratch` has room for the values. `sort_positions()` enqueues the sort, and returns its status. That is
// the result too, if it has a line to explain.
template <class In, class Out, class SortPositions>
static status permute(In in, Out out, void* scratch, position* positions, std::int64_t count, cudaStream_t stream,
                      SortPositions sort_positions) {
  const auto plan = archpolicy::prepare<permute_values<In, Out>>();
  if (!plan) return plan.status();
  auto* const values = static_cast<packed<item_of<Out>>*>(scratch);
  const grid blocks(ceil_div<std::int64_t>(count, plan.policy().threads));
  if (status filled = plan.launch(blocks, stream, in, out, values, positions, count, true); !filled.ok()) return filled;
  const status sorted = sort_positions();
  if (!sorted.ok()) return sorted;
  const status moved = plan.launch(blocks, stream, in, out, values, positions, count, false);
  return moved.ok() && *sorted.explain() != '\0' ? sorted : moved;
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
