// Stable sorts of an array, of each row of a batch, or of each segment of an array.
//
// Without a comparator, keys are integers or floats of 8 to 64 bits. Floats have top-k's order: all NaNs are equal and
// rank above +inf, and -0 equals +0. Every key keeps its bits. An output is laid out as its input is, and its gaps are
// left alone. It may be that input, and must not otherwise overlap any array. Each call has two forms, as in
// reduce.cuh: with the caller's scratch, or with the stream-ordered pool's.
//
// Segments must be disjoint, and lie within the first `items` of the arrays.
#pragma once

#include <archpolicy/sort/compared.cuh>
#include <archpolicy/sort/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Sorts keys.
template <class Key>
[[nodiscard]] static status sort_keys(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                      batch shape, const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::keys({scratch, scratch_bytes}, keys_in, keys_out, shape, detail::sort::no_segments{}, options,
                            stream);
}
template <class Key>
[[nodiscard]] static status sort_keys(const Key* keys_in, Key* keys_out, batch shape, const sort_options& options = {},
                                      cudaStream_t stream = nullptr) {
  return detail::sort::keys(detail::scratch(stream), keys_in, keys_out, shape, detail::sort::no_segments{}, options,
                            stream);
}
template <class Key, class Begins, class Ends>
[[nodiscard]] static status sort_keys(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                      std::int64_t items, const segments<Begins, Ends>& shape,
                                      const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::keys({scratch, scratch_bytes}, keys_in, keys_out, batch(items), shape, options, stream);
}
template <class Key, class Begins, class Ends>
[[nodiscard]] static status sort_keys(const Key* keys_in, Key* keys_out, std::int64_t items,
                                      const segments<Begins, Ends>& shape, const sort_options& options = {},
                                      cudaStream_t stream = nullptr) {
  return detail::sort::keys(detail::scratch(stream), keys_in, keys_out, batch(items), shape, options, stream);
}

/// Sorts keys, and moves each value with its key. A value is of any trivially copyable type, but can be sorted in place
/// only if its size is its alignment and at most 8 bytes.
template <class Key, class Value>
[[nodiscard]] static status sort_pairs(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                       const Value* values_in, Value* values_out, batch shape,
                                       const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::pairs({scratch, scratch_bytes}, keys_in, keys_out, values_in, values_out, shape,
                             detail::sort::no_segments{}, options, stream);
}
template <class Key, class Value>
[[nodiscard]] static status sort_pairs(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                                       batch shape, const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::pairs(detail::scratch(stream), keys_in, keys_out, values_in, values_out, shape,
                             detail::sort::no_segments{}, options, stream);
}
template <class Key, class Value, class Begins, class Ends>
[[nodiscard]] static status sort_pairs(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                       const Value* values_in, Value* values_out, std::int64_t items,
                                       const segments<Begins, Ends>& shape, const sort_options& options = {},
                                       cudaStream_t stream = nullptr) {
  return detail::sort::pairs({scratch, scratch_bytes}, keys_in, keys_out, values_in, values_out, batch(items), shape,
                             options, stream);
}
template <class Key, class Value, class Begins, class Ends>
[[nodiscard]] static status sort_pairs(const Key* keys_in, Key* keys_out, const Value* values_in, Value* values_out,
                                       std::int64_t items, const segments<Begins, Ends>& shape,
                                       const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::pairs(detail::scratch(stream), keys_in, keys_out, values_in, values_out, batch(items), shape,
                             options, stream);
}

/// Sorts one array by `less(a, b)`. The arrays are pointers or random access iterators, and the outputs are read too.
/// If `less` is no strict weak order, each item is still there once, in any order.
template <class In, class Out, class Less, detail::sort::if_comparator<Less> = 0>
[[nodiscard]] static status sort_keys(void* scratch, std::size_t& scratch_bytes, In keys_in, Out keys_out,
                                      std::int64_t length, Less less, cudaStream_t stream = nullptr) {
  return detail::sort::by_comparator("sort_keys", {scratch, scratch_bytes}, keys_in, keys_out, detail::sort::no_values,
                                     detail::sort::no_values, length, less, stream);
}
template <class In, class Out, class Less, detail::sort::if_comparator<Less> = 0>
[[nodiscard]] static status sort_keys(In keys_in, Out keys_out, std::int64_t length, Less less,
                                      cudaStream_t stream = nullptr) {
  return detail::sort::by_comparator("sort_keys", detail::scratch(stream), keys_in, keys_out, detail::sort::no_values,
                                     detail::sort::no_values, length, less, stream);
}
template <class In, class Out, class ValuesIn, class ValuesOut, class Less, detail::sort::if_comparator<Less> = 0>
[[nodiscard]] static status sort_pairs(void* scratch, std::size_t& scratch_bytes, In keys_in, Out keys_out,
                                       ValuesIn values_in, ValuesOut values_out, std::int64_t length, Less less,
                                       cudaStream_t stream = nullptr) {
  return detail::sort::by_comparator("sort_pairs", {scratch, scratch_bytes}, keys_in, keys_out, values_in, values_out,
                                     length, less, stream);
}
template <class In, class Out, class ValuesIn, class ValuesOut, class Less, detail::sort::if_comparator<Less> = 0>
[[nodiscard]] static status sort_pairs(In keys_in, Out keys_out, ValuesIn values_in, ValuesOut values_out,
                                       std::int64_t length, Less less, cudaStream_t stream = nullptr) {
  return detail::sort::by_comparator("sort_pairs", detail::scratch(stream), keys_in, keys_out, values_in, values_out,
                                     length, less, stream);
}

/// Sorts keys, and gives the position that each had in its row or segment.
template <class Key, class Index>
[[nodiscard]] static status sort_indices(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                         Index* indices, batch shape, const sort_options& options = {},
                                         cudaStream_t stream = nullptr) {
  return detail::sort::indices({scratch, scratch_bytes}, keys_in, keys_out, indices, shape, detail::sort::no_segments{},
                               options, stream);
}
template <class Key, class Index>
[[nodiscard]] static status sort_indices(const Key* keys_in, Key* keys_out, Index* indices, batch shape,
                                         const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::indices(detail::scratch(stream), keys_in, keys_out, indices, shape, detail::sort::no_segments{},
                               options, stream);
}
template <class Key, class Index, class Begins, class Ends>
[[nodiscard]] static status sort_indices(void* scratch, std::size_t& scratch_bytes, const Key* keys_in, Key* keys_out,
                                         Index* indices, std::int64_t items, const segments<Begins, Ends>& shape,
                                         const sort_options& options = {}, cudaStream_t stream = nullptr) {
  return detail::sort::indices({scratch, scratch_bytes}, keys_in, keys_out, indices, batch(items), shape, options,
                               stream);
}
template <class Key, class Index, class Begins, class Ends>
[[nodiscard]] static status sort_indices(const Key* keys_in, Key* keys_out, Index* indices, std::int64_t items,
                                         const segments<Begins, Ends>& shape, const sort_options& options = {},
                                         cudaStream_t stream = nullptr) {
  return detail::sort::indices(detail::scratch(stream), keys_in, keys_out, indices, batch(items), shape, options,
                               stream);
}

/// With no GPU at hand: the path and policy that a sort of this batch takes when `gpu` has loaded the code for `t`, and
/// the thresholds that chose the path. `Value` is that of the values or indices, or `void` for keys alone.
template <class Key, class Value = void>
static path_choice explain_sort(const device& gpu, target t, batch shape, const sort_options& options = {}) {
  return detail::sort::explain<Key, std::conditional_t<std::is_void_v<Value>, detail::no_value, Value>>(gpu, t, shape,
                                                                                                        options);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
