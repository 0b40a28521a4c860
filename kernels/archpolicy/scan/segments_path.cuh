// Scans over segments: their job, their path and the checks of their arguments.
#pragma once

#include <archpolicy/common/segments/path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Segments, class Op, class Result>
struct segment_scanner {
  using partial = accumulator_of<Result, Op>;
  static constexpr bool is_scan = true;
  static constexpr bool commutes = is_number_sum<Result, Op>;
  static constexpr const char* type_class =
      is_tuned_call<In, Out, Result> && is_number_sum<Result, Op> ? type_class_of<Result>() : nullptr;

  In in;
  Out out;
  Segments shape;
  segmented_scan_for<Result, Op> scan;
  bool is_exclusive;

  __device__ partial term(const item_of<In>& item, std::int64_t) const {
    return detail::to_accumulator<Result, Op>(item);
  }

  __device__ Op in_order() const { return scan.combine; }

  __device__ Result result(const partial& total) const { return detail::convert<Result>(total); }
};

template <class Job>
struct scan_segments : segments_path<Job> {
  static constexpr const char* name = "scan_segments";
};

// `in` and `out` may be null, since all the segments may be empty.
template <class Result, class In, class Out, class Begins, class Ends, class Scan>
static status enqueue_segments(const char* algorithm, scratch& memory, In in, Out out,
                               const segments<Begins, Ends>& given, const Scan& scan, bool is_exclusive,
                               cudaStream_t stream) {
  using shape = decltype(detail::unwrap_segments(given));
  using job_type = segment_scanner<input_of<In>, unwrapped<Out>, shape, decltype(scan.combine), Result>;
  const job_type job{detail::unwrap(in), detail::unwrap(out), detail::unwrap_segments(given), scan, is_exclusive};
  if (status valid = detail::check_segments(algorithm, job.shape, memory.is_query()); !valid.ok()) return valid;
  if (status valid = detail::check_alignment(algorithm, "in", job.in); !valid.ok()) return valid;
  if (status valid = detail::check_alignment(algorithm, "out", job.out); !valid.ok()) return valid;
  return detail::run_path<scan_segments<job_type>>(batch(given.count), job, {memory, stream});
}

template <class In, class Out, class Begins, class Ends, class Op, class Init>
static status from_init(const char* algorithm, scratch&& memory, In in, Out out, const segments<Begins, Ends>& shape,
                        Op op, const Init& init, bool is_exclusive, cudaStream_t stream) {
  using result = item_or<Out, Init>;
  return scan::enqueue_segments<result>(algorithm, memory, in, out, shape,
                                        detail::make_segmented_scan<result>(op, init), is_exclusive, stream);
}

template <class In, class Out, class Begins, class Ends, class Op>
static status inclusive(const char* algorithm, scratch&& memory, In in, Out out, const segments<Begins, Ends>& shape,
                        Op op, cudaStream_t stream) {
  using result = result_under<In, Out, Op>;
  return scan::enqueue_segments<result>(algorithm, memory, in, out, shape, detail::make_segmented_scan<result>(op),
                                        false, stream);
}

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
