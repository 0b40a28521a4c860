// Whose kernel takes a call: ours, or CUB's under a policy. The first of these that has an answer decides:
//
//   a policy that `with<>` gives        CUB's
//   `own_kernels` or `cub_kernels`      that one
//   a user's row for the route          what the row says
//   a user's row for CUB's kernel       CUB's, unless the row is a tie
//   `route_family::select`
#pragma once

#include <climits>

#include <archpolicy/cub/families.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace tuned {

/// For `with<>`, or as a base of your policies: our kernel on every target, for each call that it can take.
struct own_kernels {};

/// The same for CUB's kernel.
struct cub_kernels {};

}  // namespace tuned

namespace cub_detail {

// Our kernel takes the inputs below the first size, and those from the second on.
struct route_policy {
  int own_below_kib;
  int own_from_kib;
  ARCHPOLICY_FIELDS(own_below_kib, own_from_kib);

  static constexpr int never = 1 << 30;

  constexpr bool takes_own(long long count, std::size_t item_bytes) const {
    const auto items_in = [item_bytes](long long kib) { return kib * 1024 / static_cast<long long>(item_bytes); };
    return (own_below_kib > 0 && count < items_in(own_below_kib)) || !may_take_cub() ||
           (own_from_kib < never && count >= items_in(own_from_kib));
  }
  constexpr bool may_take_own() const { return own_below_kib > 0 || own_from_kib < never; }
  constexpr bool may_take_cub() const { return own_below_kib < never && own_below_kib < own_from_kib; }

  // Our kernel only where `other`, which leaves some inputs to CUB's, takes it too.
  constexpr route_policy within(const route_policy& other) const {
    if (!may_take_cub()) return other;
    return {detail::lesser(own_below_kib, other.own_below_kib), detail::greater(own_from_kib, other.own_from_kib)};
  }
};

inline constexpr route_policy always_own{0, 0};
inline constexpr route_policy always_cub{0, route_policy::never};

// The route of the calls of `Cub`, which is the family of CUB's kernel for them.
template <class Cub>
struct route_family {
  using policy = route_policy;
  static constexpr const char* name = Cub::route_name;
  static constexpr const char* type_class = Cub::type_class;
  static constexpr bool ignores_suffix = true;

  // The code of every target that Hopper can run was ahead of CUB's there. No other could be timed, so it takes our
  // kernel only for better balance, or for what one block holds in one launch, where CUB needs two.
  __host__ __device__ static constexpr policy select(target t) {
    constexpr int kib_of_a_block = 16;
    if (gains_by_balance<Cub> || target{t.sm}.runs_on({90})) return always_own;
    return {kib_of_a_block, policy::never};
  }
};

struct route {
  route_policy sizes;
  const char* reason = nullptr;  // It is null if `sizes` is the policy of the route's family.
  long long least_own = 0;       // CUB's kernel also takes the inputs of fewer items than this.

  constexpr bool takes_own(long long count, std::size_t item_bytes) const {
    return (least_own == 0 || count >= least_own) && sizes.takes_own(count, item_bytes);
  }
};

// What takes the place of our kernel where there is none. The others are in own_kernels.cuh.
struct no_own_kernel {
  static constexpr const char* refusal = "archpolicy has no kernel for this call";
  static constexpr std::size_t item_bytes = 1;

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long) = delete;
  template <class Arch>
  static status run(Arch, void*, std::size_t&) = delete;
};

// A kernel that has a leaner way for any scratch that CUB asks for says so, and then a file need not hold CUB's.
template <class Own, class = void>
inline constexpr bool fits_stock_scratch = false;
template <class Own>
inline constexpr bool fits_stock_scratch<Own, std::enable_if_t<Own::fits_stock_scratch>> = true;

namespace {

// A call whose lead depends on the target has `ahead_on(target)` in place of `ahead`.
template <class Own>
constexpr auto ahead_of(target t, int) -> decltype(Own::ahead_on(t)) {
  return Own::ahead_on(t);
}
template <class Own>
constexpr route ahead_of(target, long) {
  return Own::ahead;
}

// `Cub` is under the rows of one size class, and `Unsized` is the family itself.
template <class Cub, class Unsized, class Own>
constexpr route route_of(target t) {
  using policies = typename Cub::policies;
  constexpr bool forces_own = std::is_base_of_v<tuned::own_kernels, policies>;
  constexpr bool forces_cub = std::is_base_of_v<tuned::cub_kernels, policies>;
  static_assert(!forces_own || !forces_cub,
                "archpolicy: policies can derive from own_kernels or cub_kernels, not both");
  if constexpr (detail::is_given(Own::refusal)) {
    return {always_cub, Own::refusal};
  } else {
    if (!Own::supports(t)) return {always_cub, "archpolicy's kernels need sm_70"};
    if (Cub::select(t).threads != 0)
      return {always_cub, detail::has_is_forced<Cub> ? "forced" : "with<> gives a policy"};
    if (forces_own || forces_cub) return {forces_own ? always_own : always_cub, "forced"};
    const auto sizes = detail::choose<route_family<Unsized>>(t);
    const auto tile = detail::choose<Cub>(t);
    if (sizes.from.is_users_row) return {sizes.policy};
    if (tile.from.is_users_row && tile.policy.threads != 0) return {always_cub, "a stored row gives a policy"};
    const route ahead = cub_detail::ahead_of<Own>(t, 0);
    if (!ahead.sizes.may_take_cub()) return {sizes.policy};
    return {sizes.policy.within(ahead.sizes), "on such a call, each kernel is the faster at some lengths",
            ahead.least_own};
  }
}

}  // namespace
}  // namespace cub_detail

ARCHPOLICY_DETAIL_END_NAMESPACE
