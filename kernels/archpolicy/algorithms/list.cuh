// The one list of algorithms. `explain_algorithms`, the tuner, and the tests of choosers, policies, spills and launches
// loop over it. An entry stands for a typical call on items of type `T`, and has:
//
//   name
//   takes<T>            Whether there is such a call.
//   route<T>            Its chooser, or its only path.
//   problem<T>(shape)   Its problem for a batch.
#pragma once

#include <archpolicy/by_key/enqueue.cuh>
#include <archpolicy/reduce/enqueue.cuh>
#include <archpolicy/reduce/segments_path.cuh>
#include <archpolicy/sample/enqueue.cuh>
#include <archpolicy/scan/enqueue.cuh>
#include <archpolicy/scan/segments_path.cuh>
#include <archpolicy/select/enqueue.cuh>
#include <archpolicy/sort/compared.cuh>
#include <archpolicy/sort/enqueue.cuh>
#include <archpolicy/topk/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::algorithms {

struct keep_left {
  template <class T>
  __device__ T operator()(const T& left, const T&) const {
    return left;
  }
};

struct is_less {
  template <class T>
  __device__ bool operator()(const T& left, const T& right) const {
    return left < right;
  }
};

// A sum of numbers, and any operator on other items.
template <class T>
using op_for = std::conditional_t<has_order_key<T>, plus, keep_left>;
using offsets = segments<const int*>;

struct on_rows {
  template <class T>
  static constexpr bool takes = true;
  template <class T>
  static batch problem(const batch& shape) {
    return shape;
  }
};

struct on_one_array : on_rows {
  template <class T>
  static batch problem(const batch& shape) {
    return shape.items();
  }
};

struct on_segments : on_rows {
  template <class T>
  static batch problem(const batch& shape) {
    return shape.rows;
  }
};

template <class Base>
struct of_numbers : Base {
  template <class T>
  static constexpr bool takes = has_order_key<T>;
};

struct reduce_entry : on_rows {
  static constexpr const char* name = "reduce";
  template <class T>
  using route = reduce::chooser<const T*, T*, op_for<T>>;
};

struct argmax_entry : of_numbers<on_rows> {
  static constexpr const char* name = "argmax";
  template <class T>
  using route = reduce::chooser<const T*, T*, reduce::largest<>>;
};

struct scan_entry : on_rows {
  static constexpr const char* name = "scan";
  template <class T>
  using route = scan::chooser<const T*, T*, op_for<T>>;
};

struct select_entry : on_one_array {
  static constexpr const char* name = "select";
  template <class T>
  using route =
      select::chooser<select::selector_for<select::kind::keep, const T*, const char*, T*, int*, select::is_set>>;
};

struct reduce_by_key_entry : on_one_array {
  static constexpr const char* name = "reduce_by_key";
  template <class T>
  using route =
      by_key::chooser<by_key::keyed<const int*, const T*, by_key::to_runs<int*, T*, int*>, is_equal, op_for<T>, T>>;
};

struct scan_by_key_entry : on_one_array {
  static constexpr const char* name = "scan_by_key";
  template <class T>
  using route =
      by_key::chooser<by_key::keyed<const long long*, const T*, by_key::to_items<T*>, is_equal, op_for<T>, T>>;
};

struct segment_reduce_entry : on_segments {
  static constexpr const char* name = "reduce of segments";
  template <class T>
  using route = reduce::reduce_segments<reduce::segment_reducer<const T*, T*, offsets, op_for<T>, unchanged, T>>;
};

struct segment_argmax_entry : of_numbers<on_segments> {
  static constexpr const char* name = "argmax of segments";
  template <class T>
  using route = reduce::reduce_segments<reduce::segment_extreme<const T*, reduce::to_values_and_indices<T*, int>,
                                                                offsets, int, reduce::ranked_order<T, true>>>;
};

struct segment_scan_entry : on_segments {
  static constexpr const char* name = "scan of segments";
  template <class T>
  using route = scan::scan_segments<scan::segment_scanner<const T*, T*, offsets, op_for<T>, T>>;
};

// The sorts carry a 32-bit value with each key.
struct sort_entry : of_numbers<on_rows> {
  static constexpr const char* name = "sort";
  template <class T>
  using route = sort::chooser<sort::keys_of<T>, std::uint32_t>;
  template <class T>
  static sort::problem problem(const batch& shape) {
    return {shape, sizeof(T), false, false};
  }
};

struct segment_sort_entry : of_numbers<on_rows> {
  static constexpr const char* name = "sort of segments";
  template <class T>
  using route = sort::sort_segments<sort::keys_of<T>, std::uint32_t, sort::segment_spans<const int*, const int*>>;
  template <class T>
  static sort::problem problem(const batch& shape) {
    return {shape.items(), sizeof(T), false, false, shape.rows};
  }
};

// Its kernel is much the same for any key, so one size stands for all.
struct compared_sort_entry : on_one_array {
  static constexpr const char* name = "sort by a comparator";
  template <class T>
  static constexpr bool takes = std::is_arithmetic_v<T> && sizeof(T) == 8;
  template <class T>
  using route = typename sort::any_sort<sample_sort::compared<is_less>, T*, T*, int*, int*>::path;
};

struct sample_entry : on_rows {
  static constexpr const char* name = "sample";
  template <class T>
  static constexpr bool takes = sample::is_logit<T>;
  template <class T>
  using route = sample::sample_rows<T>;
};

struct topk_entry : of_numbers<on_rows> {
  static constexpr const char* name = "topk";
  static constexpr std::int64_t usual_k = 50;
  template <class T>
  using route = topk::chooser<T>;
  template <class T>
  static topk::problem problem(const batch& shape) {
    return {shape, min_of(usual_k, shape.length)};
  }
};

template <class... Entries>
struct list {
  // Calls `visit(entry)` for each that takes a `T`.
  template <class T, class Visit>
  static void for_each(Visit visit) {
    const auto if_taken = [&](auto entry) {
      if constexpr (decltype(entry)::template takes<T>) visit(entry);
    };
    (if_taken(Entries{}), ...);
  }
};

using all = list<reduce_entry, argmax_entry, scan_entry, select_entry, reduce_by_key_entry, scan_by_key_entry,
                 segment_reduce_entry, segment_argmax_entry, segment_scan_entry, sort_entry, segment_sort_entry,
                 compared_sort_entry, topk_entry, sample_entry>;

}  // namespace detail::algorithms
ARCHPOLICY_DETAIL_END_NAMESPACE
