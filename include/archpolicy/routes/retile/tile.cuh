// A policy on one SM, as a type.
#pragma once

#include <archpolicy/dispatch.cuh>
#include <archpolicy/routes/retile/policies.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// Targets that differ only in their suffix usually get the same one, and then share their host code.
template <int Sm, int Threads, int Items, int Vector>
struct tile {
  static constexpr int sm = Sm;
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int vector = Vector;
  static constexpr bool is_stock = Threads == 0;
};

constexpr int vector_of(const tuned::reduce_policy& policy) { return policy.vector; }
template <class Policy>
constexpr int vector_of(const Policy&) {
  return 0;
}

namespace {

template <class Family, class Arch>
struct checked_tile {
  static constexpr auto wanted = policy_of<Family>(Arch::target);
  static constexpr bool fits = Family::accepts(wanted, Arch::target);
  static_assert(fits,
                "archpolicy: a CUB policy must be {}, or have 'threads' a multiple of 32 up to 1024 and 'items' from 1 "
                "to 256. A reduce needs a 'vector' of 1, 2 or 4 that divides 'items'. The tile of a scan or a sort "
                "must fit 48 KiB of shared memory, and a sort cannot have 96 threads");
  using type = std::conditional_t<fits, tile<Arch::target.sm.number, wanted.threads, wanted.items, vector_of(wanted)>,
                                  tile<Arch::target.sm.number, 0, 0, 0>>;
};

template <class Family, class Arch>
using tile_of = typename checked_tile<Family, Arch>::type;

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
