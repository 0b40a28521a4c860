// CUB's scan under a tile.
#pragma once

#include <cub/device/device_scan.cuh>

#include <archpolicy/routes/retile/hub.cuh>
#include <archpolicy/routes/retile/selector.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

#if ARCHPOLICY_DETAIL_KNOWS_CCCL

// The initial value of a scan, as CUB's kernel takes it.
inline cub::NullType scan_init(cub::NullType none) { return none; }
template <class T>
auto scan_init(const T& value) {
  return cub::detail::InputValue<T>(value);
}
template <class T, class Pointer>
auto scan_init(const cub::FutureValue<T, Pointer>& later) {
  return cub::detail::InputValue<T, Pointer>(later);
}

#if CCCL_VERSION >= 3004000
struct retile_scan {
  template <class Stock, class Tile>
  __host__ __device__ static constexpr auto apply() {
    auto policy = stock_policy<Stock>(Tile::sm);
    // Where CUB prefers its newer kernel it leaves the look-back's policy blank, so start from Hopper's.
    if (policy.algorithm != decltype(policy.algorithm)::lookback) policy = stock_policy<Stock>(90);
    policy.lookback.threads_per_block = Tile::threads;
    policy.lookback.items_per_thread = Tile::items;
    return policy;
  }
};
#else
template <class Stock, class Tile>
struct retile_scan : Stock {
  using ScanPolicyT = retiled<typename Stock::ScanPolicyT, Tile>;
};
#endif

#if CCCL_VERSION >= 3003000 && CCCL_VERSION < 3004000
namespace {

// Here the kernel that clears the tiles is a dependent launch from sm_90 on, yet is no template on the policy. The
// linker could keep another file's older one, which does not wait for the kernel ahead of it.
template <class Kernels>
struct with_local_init : Kernels {
  struct local_state : Kernels::ScanTileStateT {
    __host__ __device__ local_state(const typename Kernels::ScanTileStateT& state) : Kernels::ScanTileStateT(state) {}
  };
  static auto InitKernel() { return &cub::detail::scan::DeviceScanInitKernel<local_state>; }
};

}  // namespace
#else
template <class Kernels>
using with_local_init = Kernels;
#endif

// Without an initial value (`cub::NullType`) the scan is inclusive. With one it is exclusive, unless `Inclusive`.
template <class Family, class Tile, class Accum, bool Inclusive, class In, class Out, class Op, class Given,
          class Offset>
static cudaError_t launch_scan(void* temp, std::size_t& bytes, In in, Out out, Op op, Given given, Offset count,
                               cudaStream_t stream) {
  auto init = cub_detail::scan_init(given);
  using Init = decltype(init);
#if CCCL_VERSION >= 3000000
  constexpr auto inclusive = Inclusive ? cub::ForceInclusive::Yes : cub::ForceInclusive::No;
#endif
#if CCCL_VERSION >= 3004000
  using stock = cub::detail::scan::policy_selector_from_types<In, Out, Accum, Offset, Op>;
  using kernels = cub::detail::scan::DeviceScanKernelSource<local_selector<Family, stock, retile_scan>, In, Out, Op,
                                                            Init, Offset, Accum, inclusive>;
  return cub::detail::scan::dispatch_with_accum<Accum, inclusive>(temp, bytes, in, out, op, init, count, stream,
                                                                  fixed_selector<stock, retile_scan, Tile>{}, kernels{},
                                                                  probed_launcher<Tile::sm>{});
#else
  using stock = cub::detail::scan::policy_hub<value_t<In>, value_t<Out>, Accum, Offset, Op>;
  using hub = local_hub<Family, stock, retile_scan>;
#if CCCL_VERSION >= 3000000
  using kernels =
      cub::detail::scan::DeviceScanKernelSource<typename hub::MaxPolicy, In, Out, Op, Init, Offset, Accum, inclusive>;
  using dispatcher = cub::DispatchScan<In, Out, Op, Init, Offset, Accum, inclusive, hub, with_local_init<kernels> >;
#else
  using dispatcher = cub::DispatchScan<In, Out, Op, Init, Offset, Accum, hub, Inclusive>;
#endif
  dispatcher dispatch(temp, bytes, in, out, count, op, init, stream, Tile::sm * 10);
  return dispatch.template Invoke<link_with<stock, retile_scan, Tile> >();
#endif
}

#else

// The public calls accumulate in the operator's result, and Thrust's scans in another type.
template <class Accum, class Op>
struct cast_result {
  Op op;

  __host__ __device__ Accum operator()(const Accum& left, const Accum& right) const { return Op(op)(left, right); }
};

template <class Family, class Tile, class Accum, bool Inclusive, class In, class Out, class Op, class Init,
          class Offset>
static cudaError_t launch_scan(void* temp, std::size_t& bytes, In in, Out out, Op op, Init init, Offset count,
                               cudaStream_t stream) {
  using start = std::conditional_t<std::is_same_v<Init, cub::NullType>, value_t<In>, Accum>;
  const std::conditional_t<std::is_same_v<accumulator_t<Op, value_t<In>, start>, Accum>, Op, cast_result<Accum, Op> >
      join{op};
  if constexpr (std::is_same_v<Init, cub::NullType>) {
    return cub::DeviceScan::InclusiveScan(temp, bytes, in, out, join, count, stream);
  } else if constexpr (Inclusive) {
    return cub::DeviceScan::InclusiveScanInit(temp, bytes, in, out, join, init, count, stream);
  } else {
    return cub::DeviceScan::ExclusiveScan(temp, bytes, in, out, join, init, count, stream);
  }
}

#endif

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
