// DeviceSegmentedScan by either route, where CCCL has that class.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/stock_route.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_segment_scan.cuh>
#endif

// The toolkit's own CCCL may be on the path behind an older one, so the header's presence says nothing.
#define ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN (CCCL_VERSION >= 3003000)
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
#include <cub/device/device_segmented_scan.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
template <class Policies>
struct device_segmented_scan : cub::DeviceSegmentedScan {
  using cub::DeviceSegmentedScan::ExclusiveSegmentedScan;
  using cub::DeviceSegmentedScan::ExclusiveSegmentedSum;
  using cub::DeviceSegmentedScan::InclusiveSegmentedScan;
  using cub::DeviceSegmentedScan::InclusiveSegmentedScanInit;
  using cub::DeviceSegmentedScan::InclusiveSegmentedSum;

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t InclusiveSegmentedSum(void* temp, std::size_t& bytes, In in, Out out, Begins begins, Ends ends,
                                           std::int64_t count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedScan::InclusiveSegmentedSum", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_scan<accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>, unwrapped_t<In>, Out,
                                 Begins, Ends, ::cuda::std::plus<>, absent>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), out, static_cast<long long>(count), begins, ends, ::cuda::std::plus<>{}, absent{},
            false, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedScan::InclusiveSegmentedSum(data, size, in, out, begins, ends, std::int64_t{items},
                                                                 on);
        });
  }

  template <class In, class Out, class Begins, class Ends, class Op>
  static cudaError_t InclusiveSegmentedScan(void* temp, std::size_t& bytes, In in, Out out, Begins begins, Ends ends,
                                            std::int64_t count, Op op, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedScan::InclusiveSegmentedScan", temp);
    count = cub_detail::at_least_none(count);
    using own =
        own_segment_scan<accumulator_t<Op, value_t<In>, value_t<In>>, unwrapped_t<In>, Out, Begins, Ends, Op, absent>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), out, static_cast<long long>(count), begins, ends, op, absent{}, false, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedScan::InclusiveSegmentedScan(data, size, in, out, begins, ends,
                                                                  std::int64_t{items}, op, on);
        });
  }

  template <class In, class Out, class Begins, class Ends, class Op, class T>
  static cudaError_t InclusiveSegmentedScanInit(void* temp, std::size_t& bytes, In in, Out out, Begins begins,
                                                Ends ends, std::int64_t count, Op op, T init,
                                                cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedScan::InclusiveSegmentedScanInit", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_scan<accumulator_t<Op, value_t<In>, T>, unwrapped_t<In>, Out, Begins, Ends, Op, T>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), out, static_cast<long long>(count), begins, ends, op, init, false, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedScan::InclusiveSegmentedScanInit(data, size, in, out, begins, ends,
                                                                      std::int64_t{items}, op, init, on);
        });
  }

  template <class In, class Out, class Begins, class Ends>
  static cudaError_t ExclusiveSegmentedSum(void* temp, std::size_t& bytes, In in, Out out, Begins begins, Ends ends,
                                           std::int64_t count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedScan::ExclusiveSegmentedSum", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_scan<accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>, unwrapped_t<In>, Out,
                                 Begins, Ends, ::cuda::std::plus<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), out, static_cast<long long>(count), begins, ends, ::cuda::std::plus<>{},
            value_t<In>{}, true, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedScan::ExclusiveSegmentedSum(data, size, in, out, begins, ends, std::int64_t{items},
                                                                 on);
        });
  }

  template <class In, class Out, class Begins, class Ends, class Op, class T>
  static cudaError_t ExclusiveSegmentedScan(void* temp, std::size_t& bytes, In in, Out out, Begins begins, Ends ends,
                                            std::int64_t count, Op op, T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSegmentedScan::ExclusiveSegmentedScan", temp);
    count = cub_detail::at_least_none(count);
    using own = own_segment_scan<accumulator_t<Op, value_t<In>, T>, unwrapped_t<In>, Out, Begins, Ends, Op, T>;
    return cub_detail::own_or_stock<Policies, segments_call, In>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(in), out, static_cast<long long>(count), begins, ends, op, init, true, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSegmentedScan::ExclusiveSegmentedScan(data, size, in, out, begins, ends,
                                                                  std::int64_t{items}, op, init, on);
        });
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
