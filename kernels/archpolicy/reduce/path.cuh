// What the paths of reduce and scan have in common on the host.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

// Which tuning rows a family takes. Only pointers to numbers take any: a row may not fit other types.
template <class In, class Result>
constexpr const char* type_class_for() {
  using item = item_of<In>;
  if (!std::is_pointer_v<In> || !has_order_key<item> || !has_order_key<Result>) return nullptr;
  if (is_float<item>) return sizeof(item) == 2 ? "f16" : sizeof(item) == 4 ? "f32" : "f64";
  return sizeof(item) == 1 ? "i8" : sizeof(item) == 2 ? "i16" : sizeof(item) == 4 ? "i32" : "i64";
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
