// CUB's reduce under a tile.
#pragma once

#include <cub/device/device_reduce.cuh>

#include <archpolicy/routes/retile/hub.cuh>
#include <archpolicy/routes/retile/selector.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

#if ARCHPOLICY_DETAIL_KNOWS_CCCL && CCCL_VERSION >= 3003000
struct retile_reduce {
  template <class Stock, class Tile>
  __host__ __device__ static constexpr auto apply() {
    auto policy = stock_policy<Stock>(Tile::sm);
#if CCCL_VERSION >= 3005000
    auto& pass = policy.multi_tile;
#else
    auto& pass = policy.reduce;
#endif
    auto& [threads, items, vector, algorithm, modifier] = pass;
    threads = Tile::threads;
    items = Tile::items;
    vector = Tile::vector;
    return policy;
  }
};
#elif ARCHPOLICY_DETAIL_KNOWS_CCCL
template <class Stock, class Tile>
struct retile_reduce : Stock {
  struct ReducePolicy : retiled<typename Stock::ReducePolicy, Tile> {
    static constexpr int VECTOR_LOAD_LENGTH = Tile::vector;
  };
};
#endif

template <class Family, class Tile, class Accum, class In, class Out, class Offset, class Op, class Init,
          class Transform>
static cudaError_t launch_reduce(void* temp, std::size_t& bytes, In in, Out out, Offset count, Op op, Init init,
                                 Transform transform, cudaStream_t stream) {
#if !ARCHPOLICY_DETAIL_KNOWS_CCCL
  if constexpr (std::is_same_v<Transform, identity>) {
    return cub::DeviceReduce::Reduce(temp, bytes, in, out, count, op, init, stream);
  } else {
    return cub::DeviceReduce::TransformReduce(temp, bytes, in, out, count, op, transform, init, stream);
  }
#elif CCCL_VERSION >= 3003000
  using stock = cub::detail::reduce::policy_selector_from_types<Accum, Offset, Op>;
  using kernels = cub::detail::reduce::DeviceReduceKernelSource<local_selector<Family, stock, retile_reduce>, In, Out,
#if CCCL_VERSION >= 3005000
                                                                Offset,
#endif
                                                                Offset, Op, Init, Accum, Transform>;
  return cub::detail::reduce::dispatch<Accum>(temp, bytes, in, out, count, op, init, stream, transform,
                                              fixed_selector<stock, retile_reduce, Tile>{}, kernels{},
                                              probed_launcher<Tile::sm>{});
#else
  using stock = cub::detail::reduce::policy_hub<Accum, Offset, Op>;
  using hub = local_hub<Family, stock, retile_reduce>;
  cub::DispatchTransformReduce<In, Out, Offset, Op, Transform, Init, Accum, hub> dispatch(
      temp, bytes, in, out, count, op, init, stream, Tile::sm * 10, transform);
  return dispatch.template Invoke<link_with<stock, retile_reduce, Tile> >();
#endif
}

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
