// Exact top-k of an array, or of each row of a batch.
//
// There is one total order: NaN of either sign ranks above +inf, -0 equals +0, and a tie goes to the lower index. So
// the selected set is the same on every run, path, policy and GPU, and sorted output is the same bit for bit.
#pragma once

#include <archpolicy/topk/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Writes the k largest items of each row to `values`, and their positions in the row to `indices`: `k` of each for
/// each row, densely. Either may be null. `indices` points to integers of 32 or 64 bits. Values keep their bits.
///
/// `in` is a pointer or an iterator, whose item `row * stride + column` is read; a function object, which is called as
/// `in(row, column)`; or any of those `masked`. An item may be read more than once, and must be the same each time.
///
/// With a null `scratch` it only sets `scratch_bytes`. It never synchronises or allocates, and can be captured in a
/// graph. A bad argument gives a status that names it, and nothing is written.
template <class In, class Indices>
[[nodiscard]] static status topk(void* scratch, std::size_t& scratch_bytes, In in, detail::topk::values_for<In> values,
                                 Indices indices, batch shape, std::int64_t k, const topk_options& options = {},
                                 cudaStream_t stream = nullptr) {
  detail::scratch memory(scratch, scratch_bytes);
  return detail::topk::enqueue({memory, stream}, in, values, indices, shape, k, options);
}

/// The same with scratch from the stream-ordered pool, for the calls that need any.
template <class In, class Indices>
[[nodiscard]] static status topk(In in, detail::topk::values_for<In> values, Indices indices, batch shape,
                                 std::int64_t k, const topk_options& options = {}, cudaStream_t stream = nullptr) {
  detail::scratch memory(stream);
  return detail::topk::enqueue({memory, stream}, in, values, indices, shape, k, options);
}

/// Both forms for segments of any input. A segment is cut to `max_length`, so give the input's size or a tighter bound,
/// which can save launches. Past 2^31, each segment needs scratch in proportion to that bound. Positions count from a
/// segment's beginning, and columns from the input's.
template <class In, class Indices, class Begins, class Ends>
[[nodiscard]] static status topk(void* scratch, std::size_t& scratch_bytes, In in, detail::topk::values_for<In> values,
                                 Indices indices, std::int64_t max_length, const segments<Begins, Ends>& shape,
                                 std::int64_t k, const topk_options& options = {}, cudaStream_t stream = nullptr) {
  detail::scratch memory(scratch, scratch_bytes);
  return detail::topk::enqueue({memory, stream}, in, values, indices, {shape.count, max_length}, k, options,
                               detail::unwrap_segments(shape));
}
template <class In, class Indices, class Begins, class Ends>
[[nodiscard]] static status topk(In in, detail::topk::values_for<In> values, Indices indices, std::int64_t max_length,
                                 const segments<Begins, Ends>& shape, std::int64_t k, const topk_options& options = {},
                                 cudaStream_t stream = nullptr) {
  detail::scratch memory(stream);
  return detail::topk::enqueue({memory, stream}, in, values, indices, {shape.count, max_length}, k, options,
                               detail::unwrap_segments(shape));
}

/// With no GPU at hand: the path and policy that a call takes when `gpu` has loaded the code for `t`, and the
/// thresholds that chose the path.
template <class T, class Index = int>
static path_choice explain_topk(const device& gpu, target t, batch shape, std::int64_t k,
                                const topk_options& options = {}) {
  const auto args = detail::topk::describe<T, Index>({}, nullptr, nullptr, shape, k, options);
  if (status valid = detail::topk::check_sizes(args, options); !valid.ok()) return detail::no_path(valid.message());
  if (shape.rows == 0 || k == 0) return detail::no_path("topk: there is nothing to select, so no path runs");
  return detail::explain_choice<detail::topk::chooser<T, Index>>("topk", gpu, t,
                                                                 detail::topk::problem_of(args, options));
}

/// The path and policy that a target gets for a few rows of about 2^20 items.
template <class T, class Index = int>
static text explain_topk(target t) {
  return detail::explain_typical_choice<detail::topk::chooser<T, Index>>(
      t, detail::topk::problem{{8, 1 << 20}, 50, false, sizeof(Index)});
}

ARCHPOLICY_DETAIL_END_NAMESPACE
