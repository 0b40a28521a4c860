// Reductions of a whole array, or of each row of a `batch` or each of some `segments` into `out[row]`.
//
// `in` and `out` are device pointers or random access iterators, and must not overlap. The accumulator follows the type
// of `out`. Each call has two forms. One takes the caller's scratch, which may be dirty: given a null `scratch`, it
// sets `scratch_bytes` and does nothing else. The other takes what it needs from the stream-ordered pool. Neither
// synchronises. The same call on the same device gives the same bits on every run.
#pragma once

#include <archpolicy/primitives.cuh>
#include <archpolicy/reduce/enqueue.cuh>
#include <archpolicy/reduce/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

// The `min` and `max` below would otherwise hide CUDA's from code in this namespace.
using ::max;
using ::min;

/// `init op transform(in[0]) op transform(in[1]) ...`, for an associative `op` that need not be commutative.
template <class In, class Out, class Op, class Transform, class Init, class Shape = batch>
[[nodiscard]] static status transform_reduce(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                             Op op, Transform transform, Init init, cudaStream_t stream = nullptr) {
  return detail::reduce::fold<Op>("transform_reduce", {scratch, scratch_bytes}, in, out, shape, op, transform, init,
                                  stream);
}
template <class In, class Out, class Op, class Transform, class Init, class Shape = batch>
[[nodiscard]] static status transform_reduce(In in, Out out, Shape shape, Op op, Transform transform, Init init,
                                             cudaStream_t stream = nullptr) {
  return detail::reduce::fold<Op>("transform_reduce", detail::scratch(stream), in, out, shape, op, transform, init,
                                  stream);
}

/// The same without a transform.
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status reduce(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape, Op op,
                                   Init init, cudaStream_t stream = nullptr) {
  return detail::reduce::fold<Op>("reduce", {scratch, scratch_bytes}, in, out, shape, op, detail::unchanged{}, init,
                                  stream);
}
template <class In, class Out, class Op, class Init, class Shape = batch>
[[nodiscard]] static status reduce(In in, Out out, Shape shape, Op op, Init init, cudaStream_t stream = nullptr) {
  return detail::reduce::fold<Op>("reduce", detail::scratch(stream), in, out, shape, op, detail::unchanged{}, init,
                                  stream);
}

/// The sum. Integers wrap. 16-bit floats are added as `float` and rounded once.
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status sum(void* scratch, std::size_t& scratch_bytes, In in, Out out, Shape shape,
                                cudaStream_t stream = nullptr) {
  return detail::reduce::add_up<plus>("sum", {scratch, scratch_bytes}, in, out, shape, stream);
}
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status sum(In in, Out out, Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::add_up<plus>("sum", detail::scratch(stream), in, out, shape, stream);
}

/// A pairwise sum whose bits depend on the row's items alone: not on the policy, device, batch or alignment.
template <class In, class Out>
[[nodiscard]] static status reproducible_sum(void* scratch, std::size_t& scratch_bytes, In in, Out out, batch shape,
                                             cudaStream_t stream = nullptr) {
  return detail::reduce::add_up<detail::reduce::reproducible>("reproducible_sum", {scratch, scratch_bytes}, in, out,
                                                              shape, stream);
}
template <class In, class Out>
[[nodiscard]] static status reproducible_sum(In in, Out out, batch shape, cudaStream_t stream = nullptr) {
  return detail::reduce::add_up<detail::reduce::reproducible>("reproducible_sum", detail::scratch(stream), in, out,
                                                              shape, stream);
}

/// The first of the largest items, and its index in the row. NaN ranks above +inf, and -0 equals +0. `values` may be
/// `nullptr`. An empty row gives index -1 and the type's lowest value, which is -inf for floats.
template <class In, class Out, class Index, class Shape = batch>
[[nodiscard]] static status argmax(void* scratch, std::size_t& scratch_bytes, In in, Out values, Index* indices,
                                   Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::largest>("argmax", {scratch, scratch_bytes}, in, values, indices,
                                                               shape, stream);
}
template <class In, class Out, class Index, class Shape = batch>
[[nodiscard]] static status argmax(In in, Out values, Index* indices, Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::largest>("argmax", detail::scratch(stream), in, values, indices,
                                                               shape, stream);
}

/// The first of the smallest in the same order, so NaN only if all are. An empty row gives the type's highest value.
template <class In, class Out, class Index, class Shape = batch>
[[nodiscard]] static status argmin(void* scratch, std::size_t& scratch_bytes, In in, Out values, Index* indices,
                                   Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::smallest>("argmin", {scratch, scratch_bytes}, in, values, indices,
                                                                shape, stream);
}
template <class In, class Out, class Index, class Shape = batch>
[[nodiscard]] static status argmin(In in, Out values, Index* indices, Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::smallest>("argmin", detail::scratch(stream), in, values, indices,
                                                                shape, stream);
}

/// The value that `argmax` gives.
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status(max)(void* scratch, std::size_t& scratch_bytes, In in, Out values, Shape shape,
                                 cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::largest>("max", {scratch, scratch_bytes}, in, values,
                                                               detail::reduce::no_indices, shape, stream);
}
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status(max)(In in, Out values, Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::largest>("max", detail::scratch(stream), in, values,
                                                               detail::reduce::no_indices, shape, stream);
}

/// The value that `argmin` gives.
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status(min)(void* scratch, std::size_t& scratch_bytes, In in, Out values, Shape shape,
                                 cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::smallest>("min", {scratch, scratch_bytes}, in, values,
                                                                detail::reduce::no_indices, shape, stream);
}
template <class In, class Out, class Shape = batch>
[[nodiscard]] static status(min)(In in, Out values, Shape shape, cudaStream_t stream = nullptr) {
  return detail::reduce::find_extreme<detail::reduce::smallest>("min", detail::scratch(stream), in, values,
                                                                detail::reduce::no_indices, shape, stream);
}

/// With no GPU at hand: the path and policy that `transform_reduce` takes for this shape when `gpu` has loaded the code
/// for `t`, and the thresholds that chose the path. A call's own line is its status's `explain()`.
template <class In, class Out, class Op = plus, class Transform = detail::unchanged>
static path_choice explain_reduce(const device& gpu, target t, batch shape) {
  return detail::explain_choice<detail::reduce::chooser<detail::input_of<In>, detail::unwrapped<Out>, Op, Transform>>(
      "reduce", gpu, t, shape);
}

/// The path and policy that a target gets for one very long row.
template <class In, class Out, class Op = plus, class Transform = detail::unchanged>
static text explain_reduce(target t) {
  return detail::explain_typical_choice<
      detail::reduce::chooser<detail::input_of<In>, detail::unwrapped<Out>, Op, Transform>>(t, batch(1 << 30));
}

ARCHPOLICY_DETAIL_END_NAMESPACE
