// Reductions and scans of runs. A run is a longest stretch of consecutive keys that are each `==` to the next.
//
// The inputs and outputs are device pointers or random access iterators. The accumulator follows the type of `out`, and
// `op` must be associative but need not be commutative. Each call has two forms, as in reduce.cuh: with the caller's
// scratch, or with the stream-ordered pool's. The same call on the same device gives the same bits on every run.
#pragma once

#include <archpolicy/by_key/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Writes each run's last key and the total of its values, and the number of runs to `*count_out`.
template <class Keys, class In, class KeysOut, class Out, class Count, class Op>
[[nodiscard]] static status reduce_by_key(void* scratch, std::size_t& scratch_bytes, Keys keys, In in, KeysOut keys_out,
                                          Out out, Count count_out, std::int64_t length, Op op,
                                          cudaStream_t stream = nullptr) {
  using result = detail::result_under<In, Out, Op>;
  return detail::by_key::enqueue<result>("reduce_by_key", {scratch, scratch_bytes}, keys, in,
                                         detail::by_key::runs_to(keys_out, out, count_out), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op), stream);
}
template <class Keys, class In, class KeysOut, class Out, class Count, class Op>
[[nodiscard]] static status reduce_by_key(Keys keys, In in, KeysOut keys_out, Out out, Count count_out,
                                          std::int64_t length, Op op, cudaStream_t stream = nullptr) {
  using result = detail::result_under<In, Out, Op>;
  return detail::by_key::enqueue<result>("reduce_by_key", detail::scratch(stream), keys, in,
                                         detail::by_key::runs_to(keys_out, out, count_out), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op), stream);
}

/// The same with each run's length for its total.
template <class Keys, class KeysOut, class Out, class Count>
[[nodiscard]] static status run_length_encode(void* scratch, std::size_t& scratch_bytes, Keys keys, KeysOut keys_out,
                                              Out out, Count count_out, std::int64_t length,
                                              cudaStream_t stream = nullptr) {
  using result = detail::item_or<Out, std::int64_t>;
  return detail::by_key::enqueue<result>("run_length_encode", {scratch, scratch_bytes}, keys, detail::ones{},
                                         detail::by_key::runs_to(keys_out, out, count_out), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(plus{}), stream);
}
template <class Keys, class KeysOut, class Out, class Count>
[[nodiscard]] static status run_length_encode(Keys keys, KeysOut keys_out, Out out, Count count_out,
                                              std::int64_t length, cudaStream_t stream = nullptr) {
  using result = detail::item_or<Out, std::int64_t>;
  return detail::by_key::enqueue<result>("run_length_encode", detail::scratch(stream), keys, detail::ones{},
                                         detail::by_key::runs_to(keys_out, out, count_out), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(plus{}), stream);
}

/// `inclusive_scan` of each run's values. `out` may be `in` or `keys`, and must not otherwise overlap them.
template <class Keys, class In, class Out, class Op>
[[nodiscard]] static status inclusive_scan_by_key(void* scratch, std::size_t& scratch_bytes, Keys keys, In in, Out out,
                                                  std::int64_t length, Op op, cudaStream_t stream = nullptr) {
  using result = detail::result_under<In, Out, Op>;
  return detail::by_key::enqueue<result>("inclusive_scan_by_key", {scratch, scratch_bytes}, keys, in,
                                         detail::by_key::items_to(out, false), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op), stream);
}
template <class Keys, class In, class Out, class Op>
[[nodiscard]] static status inclusive_scan_by_key(Keys keys, In in, Out out, std::int64_t length, Op op,
                                                  cudaStream_t stream = nullptr) {
  using result = detail::result_under<In, Out, Op>;
  return detail::by_key::enqueue<result>("inclusive_scan_by_key", detail::scratch(stream), keys, in,
                                         detail::by_key::items_to(out, false), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op), stream);
}

/// The same for `exclusive_scan`. Each run starts from `init`.
template <class Keys, class In, class Out, class Op, class Init>
[[nodiscard]] static status exclusive_scan_by_key(void* scratch, std::size_t& scratch_bytes, Keys keys, In in, Out out,
                                                  std::int64_t length, Op op, Init init,
                                                  cudaStream_t stream = nullptr) {
  using result = detail::item_or<Out, Init>;
  return detail::by_key::enqueue<result>("exclusive_scan_by_key", {scratch, scratch_bytes}, keys, in,
                                         detail::by_key::items_to(out, true), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op, init), stream);
}
template <class Keys, class In, class Out, class Op, class Init>
[[nodiscard]] static status exclusive_scan_by_key(Keys keys, In in, Out out, std::int64_t length, Op op, Init init,
                                                  cudaStream_t stream = nullptr) {
  using result = detail::item_or<Out, Init>;
  return detail::by_key::enqueue<result>("exclusive_scan_by_key", detail::scratch(stream), keys, in,
                                         detail::by_key::items_to(out, true), length, detail::is_equal{},
                                         detail::make_segmented_scan<result>(op, init), stream);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
