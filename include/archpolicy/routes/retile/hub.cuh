// A policy as a hub of types: CCCL 2.8 to 3.2, and the scan of 3.3.
//
// CUB's kernels read `MaxPolicy::ActivePolicy`, which here is the policy of the device pass. The host never calls
// `Dispatch`, which would ask ptxVersion. It builds the dispatcher, and invokes it with the policy of the loaded image.
#pragma once

#include <archpolicy/routes/cccl.cuh>
#include <archpolicy/routes/retile/tile.cuh>

#if ARCHPOLICY_DETAIL_KNOWS_CCCL && CCCL_VERSION < 3004000
ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// The link of CUB's own chain of policies that serves an SM.
template <int Sm, int From, class Policy, class Previous>
auto link_for(const cub::ChainedPolicy<From, Policy, Previous>*) {
  if constexpr (Sm * 10 >= From || std::is_same_v<Policy, Previous>) {
    return Policy{};
  } else {
    return link_for<Sm>(static_cast<const Previous*>(nullptr));
  }
}

template <class Hub, int Sm>
using stock_link = decltype(link_for<Sm>(static_cast<const typename Hub::MaxPolicy*>(nullptr)));

template <class Agent, class Tile>
struct retiled : Agent {
  static constexpr int BLOCK_THREADS = Tile::threads;
  static constexpr int ITEMS_PER_THREAD = Tile::items;
};

// `Change<Stock, Tile>` is CUB's policy with our tile in it.
template <class Hub, template <class, class> class Change, class Tile>
using link_with =
    std::conditional_t<Tile::is_stock, stock_link<Hub, Tile::sm>, Change<stock_link<Hub, Tile::sm>, Tile>>;

// Local to the translation unit, and with it every kernel that is a template on it.
namespace {

template <class Family, class Hub, template <class, class> class Change>
struct local_hub {
  struct MaxPolicy {
    using ActivePolicy = link_with<Hub, Change, tile_of<Family, current_arch>>;
  };
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
