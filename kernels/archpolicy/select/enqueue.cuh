// Checks a select's arguments and hands them to the chooser.
#pragma once

#include <archpolicy/select/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::select {

template <kind What, class In, class Flags, class Out, class CountOut, class Test>
using selector_for = selector<What, input_of<In>, input_of<Flags>, unwrapped<Out>, unwrapped<CountOut>, Test>;

template <kind What, class In, class Flags, class Out, class CountOut, class Test>
selector_for<What, In, Flags, Out, CountOut, Test> make_selector(In in, Flags flags, Out out, CountOut count_out,
                                                                 std::int64_t length, Test test) {
  return {detail::unwrap(in), detail::unwrap(flags), detail::unwrap(out), detail::unwrap(count_out), length, test};
}

template <kind What, class In, class Flags, class Out, class CountOut, class Test>
static status enqueue(const char* algorithm, scratch&& memory, In in, Flags flags, Out out, CountOut count_out,
                      std::int64_t length, Test test, cudaStream_t stream) {
  auto job = select::make_selector<What>(in, flags, out, count_out, length, test);
  if (status valid = check_shape(algorithm, length); !valid.ok()) return valid;
  if (!memory.is_query()) {
    const status valid =
        detail::first_failure({detail::check_pointer(algorithm, "in", job.in, length > 0),
                               detail::check_pointer(algorithm, "flags", job.flags, length > 0),
                               detail::check_pointer(algorithm, "out", job.out, length > 0),
                               detail::check_count(algorithm, job.count_out, length),
                               detail::check_in_place(algorithm, job.in, job.out, length, What != kind::partition)});
    if (!valid.ok()) return valid;
  }
  return detail::run_chosen<chooser<decltype(job)>>(batch(length), job, {memory, stream});
}

}  // namespace detail::select
ARCHPOLICY_DETAIL_END_NAMESPACE
