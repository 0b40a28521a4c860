// What the paths of reduce and scan have in common on the host.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/common/type_class.cuh>
#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

// Which tuning rows a family takes. Only pointers to numbers take any: a row may not fit other types.
template <class In, class Result>
constexpr const char* type_class_for() {
  return std::is_pointer_v<In> && has_order_key<Result> ? type_class_of<item_of<In>>() : nullptr;
}

// `suits` only says where a path is the fastest. Its overload of `launch_path` is right for any shape that it takes.
template <class Family, class Job>
static status try_path(scratch& memory, const Job& job, const batch& shape, cudaStream_t stream) {
  const auto plan = prepare<Family>();
  if (!plan) return plan.status();
  if (!Family::suits(plan, shape)) return status::decline("another path suits the shape");
  return launch_path(Family{}, plan, memory, job, shape, stream);
}

}  // namespace archpolicy::kernels_detail
