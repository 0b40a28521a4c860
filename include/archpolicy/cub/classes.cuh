// The names of CUB's classes in `tuned::`. Each is defined by the header here that has the name of CUB's own.
#pragma once

#include <archpolicy/cub/adopted.cuh>
#include <archpolicy/routes/log.cuh>
#include <archpolicy/routes/run.cuh>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct device_reduce;
template <class Policies>
struct device_scan;
template <class Policies>
struct device_radix_sort;
template <class Policies>
struct device_segmented_reduce;
template <class Policies>
struct device_segmented_scan;
template <class Policies>
struct device_select;
template <class Policies>
struct device_partition;
template <class Policies>
struct device_run_length_encode;
template <class Policies>
struct device_segmented_sort;
template <class Policies>
struct device_segmented_radix_sort;
template <class Policies>
struct device_merge_sort;
template <class Policies>
struct device_topk;

}  // namespace
}  // namespace cub_detail

namespace tuned {

/// CUB's classes under your own policies. `Policies` has any of these, each `__host__ __device__ static constexpr`:
///
///   template <class T> reduce_policy reduce(target);      // T is the accumulator
///   template <class T> reduce_policy arg_reduce(target);  // T is the value
///   template <class T> scan_policy scan(target);          // T is the accumulator
///   template <class Key, class Value> sort_policy sort(target);  // Value is cub::NullType for keys alone
///
/// A policy other than `{}` runs CUB's kernel. `Policies` may be, or derive from, `own_kernels` or `cub_kernels`.
/// An algorithm that has such a function takes no measured rows.
template <class Policies>
struct with {
  using DeviceReduce = cub_detail::device_reduce<Policies>;
  using DeviceScan = cub_detail::device_scan<Policies>;
  using DeviceRadixSort = cub_detail::device_radix_sort<Policies>;
  using DeviceSegmentedReduce = cub_detail::device_segmented_reduce<Policies>;
  using DeviceSegmentedScan = cub_detail::device_segmented_scan<Policies>;
  using DeviceSelect = cub_detail::device_select<Policies>;
  using DevicePartition = cub_detail::device_partition<Policies>;
  using DeviceRunLengthEncode = cub_detail::device_run_length_encode<Policies>;
  using DeviceSegmentedSort = cub_detail::device_segmented_sort<Policies>;
  using DeviceSegmentedRadixSort = cub_detail::device_segmented_radix_sort<Policies>;
  using DeviceMergeSort = cub_detail::device_merge_sort<Policies>;
  using DeviceTopK = cub_detail::device_topk<Policies>;
};

/// CUB's signatures and results. On the host, a call takes our kernel where that is the faster, and else CUB's, under
/// a measured row or its own tuning.
using DeviceReduce = cub_detail::device_reduce<cub_detail::no_policies>;
using DeviceScan = cub_detail::device_scan<cub_detail::no_policies>;
using DeviceRadixSort = cub_detail::device_radix_sort<cub_detail::no_policies>;
using DeviceSegmentedReduce = cub_detail::device_segmented_reduce<cub_detail::no_policies>;
using DeviceSegmentedScan = cub_detail::device_segmented_scan<cub_detail::no_policies>;
using DeviceSelect = cub_detail::device_select<cub_detail::no_policies>;
using DevicePartition = cub_detail::device_partition<cub_detail::no_policies>;
using DeviceRunLengthEncode = cub_detail::device_run_length_encode<cub_detail::no_policies>;
using DeviceSegmentedSort = cub_detail::device_segmented_sort<cub_detail::no_policies>;
using DeviceSegmentedRadixSort = cub_detail::device_segmented_radix_sort<cub_detail::no_policies>;
using DeviceMergeSort = cub_detail::device_merge_sort<cub_detail::no_policies>;
using DeviceTopK = cub_detail::device_topk<cub_detail::no_policies>;

}  // namespace tuned
ARCHPOLICY_DETAIL_END_NAMESPACE
