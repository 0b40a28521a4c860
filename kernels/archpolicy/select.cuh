// Stable selection from an array. Each call leaves the number of items that it kept in `*count_out`, in device memory.
//
// The inputs and outputs are device pointers or random access iterators. `out` may be `in`, except in a partition, and
// must not otherwise overlap an input. A predicate sees each item once, and nothing else. Each call has two forms, as
// in reduce.cuh: with the caller's scratch, or with the stream-ordered pool's.
#pragma once

#include <archpolicy/select/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Keeps the items for which `predicate(item)` is true.
template <class In, class Out, class Count, class Predicate>
[[nodiscard]] static status select_if(void* scratch, std::size_t& scratch_bytes, In in, Out out, Count count_out,
                                      std::int64_t length, Predicate predicate, cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::keep>("select_if", {scratch, scratch_bytes}, in, detail::ones{},
                                                             out, count_out, length, predicate, stream);
}
template <class In, class Out, class Count, class Predicate>
[[nodiscard]] static status select_if(In in, Out out, Count count_out, std::int64_t length, Predicate predicate,
                                      cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::keep>("select_if", detail::scratch(stream), in, detail::ones{},
                                                             out, count_out, length, predicate, stream);
}

/// Keeps the items whose flags convert to true.
template <class In, class Flags, class Out, class Count>
[[nodiscard]] static status select_flagged(void* scratch, std::size_t& scratch_bytes, In in, Flags flags, Out out,
                                           Count count_out, std::int64_t length, cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::keep>("select_flagged", {scratch, scratch_bytes}, in, flags, out,
                                                             count_out, length, detail::select::is_set{}, stream);
}
template <class In, class Flags, class Out, class Count>
[[nodiscard]] static status select_flagged(In in, Flags flags, Out out, Count count_out, std::int64_t length,
                                           cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::keep>("select_flagged", detail::scratch(stream), in, flags, out,
                                                             count_out, length, detail::select::is_set{}, stream);
}

/// Keeps the first item, and each that is not `==` to the one before it.
template <class In, class Out, class Count>
[[nodiscard]] static status unique(void* scratch, std::size_t& scratch_bytes, In in, Out out, Count count_out,
                                   std::int64_t length, cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::unique>("unique", {scratch, scratch_bytes}, in, detail::ones{},
                                                               out, count_out, length, detail::is_equal{}, stream);
}
template <class In, class Out, class Count>
[[nodiscard]] static status unique(In in, Out out, Count count_out, std::int64_t length,
                                   cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::unique>("unique", detail::scratch(stream), in, detail::ones{},
                                                               out, count_out, length, detail::is_equal{}, stream);
}

/// `select_if`, and the other items follow in reverse order, as in CUB: the first of them is `out[length - 1]`.
template <class In, class Out, class Count, class Predicate>
[[nodiscard]] static status partition_if(void* scratch, std::size_t& scratch_bytes, In in, Out out, Count count_out,
                                         std::int64_t length, Predicate predicate, cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::partition>(
      "partition_if", {scratch, scratch_bytes}, in, detail::ones{}, out, count_out, length, predicate, stream);
}
template <class In, class Out, class Count, class Predicate>
[[nodiscard]] static status partition_if(In in, Out out, Count count_out, std::int64_t length, Predicate predicate,
                                         cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::partition>(
      "partition_if", detail::scratch(stream), in, detail::ones{}, out, count_out, length, predicate, stream);
}

/// The same for `select_flagged`.
template <class In, class Flags, class Out, class Count>
[[nodiscard]] static status partition_flagged(void* scratch, std::size_t& scratch_bytes, In in, Flags flags, Out out,
                                              Count count_out, std::int64_t length, cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::partition>("partition_flagged", {scratch, scratch_bytes}, in,
                                                                  flags, out, count_out, length,
                                                                  detail::select::is_set{}, stream);
}
template <class In, class Flags, class Out, class Count>
[[nodiscard]] static status partition_flagged(In in, Flags flags, Out out, Count count_out, std::int64_t length,
                                              cudaStream_t stream = nullptr) {
  return detail::select::enqueue<detail::select::kind::partition>("partition_flagged", detail::scratch(stream), in,
                                                                  flags, out, count_out, length,
                                                                  detail::select::is_set{}, stream);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
