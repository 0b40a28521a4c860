// Where a family's policy for a target comes from. The device passes and the host both ask here, and nowhere else.
#pragma once

#include <archpolicy/dispatch/family.cuh>
#include <archpolicy/dispatch/tuning_rows.cuh>

namespace archpolicy {
namespace detail {

template <class Policy>
struct choice {
  Policy policy;
  const char* measured_on;  // The card model that it was measured on, or null if it is derived.
  bool forced;
};

namespace {

template <class Family>
__host__ __device__ constexpr choice<typename Family::policy> choose(target t) {
  if constexpr (row_count < Family >> 0) {
    // A copy, because device code cannot read a constexpr object at namespace scope.
    constexpr auto tuned = rows_of<Family>::value;
    const int row = tuned.find(row_target<Family>(t), tuned_size_or_default<Family>);
    if (row >= 0) return {tuned.rows[row].policy, tuned.rows[row].card, false};
  }
  return {Family::select(t), nullptr, has_is_forced<Family>};
}

}  // namespace
}  // namespace detail

/// The policy that this translation unit gives a family on a target: a tuning's row, or else what `select` returns.
template <class Family>
__host__ __device__ static constexpr typename Family::policy policy_of(target t) {
  return detail::choose<Family>(t).policy;
}

}  // namespace archpolicy
