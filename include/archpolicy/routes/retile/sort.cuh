// CUB's radix sort under a tile.
#pragma once

#include <cub/device/device_radix_sort.cuh>

#include <archpolicy/routes/retile/hub.cuh>
#include <archpolicy/routes/retile/selector.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

#if ARCHPOLICY_DETAIL_KNOWS_CCCL

// Both forms take one histogram for each warp. Before sm_80 CUB takes more, which only its own small blocks can hold.
#if CCCL_VERSION >= 3003000
struct retile_sort {
  template <class Stock, class Tile>
  __host__ __device__ static constexpr auto apply() {
    auto policy = stock_policy<Stock>(Tile::sm);
    policy.onesweep.items_per_thread = Tile::items;
#if CCCL_VERSION >= 3004000
    policy.onesweep.threads_per_block = Tile::threads;
#else
    policy.onesweep.block_threads = Tile::threads;
#endif
#if CCCL_VERSION >= 3005000
    policy.algorithm = cub::RadixSortAlgorithm::onesweep;
    policy.onesweep.rank_private_partitions = 1;
#else
    policy.use_onesweep = true;
    policy.onesweep.rank_num_parts = 1;
#endif
    return policy;
  }
};
#else
template <class Stock, class Tile>
struct retile_sort : Stock {
  static constexpr bool ONESWEEP = true;
  struct OnesweepPolicy : retiled<typename Stock::OnesweepPolicy, Tile> {
    static constexpr int RANK_NUM_PARTS = 1;
  };
};
#endif

template <class Family, class Tile, bool Descending, class Key, class Value, class Offset>
static cudaError_t launch_sort(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,
                               cub::DoubleBuffer<Value>& values, Offset count, int begin_bit, int end_bit,
                               bool may_overwrite, cudaStream_t stream) {
  using whole_key = cub::detail::identity_decomposer_t;
#if CCCL_VERSION >= 3000000
  constexpr auto order = Descending ? cub::SortOrder::Descending : cub::SortOrder::Ascending;
#endif
#if CCCL_VERSION >= 3003000
  using stock = cub::detail::radix_sort::policy_selector_from_types<Key, Value, Offset>;
  using kernels = cub::detail::radix_sort::DeviceRadixSortKernelSource<local_selector<Family, stock, retile_sort>,
                                                                       order, Key, Value, Offset, whole_key>;
  return cub::detail::radix_sort::dispatch<order>(temp, bytes, keys, values, count, begin_bit, end_bit, may_overwrite,
                                                  stream, whole_key{}, fixed_selector<stock, retile_sort, Tile>{},
                                                  kernels{}, probed_launcher<Tile::sm>{});
#else
  using stock = cub::detail::radix::policy_hub<Key, Value, Offset>;
  using hub = local_hub<Family, stock, retile_sort>;
#if CCCL_VERSION >= 3000000
  using dispatcher = cub::DispatchRadixSort<order, Key, Value, Offset, whole_key, hub>;
#else
  using dispatcher = cub::DispatchRadixSort<Descending, Key, Value, Offset, hub, whole_key>;
#endif
  dispatcher dispatch(temp, bytes, keys, values, count, begin_bit, end_bit, may_overwrite, stream, Tile::sm * 10);
  return dispatch.template Invoke<link_with<stock, retile_sort, Tile> >();
#endif
}

#else

template <class Family, class Tile, bool Descending, class Key, class Value, class Offset>
static cudaError_t launch_sort(void* temp, std::size_t& bytes, cub::DoubleBuffer<Key>& keys,
                               cub::DoubleBuffer<Value>& values, Offset count, int begin_bit, int end_bit,
                               bool may_overwrite, cudaStream_t stream) {
  constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;
  const auto sort = [&](auto&&... arrays) {
    if constexpr (has_values && Descending) {
      return cub::DeviceRadixSort::SortPairsDescending(temp, bytes, arrays..., count, begin_bit, end_bit, stream);
    } else if constexpr (has_values) {
      return cub::DeviceRadixSort::SortPairs(temp, bytes, arrays..., count, begin_bit, end_bit, stream);
    } else if constexpr (Descending) {
      return cub::DeviceRadixSort::SortKeysDescending(temp, bytes, arrays..., count, begin_bit, end_bit, stream);
    } else {
      return cub::DeviceRadixSort::SortKeys(temp, bytes, arrays..., count, begin_bit, end_bit, stream);
    }
  };
  if constexpr (has_values) {
    return may_overwrite ? sort(keys, values)
                         : sort(keys.Current(), keys.Alternate(), values.Current(), values.Alternate());
  } else {
    return may_overwrite ? sort(keys) : sort(keys.Current(), keys.Alternate());
  }
}

#endif

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
