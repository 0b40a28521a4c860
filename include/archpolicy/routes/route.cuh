// Whose kernel takes a call: ours, or CUB's under a policy. The first of these that has an answer decides:
//
//   a policy that `with<>` gives        CUB's
//   `own_kernels` or `cub_kernels`      that one
//   a build under -G with -rdc          CUB's
//   a user's row for the call's type    what the row says
//   a user's row for the call's line    what the row says
//   a user's row for CUB's kernel       CUB's, unless the row is a tie
//   the route table                     what its line says, but CUB's on a part of a card
#pragma once

#include <archpolicy/routes/calls.cuh>
#include <archpolicy/routes/retile/families.cuh>
#include <archpolicy/routes/table.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace tuned {

/// For `with<>`, or as a base of your policies: our kernel on every target, for each call that it can take.
struct own_kernels {};

/// The same for CUB's kernel.
struct cub_kernels {};

}  // namespace tuned

namespace cub_detail {

// A route as a tuning header stores it. Our kernel takes the inputs below the first size, and those from the second on.
struct route_policy {
  int own_below_kib;
  int own_from_kib;
  ARCHPOLICY_FIELDS(own_below_kib, own_from_kib);

  static constexpr int never = 1 << 30;

  constexpr cub_lengths lengths(long long item_bytes) const {
    const auto items_in = [item_bytes](int kib) {
      return kib < never ? detail::max_of(kib, 0) * Ki / item_bytes : no_end;
    };
    return {items_in(own_below_kib), items_in(own_from_kib)};
  }
};

// The family of those rows for the calls of `Cub`, which is the family of CUB's kernel. The tuner starts from `select`.
template <class Cub>
struct route_family {
  using policy = route_policy;
  static constexpr const char* name = Cub::route_name;
  static constexpr const char* type_class = Cub::type_class;
  static constexpr bool ignores_suffix = true;

  __host__ __device__ static constexpr policy select(target t) {
    return target{t.sm}.runs_on({90}) ? policy{0, 0} : policy{one_block_kib, policy::never};
  }
};

// A line of the route table as a tuning header stores it, with CUB's lengths as in `cub_lengths`.
struct line_policy {
  int cub_below;
  int cub_from;
  int cub_to;
  ARCHPOLICY_FIELDS(cub_below, cub_from, cub_to);

  static constexpr int never = 0x7fffffff;

  constexpr cub_lengths lengths() const {
    return {cub_from < never ? cub_from : no_end, cub_to < never ? cub_to : no_end, cub_below};
  }
};

template <class Adapter>
inline constexpr joined_class line_class{Adapter::name, " (", Adapter::call_class, ")"};

template <class Adapter>
struct line_family {
  using policy = line_policy;
  static constexpr const char* name = "route";
  static constexpr const char* type_class = line_class<Adapter>.only_if(true);
  static constexpr bool ignores_suffix = true;

  __host__ __device__ static constexpr policy select(target) { return policy{0, 0, policy::never}; }
};

// A call of Thrust's whose result our kernel writes to the host's memory, and whose other route is Thrust's algorithm.
template <class Call>
struct fetched : Call {};
template <class Call>
inline constexpr bool is_fetched = false;
template <class Call>
inline constexpr bool is_fetched<fetched<Call>> = true;

enum class decided_by { reason, line, row_of_type, row_of_line };

struct route {
  cub_lengths cub;
  const char* reason = nullptr;  // For a line of the table, it is the origin.
  decided_by source = decided_by::reason;
};

namespace {

template <class Call>
struct native<fetched<Call>> : native<Call> {};

// `Cub` is under the rows of one size class, and `Unsized` is the family itself.
template <class Cub, class Unsized, class Call>
constexpr route route_of(target t) {
  using policies = typename Cub::policies;
  using adapter = native<Call>;
  constexpr bool forces_native = std::is_base_of_v<tuned::own_kernels, policies>;
  constexpr bool forces_cub = std::is_base_of_v<tuned::cub_kernels, policies>;
  static_assert(!forces_native || !forces_cub,
                "archpolicy: policies can derive from own_kernels or cub_kernels, not both");
  if constexpr (detail::is_given(adapter::refusal)) {
    return {always_cub, adapter::refusal};
  } else {
    if (!adapter::supports(t)) return {always_cub, "archpolicy's kernels need sm_70"};
    if (Cub::select(t).threads != 0)
      return {always_cub, detail::has_is_forced<Cub> ? "forced" : "with<> gives a policy"};
    if (forces_cub) return {always_cub, "forced"};
    if (forces_native) return {never_cub, "forced", decided_by::line};
    if (!ARCHPOLICY_DETAIL_LINKS_BOUNDED_KERNELS) return {always_cub, "archpolicy's kernels do not link under -G -rdc"};
    constexpr long long item_bytes = sizeof(typename Call::item);
    const auto stored = detail::choose<route_family<Unsized>>(t);
    if (stored.from.is_users_row) return {stored.policy.lengths(item_bytes), nullptr, decided_by::row_of_type};
    const auto own_line = detail::choose<line_family<adapter>>(t);
    if (own_line.from.is_users_row) return {own_line.policy.lengths(), nullptr, decided_by::row_of_line};
    const auto tile = detail::choose<Cub>(t);
    if (tile.from.is_users_row && tile.policy.threads != 0) return {always_cub, "a stored row gives a policy"};
    const route_line line = line_for(adapter::name, adapter::call_class, item_bytes, t);
    // A file need not hold CUB's kernel under the rows of a size class that is all ours.
    constexpr size_class size = detail::tuned_size_or_default<Cub>;
    if (size != size_class::any && line.cub.without_those_below(least_of(size)).is_none())
      return {never_cub, line.origin, decided_by::line};
    if constexpr (is_fetched<Call>) {
      const long long own_below = line_for("fetch", "any", item_bytes, t).cub.from;
      return {line.cub.without_those_below(own_below), line.origin, decided_by::line};
    } else {
      return {line.cub, line.origin, decided_by::line};
    }
  }
}

}  // namespace
}  // namespace cub_detail

ARCHPOLICY_DETAIL_END_NAMESPACE
