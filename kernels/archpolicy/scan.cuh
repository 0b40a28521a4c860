// Prefix scans of a whole array, of each row of a `batch`, or of each of some `segments`, which must not overlap. A
// result has the index of its item.
//
// `in` and `out` are device pointers or random access iterators. They may be the same, and must not otherwise overlap.
// The accumulator follows the type of `out`. Each call has two forms, as in reduce.cuh: with the caller's scratch, or
// with the stream-ordered pool's. The same call on the same device gives the same bits on every run.
#pragma once

#include <archpolicy/primitives.cuh>
#include <archpolicy/scan/enqueue.cuh>
#include <archpolicy/scan/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// `out[i] = in[0] op ... op in[i]`, for an associative `op` that need not be commutative.
template <class In, class Out, class Op, class Shape = batch>
[[nodiscard]] static status inclusive_scan(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                           Op op, cudaStream_t stream = nullptr) {
  return detail::scan::inclusive("inclusive_scan", {scratch, scratch_bytes}, in, out, shape, op, stream);
}
template <class In, class Out, class Op, class Shape = batch>
[[nodiscard]] static status inclusive_scan(In in, Out out, Shape shape, Op op, cudaStream_t stream = nullptr) {
  return detail::scan::inclusive("inclusive_scan", detail::scratch(stream), in, out, shape, op, stream);
}

/// `out[i] = init op in[0] op ... op in[i]`. It has its own name because a 0 could be either `init` or a stream.
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status inclusive_scan_init(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                                Op op, Init init, cudaStream_t stream = nullptr) {
  return detail::scan::from_init("inclusive_scan_init", {scratch, scratch_bytes}, in, out, shape, op, init, false,
                                 stream);
}
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status inclusive_scan_init(In in, Out out, Shape shape, Op op, Init init,
                                                cudaStream_t stream = nullptr) {
  return detail::scan::from_init("inclusive_scan_init", detail::scratch(stream), in, out, shape, op, init, false,
                                 stream);
}

/// `out[0] = init`, and `out[i] = init op in[0] op ... op in[i - 1]`.
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status exclusive_scan(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                           Op op, Init init, cudaStream_t stream = nullptr) {
  return detail::scan::from_init("exclusive_scan", {scratch, scratch_bytes}, in, out, shape, op, init, true, stream);
}
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status exclusive_scan(In in, Out out, Shape shape, Op op, Init init,
                                           cudaStream_t stream = nullptr) {
  return detail::scan::from_init("exclusive_scan", detail::scratch(stream), in, out, shape, op, init, true, stream);
}

/// `inclusive_scan` by `plus`. Integers wrap. 16-bit floats are added as `float`, and each result is rounded once.
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status inclusive_sum(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                          cudaStream_t stream = nullptr) {
  return detail::scan::inclusive("inclusive_sum", {scratch, scratch_bytes}, in, out, shape, plus{}, stream);
}
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status inclusive_sum(In in, Out out, Shape shape, cudaStream_t stream = nullptr) {
  return detail::scan::inclusive("inclusive_sum", detail::scratch(stream), in, out, shape, plus{}, stream);
}

/// `exclusive_scan` by `plus` from zero.
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status exclusive_sum(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                          cudaStream_t stream = nullptr) {
  return detail::scan::from_init("exclusive_sum", {scratch, scratch_bytes}, in, out, shape, plus{},
                                 detail::sum_of<In, Out>{}, true, stream);
}
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status exclusive_sum(In in, Out out, Shape shape, cudaStream_t stream = nullptr) {
  return detail::scan::from_init("exclusive_sum", detail::scratch(stream), in, out, shape, plus{},
                                 detail::sum_of<In, Out>{}, true, stream);
}

/// With no GPU at hand: the path and policy that a scan of this shape takes when `gpu` has loaded the code for `t`, and
/// the thresholds that chose the path.
template <class In, class Out, class Op = plus>
static path_choice explain_scan(const device& gpu, target t, batch shape) {
  return detail::explain_choice<detail::scan::chooser<detail::input_of<In>, detail::unwrapped<Out>, Op>>("scan", gpu, t,
                                                                                                         shape);
}

/// The path and policy that a target gets for one very long row.
template <class In, class Out, class Op = plus>
static text explain_scan(target t) {
  return detail::explain_typical_choice<detail::scan::chooser<detail::input_of<In>, detail::unwrapped<Out>, Op>>(
      t, batch(1 << 30));
}

ARCHPOLICY_DETAIL_END_NAMESPACE
