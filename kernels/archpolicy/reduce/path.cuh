// What the paths of reduce and scan have in common on the host.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/reduce/items.cuh>
#include <archpolicy/tunings/kernels.cuh>

namespace archpolicy::kernels_detail {

// Only the kind of call that the tuner times takes rows: a policy that suits it may spill registers under an iterator
// or a wider result.
template <class In, class Out, class Result>
inline constexpr bool takes_rows = std::is_pointer_v<In>&& std::is_pointer_v<Out>&& std::is_same_v<item_of<In>, Result>;

// `suits` only says where a path is the fastest. Its overload of `launch_path` is right for any shape that it takes.
template <class Family, class Job>
static status try_path(scratch& memory, const Job& job, const batch& shape, cudaStream_t stream) {
  const auto plan = prepare_for<Family>(shape.rows * shape.length);
  if (!plan) return plan.status();
  if (!Family::suits(plan, shape)) return status::decline("another path suits the shape");
  return launch_path(Family{}, plan, memory, job, shape, stream);
}

}  // namespace archpolicy::kernels_detail
