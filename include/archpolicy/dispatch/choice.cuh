// Where a family's policy for a target comes from. The device passes and the host both ask here, and nowhere else.
#pragma once

#include <archpolicy/dispatch/family.cuh>

namespace archpolicy::detail {

template <class Policy>
struct choice {
  Policy policy;
  const char* measured_on;  // The card model that it was measured on, or null if it is derived.
  bool forced;
};

namespace {

template <class Family>
__host__ __device__ constexpr choice<typename Family::policy> choose(target t) {
  return {Family::select(t), nullptr, has_is_forced<Family>};
}

}  // namespace
}  // namespace archpolicy::detail
