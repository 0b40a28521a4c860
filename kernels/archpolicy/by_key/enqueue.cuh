// Checks the arguments of a call by key, and hands them to the chooser.
#pragma once

#include <archpolicy/by_key/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::by_key {

template <class KeysOut, class Out, class CountOut>
to_runs<unwrapped<KeysOut>, unwrapped<Out>, unwrapped<CountOut>> runs_to(KeysOut keys, Out values, CountOut count) {
  return {detail::unwrap(keys), detail::unwrap(values), detail::unwrap(count)};
}

template <class Out>
to_items<unwrapped<Out>> items_to(Out values, bool is_exclusive) {
  return {detail::unwrap(values), is_exclusive};
}

template <class Result, class Keys, class Values, class To, class Equal, class Scan>
keyed<input_of<Keys>, input_of<Values>, To, Equal, decltype(Scan::combine), Result> make_keyed(
    Keys keys, Values values, const To& to, std::int64_t length, Equal equal, const Scan& scan) {
  return {detail::unwrap(keys), detail::unwrap(values), to, length, equal, scan};
}

template <class Job>
static status check_arguments(const char* algorithm, const Job& job) {
  const bool is_used = job.length > 0;
  const status valid = detail::first_failure({detail::check_pointer(algorithm, "keys", job.keys, is_used),
                                              detail::check_pointer(algorithm, "values", job.values, is_used),
                                              detail::check_pointer(algorithm, "out", job.to.values, is_used)});
  if (!valid.ok()) return valid;
  if constexpr (decltype(job.to)::is_scan) {
    return detail::first_failure({detail::check_in_place(algorithm, job.values, job.to.values, job.length, true),
                                  detail::check_in_place(algorithm, job.keys, job.to.values, job.length, true)});
  } else {
    return detail::first_failure({detail::check_pointer(algorithm, "keys_out", job.to.keys, is_used),
                                  detail::check_count(algorithm, job.to.count, job.length)});
  }
}

template <class Result, class Keys, class Values, class To, class Equal, class Scan>
static status enqueue(const char* algorithm, scratch&& memory, Keys keys, Values values, const To& to,
                      std::int64_t length, Equal equal, const Scan& scan, cudaStream_t stream) {
  auto job = by_key::make_keyed<Result>(keys, values, to, length, equal, scan);
  if (status valid = check_shape(algorithm, length); !valid.ok()) return valid;
  if (!memory.is_query()) {
    if (status valid = by_key::check_arguments(algorithm, job); !valid.ok()) return valid;
  }
  return detail::run_chosen<chooser<decltype(job)>>(batch(length), job, {memory, stream});
}

}  // namespace detail::by_key
ARCHPOLICY_DETAIL_END_NAMESPACE
