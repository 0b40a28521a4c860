// The shape of an input whose parts have lengths that only the device knows.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/host/arguments.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Segment i holds the items from `begins[i]` up to `ends[i]`, and is empty if `ends[i] <= begins[i]`. The offsets are
/// integers behind device pointers or iterators. The host never reads them, and nothing checks them against the input.
template <class Begins, class Ends = Begins>
struct segments {
  std::int64_t count;
  Begins begins;
  Ends ends;

  /// From `segment_count + 1` offsets: each segment ends where the next begins.
  template <class Count>
  constexpr segments(Count segment_count, Begins offsets) : count(segment_count), begins(offsets), ends(offsets + 1) {}
  template <class Count>
  constexpr segments(Count segment_count, Begins begin_offsets, Ends end_offsets)
      : count(segment_count), begins(begin_offsets), ends(end_offsets) {}
};

namespace detail {

// With pointers for contiguous iterators, so that all of those share their kernels.
template <class Begins, class Ends>
segments<input_of<Begins>, input_of<Ends>> unwrap_segments(const segments<Begins, Ends>& shape) {
  static_assert(std::is_integral_v<item_of<Begins>> && std::is_integral_v<item_of<Ends>>,
                "archpolicy: the offsets of segments must be integers");
  return {shape.count, detail::unwrap(shape.begins), detail::unwrap(shape.ends)};
}

template <class Begins, class Ends>
status check_segments(const char* algorithm, const segments<Begins, Ends>& shape, bool is_query) {
  if (shape.count < 0 || shape.count > max_items) {
    return bad_argument("%s: the count of segments is %jd, and must be from 0 to 2^48", algorithm, shape.count);
  }
  const bool is_used = !is_query && shape.count > 0;
  if (status valid = detail::check_pointer(algorithm, "begins", shape.begins, is_used); !valid.ok()) return valid;
  return detail::check_pointer(algorithm, "ends", shape.ends, is_used);
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
