// Checks a scan's arguments and hands them to the chooser.
#pragma once

#include <archpolicy/scan/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// Whether one block's results could land on items that another has yet to read. Rows with gaps may interleave.
template <class In, class Out>
bool overlap([[maybe_unused]] In in, [[maybe_unused]] Out out, [[maybe_unused]] const batch& shape) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    const auto from = reinterpret_cast<std::uintptr_t>(in);
    const auto to = reinterpret_cast<std::uintptr_t>(out);
    if (from == to) return sizeof(*in) != sizeof(*out);
    const std::uint64_t extent = (shape.rows - 1) * shape.stride + shape.length;
    const std::uint64_t apart = from < to ? to - from : from - to;
    if (apart >= extent * (from < to ? sizeof(*in) : sizeof(*out))) return false;
    if (sizeof(*in) != sizeof(*out)) return true;
    const std::uint64_t row_bytes = shape.length * sizeof(*in);
    const std::uint64_t stride_bytes = shape.stride * sizeof(*in);
    return apart % stride_bytes < row_bytes || stride_bytes - apart % stride_bytes < row_bytes;
  } else {
    return false;
  }
}

template <class In, class Out, class Op, class Result>
static status enqueue(const char* algorithm, scratch& memory, const scanner<In, Out, Op, Result>& job,
                      const batch& shape, cudaStream_t stream) {
  if (status valid = check_shape(algorithm, shape); !valid.ok()) return valid;
  const bool is_used = !memory.is_query() && shape.rows > 0 && shape.length > 0;
  if (status valid = detail::check_pointer(algorithm, "in", job.in, is_used); !valid.ok()) return valid;
  if (status valid = detail::check_pointer(algorithm, "out", job.out, is_used); !valid.ok()) return valid;
  if (is_used && scan::overlap(job.in, job.out, shape)) {
    return bad_argument("%s: in and out overlap, but not item for item", algorithm);
  }
  return detail::run_chosen<chooser<In, Out, Op, Result>>(shape, job, {memory, stream});
}

template <class In, class Out, class Op, class Init>
static status from_init(const char* algorithm, scratch&& memory, In in, Out out, const batch& shape, Op op,
                        const Init& init, bool is_exclusive, cudaStream_t stream) {
  using result = item_or<Out, Init>;
  const scanner<input_of<In>, unwrapped<Out>, Op, result> job{
      detail::unwrap(in), detail::unwrap(out), {op}, {detail::to_accumulator<result, Op>(init), true}, is_exclusive};
  return scan::enqueue(algorithm, memory, job, shape, stream);
}

template <class In, class Out, class Op>
static status inclusive(const char* algorithm, scratch&& memory, In in, Out out, const batch& shape, Op op,
                        cudaStream_t stream) {
  using job = scanner<input_of<In>, unwrapped<Out>, Op, result_under<In, Out, Op>>;
  return scan::enqueue(algorithm, memory, job{detail::unwrap(in), detail::unwrap(out), {op}, job::nothing(), false},
                       shape, stream);
}

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
