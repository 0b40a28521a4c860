// Where a family's policy for a target comes from. The device passes and the host both ask here, and nowhere else.
#pragma once

#include <archpolicy/policy/contract.cuh>
#include <archpolicy/policy/rows.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct provenance {
  const char* measured_on = nullptr;  // The card model, or null if the policy is derived.
  bool is_forced = false;
  bool is_users_row = false;
  bool passed_over_row = false;  // The family's `accepts` refused a row that would have applied.
};

template <class Policy>
struct choice {
  Policy policy;
  provenance from;
};

namespace {

template <class Family>
__host__ __device__ constexpr choice<typename Family::policy> choose(target t) {
  static_cast<void>(sizeof(checked_fields<typename Family::policy>));
  provenance from;
  from.is_forced = has_is_forced<Family>;
  if constexpr (has_rows<Family>) {
    // A copy, because device code cannot read a constexpr object at namespace scope.
    constexpr auto tuned = rows_of<Family>::value;
    const int row = tuned.find(row_target<Family>(t), tuned_size_or_default<Family>);
    from.passed_over_row = row != tuned.find(row_target<Family>(t), tuned_size_or_default<Family>, true);
    if (row >= 0) {
      from.measured_on = tuned.rows[row].card;
      from.is_users_row = tuned.rows[row].from == origin::user;
      return {tuned.rows[row].policy, from};
    }
  }
  return {Family::select(t), from};
}

}  // namespace
}  // namespace detail

/// The policy that this translation unit gives a family on a target: a tuning's row, or else what `select` returns.
template <class Family>
__host__ __device__ static constexpr typename Family::policy policy_of(target t) {
  return detail::choose<Family>(t).policy;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
