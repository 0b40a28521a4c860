// CUB's segmented scans as jobs of our kernels. own_kernels.cuh says what the struct has.
#pragma once

#include <archpolicy/cub/own_call.cuh>
#include <archpolicy/scan/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Accum, class In, class Out, class Begins, class Ends, class Op, class Init>
struct segment_scan_arguments : own_call<In, Accum> {
  In in;
  Out out;
  long long count;
  Begins begins;
  Ends ends;
  Op op;
  Init init;
  bool is_exclusive;
  cudaStream_t stream;

  auto job() const {
    using result = result_for<Op, value_t<In>, Accum, unwrapped_t<Out>>;
    auto shape = detail::unwrap_segments(segments(count, begins, ends));
    return detail::scan::segment_scanner<detail::input_of<In>, unwrapped_t<Out>, decltype(shape),
                                         operator_for<Op, Accum>, result>{
        detail::unwrap(in), cub_detail::unwrap(out), shape, cub_detail::restart_of<result, Accum>(op, init),
        is_exclusive};
  }
};

template <class... Types>
using own_segment_scan = own_job<segment_scan_arguments<Types...>, detail::scan::scan_segments>;

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
