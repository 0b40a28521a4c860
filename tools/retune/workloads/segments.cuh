// A sum, an argmax or a prefix sum of segments of `T`.
#pragma once

#include <archpolicy/algorithms/list.cuh>

#include "offsets.cuh"
#include "paths.cuh"
#include "row_checks.cuh"

namespace bench {
namespace {

enum class on_segments { sum, argmax, scan };

template <class T, on_segments What>
struct wrong_in_segment {
  const T* in;
  const T* out;
  const int* indices;
  const int* offsets;
  int count;

  __device__ bool operator()(std::int64_t i) const {
    if (What == on_segments::sum) {
      return static_cast<double>(out[i]) != small_level(offsets[i + 1] - 1) - small_level(offsets[i] - 1);
    }
    const int segment = segment_of(offsets, count, i);
    const int begin = offsets[segment];
    if (What == on_segments::scan) return static_cast<double>(out[i]) != small_level(i) - small_level(begin - 1);
    const std::int64_t best = begin + std::int64_t{indices[segment]};
    if (best < begin || best >= offsets[segment + 1]) return true;
    return i < best ? !(in[i] < out[segment]) : i == best ? !(in[i] == out[segment]) : out[segment] < in[i];
  }
};

template <class T, on_segments What>
class segments_workload {
  using entry = std::conditional_t<
      What == on_segments::sum, archpolicy::detail::algorithms::segment_reduce_entry,
      std::conditional_t<What == on_segments::argmax, archpolicy::detail::algorithms::segment_argmax_entry,
                         archpolicy::detail::algorithms::segment_scan_entry>>;

 public:
  using route = typename entry::template route<T>;
  using problem = segment_shape;

  explicit segments_workload(std::int64_t most_bytes) : in_(most_bytes / sizeof(T)), out_(in_.size()) {
    fill(in_.get(), in_.size(), std::conditional_t<What == on_segments::argmax, random_item<T>, small_step<T>>{});
  }

  void reset(const problem& p) {
    fill(offsets_.get(), p.count + 1, p);
    out_.poison(std::max(p.count, p.all_items()));
    indices_.poison(p.count);
  }

  template <class Route>
  archpolicy::status run(const problem& p) {
    using job = typename route::job;
    const archpolicy::segments<const int*> shape(p.count, offsets_.get());
    const auto sum = archpolicy::detail::make_segmented_scan<T>(archpolicy::plus{});
    if constexpr (What == on_segments::argmax) {
      return run_in<Route>(scratch_, archpolicy::batch(p.count),
                           job{in_.get(), {out_.get(), indices_.get()}, shape, {}});
    } else if constexpr (What == on_segments::sum) {
      return run_in<Route>(scratch_, archpolicy::batch(p.count), job{in_.get(), out_.get(), shape, sum, {}, 0});
    } else {
      return run_in<Route>(scratch_, archpolicy::batch(p.count), job{in_.get(), out_.get(), shape, sum, false});
    }
  }

  bool check(const problem& p) const {
    return none_wrong(What == on_segments::sum ? p.count : p.all_items(),
                      wrong_in_segment<T, What>{in_.get(), out_.get(), indices_.get(), offsets_.get(), p.count});
  }

 private:
  array<T> in_;
  array<T> out_;
  array<int> offsets_{4 * most_drawn_rows};
  array<int> indices_{4 * most_drawn_rows};
  array<char> scratch_{32 << 20};
};

}  // namespace
}  // namespace bench
