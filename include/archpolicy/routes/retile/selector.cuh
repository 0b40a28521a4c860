// A policy as the value that a selector returns: CCCL 3.3 on, and the scan from 3.4.
//
// CUB gives a selector only a compute capability, so one type cannot tell 90 from 90a on the host. So there are two:
// the kernels are templates on one that answers for the device pass, and the host gets one that answers for the loaded
// image, with a launcher that reports that image in place of ptxVersion.
#pragma once

#include <archpolicy/routes/cccl.cuh>
#include <archpolicy/routes/retile/tile.cuh>

#if ARCHPOLICY_DETAIL_KNOWS_CCCL && CCCL_VERSION >= 3003000
#include <cub/detail/launcher/cuda_runtime.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

#if CCCL_VERSION >= 3004000
using cub_arch = ::cuda::compute_capability;
#else
using cub_arch = ::cuda::arch_id;
#endif

template <class Stock>
__host__ __device__ constexpr auto stock_policy(int sm) {
  return Stock{}(static_cast<cub_arch>(sm));
}

// `Change::apply<Stock, Tile>()` is CUB's policy with our tile in it.
template <class Stock, class Change, class Tile>
struct fixed_selector {
  __host__ __device__ constexpr auto operator()(cub_arch) const {
    if constexpr (Tile::is_stock) {
      return stock_policy<Stock>(Tile::sm);
    } else {
      return Change::template apply<Stock, Tile>();
    }
  }
};

template <int Sm>
struct probed_launcher : cub::detail::TripleChevronFactory {
  cudaError_t PtxComputeCap(cub_arch& loaded) const {
    loaded = static_cast<cub_arch>(Sm);
    return cudaSuccess;
  }
  cudaError_t PtxArchId(cub_arch& loaded) const { return PtxComputeCap(loaded); }
};

// Local to the translation unit, and with it every kernel that is a template on it.
namespace {

template <class Family, class Stock, class Change>
struct local_selector : fixed_selector<Stock, Change, tile_of<Family, current_arch>> {};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
