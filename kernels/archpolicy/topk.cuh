// Exact top-k of an array, or of each row of a batch.
//
// There is one total order: NaN of either sign ranks above +inf, -0 equals +0, and a tie goes to the lower index. So
// the selected set is the same on every run, path, policy and GPU, and sorted output is the same bit for bit.
#pragma once

#include <archpolicy/topk/arguments.cuh>
#include <archpolicy/topk/choose.cuh>

namespace archpolicy {

namespace kernels_detail::topk {

// An output that may also be a plain `nullptr`.
template <class T>
using or_null = std::common_type_t<T>*;

// The type of the indices, or 64 bits if there are none.
template <class Indices>
using index_of = std::conditional_t<std::is_null_pointer_v<Indices>, std::int64_t, std::remove_pointer_t<Indices>>;

template <class Family, class T, class Index>
static status enqueue(scratch& memory, const T* in, T* values, Index* indices, const batch& shape, std::int64_t k,
                      const topk_options& options, const topk_overrides& overrides, cudaStream_t stream) {
  const call<T, position_for<Index>> request{describe(in, values, indices, shape, k, options),
                                             options.sorted,
                                             std::is_void_v<Family>,
                                             overrides,
                                             memory,
                                             stream};
  if (status checked = check_sizes(request.whole, options); !checked.ok()) return checked;
  if (overrides.blocks_per_row < 0) return bad_argument("topk: blocks_per_row is %d", overrides.blocks_per_row);
  if (shape.rows == 0 || k == 0) return {};
  if (!memory.is_query()) {
    if (status checked = check_pointers(request.whole); !checked.ok()) return checked;
  }
  if constexpr (std::is_void_v<Family>) {
    return choose_path<T, Index>(request);
  } else {
    return take_path<Family>(request);
  }
}

// `topk` on the path `Family` alone, which declines a problem that it cannot take. With `void` the path is chosen.
template <class Family, class T, class Indices>
[[nodiscard]] static status topk_with(const topk_overrides& overrides, void* data, std::size_t& bytes, const T* in,
                                      or_null<T> values, Indices indices, batch shape, std::int64_t k,
                                      const topk_options& options = {}, cudaStream_t stream = nullptr) {
  scratch memory(data, bytes);
  index_of<Indices>* const typed = indices;
  return enqueue<Family>(memory, in, values, typed, shape, k, options, overrides, stream);
}

}  // namespace kernels_detail::topk

/// Writes the k largest items of each row to `values`, and their positions in the row to `indices`: `k` of each for
/// each row, densely. Either may be null. `indices` points to signed integers of 32 or 64 bits. Values keep their bits.
///
/// With a null `scratch` it only sets `scratch_bytes`. It never synchronises or allocates, and can be captured in a
/// graph. A bad argument gives a status that names it, and nothing is written.
template <class T, class Indices>
[[nodiscard]] static status topk(void* scratch, std::size_t& scratch_bytes, const T* in,
                                 kernels_detail::topk::or_null<T> values, Indices indices, batch shape, std::int64_t k,
                                 const topk_options& options = {}, cudaStream_t stream = nullptr) {
  return kernels_detail::topk::topk_with<void>({}, scratch, scratch_bytes, in, values, indices, shape, k, options,
                                               stream);
}

/// The same with scratch from the stream-ordered pool, for the calls that need any.
template <class T, class Indices>
[[nodiscard]] static status topk(const T* in, kernels_detail::topk::or_null<T> values, Indices indices, batch shape,
                                 std::int64_t k, const topk_options& options = {}, cudaStream_t stream = nullptr) {
  kernels_detail::scratch memory(stream);
  kernels_detail::topk::index_of<Indices>* const typed = indices;
  return kernels_detail::topk::enqueue<void>(memory, in, values, typed, shape, k, options, {}, stream);
}

/// With no GPU at hand: the path and policy that a target gets for a few rows of about 2^20 items.
template <class T, class Index = int>
static text explain_topk(target t) {
  return explain<kernels_detail::topk::topk_cluster<T>, kernels_detail::topk::topk_grid<T, Index>>(t);
}

}  // namespace archpolicy
