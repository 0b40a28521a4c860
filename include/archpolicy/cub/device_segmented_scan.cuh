// DeviceSegmentedScan by either route, where CCCL has that class.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/segment_scan.cuh>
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

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSegmentedSum(void* temp, std::size_t& bytes, In in, Out out,
                                                                Begins begins, Ends ends, std::int64_t count,
                                                                cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedScan::InclusiveSegmentedSum,
        cub_detail::over_offsets(scan_of<true>(in, out, sum_op{}, absent{}), count, begins, ends, stream), in, out,
        begins, ends, std::int64_t{items});
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, class Op>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSegmentedScan(void* temp, std::size_t& bytes, In in, Out out,
                                                                 Begins begins, Ends ends, std::int64_t count, Op op,
                                                                 cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedScan::InclusiveSegmentedScan,
                            cub_detail::over_offsets(scan_of<true>(in, out, op, absent{}), count, begins, ends, stream),
                            in, out, begins, ends, std::int64_t{items}, op);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSegmentedScanInit(void* temp, std::size_t& bytes, In in, Out out,
                                                                     Begins begins, Ends ends, std::int64_t count,
                                                                     Op op, T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedScan::InclusiveSegmentedScanInit,
                            cub_detail::over_offsets(scan_of<true>(in, out, op, init), count, begins, ends, stream), in,
                            out, begins, ends, std::int64_t{items}, op, init);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveSegmentedSum(void* temp, std::size_t& bytes, In in, Out out,
                                                                Begins begins, Ends ends, std::int64_t count,
                                                                cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(
        DeviceSegmentedScan::ExclusiveSegmentedSum,
        cub_detail::over_offsets(scan_of<false>(in, out, sum_op{}, value_t<In>{}), count, begins, ends, stream), in,
        out, begins, ends, std::int64_t{items});
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveSegmentedScan(void* temp, std::size_t& bytes, In in, Out out,
                                                                 Begins begins, Ends ends, std::int64_t count, Op op,
                                                                 T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSegmentedScan::ExclusiveSegmentedScan,
                            cub_detail::over_offsets(scan_of<false>(in, out, op, init), count, begins, ends, stream),
                            in, out, begins, ends, std::int64_t{items}, op, init);
  }

 private:
  template <bool Inclusive, class In, class Out, class Op, class Init>
  static auto scan_of(In in, Out out, Op op, Init init) {
    using call = scan_call<Inclusive, scan_accumulator<In, Op, Init>, unwrapped_t<In>, unwrapped_t<Out>, Op, Init>;
    return call{{}, cub_detail::unwrap(in), cub_detail::unwrap(out), 0, op, init, nullptr};
  }
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceSegmentedScan);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
