// Checks a reduction's arguments and hands them to the chooser.
#pragma once

#include <limits>

#include <archpolicy/reduce/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class In, class Out, class Op, class Transform, class Result>
static status enqueue(const char* algorithm, scratch& memory,
                      const typename reduce_family<In, Out, Op, Transform, Result>::reducer& job, const batch& shape,
                      cudaStream_t stream) {
  if (status valid = check_shape(algorithm, shape); !valid.ok()) return valid;
  const bool reads = !memory.is_query() && shape.rows > 0 && shape.length > 0;
  if (status valid = detail::check_pointer(algorithm, "in", job.in, reads); !valid.ok()) return valid;
  return detail::run_chosen<chooser<In, Out, Op, Transform, Result>>(shape, job, {memory, stream});
}

// `Kind` is the families' `Op`: the type of `op`, or `reproducible`.
template <class Kind, class In, class Out, class Op, class Transform, class Init>
static status fold(const char* algorithm, scratch&& memory, In in, Out given_out, const batch& shape, Op op,
                   Transform transform, const Init& init, cudaStream_t stream) {
  using result = item_or<Out, Init>;
  const unwrapped<Out> out = detail::unwrap(given_out);
  if (status valid = detail::check_pointer(algorithm, "out", out, !memory.is_query() && shape.rows > 0); !valid.ok()) {
    return valid;
  }
  return reduce::enqueue<input_of<In>, unwrapped<Out>, Kind, Transform, result>(
      algorithm, memory, {detail::unwrap(in), out, op, transform, detail::to_accumulator<result, Op>(init)}, shape,
      stream);
}

template <class Kind, class In, class Out>
static status add_up(const char* algorithm, scratch&& memory, In in, Out out, const batch& shape, cudaStream_t stream) {
  return reduce::fold<Kind>(algorithm, std::move(memory), in, out, shape, plus{}, unchanged{}, sum_of<In, Out>{},
                            stream);
}

inline constexpr std::int64_t* no_indices = nullptr;

// Either may be null, but not both.
template <class Out, class Index>
status check_outputs(const char* algorithm, const Out& values, Index* indices, bool writes) {
  static_assert(is_integer<Index>, "archpolicy: indices must be integers");
  bool has_values = true;
  if constexpr (std::is_pointer_v<Out>) has_values = values != nullptr || indices == nullptr;
  if (status valid = detail::check_pointer(algorithm, "values", values, writes && has_values); !valid.ok())
    return valid;
  return detail::check_pointer(algorithm, "indices", indices, writes && indices != nullptr);
}

template <template <class> class Kind, class In, class Out, class Index>
static status find_extreme(const char* algorithm, scratch&& memory, In in, Out values, Index* indices,
                           const batch& shape, cudaStream_t stream) {
  if constexpr (std::is_null_pointer_v<Out>) {
    return reduce::find_extreme<Kind>(algorithm, std::move(memory), in, static_cast<item_of<In>*>(nullptr), indices,
                                      shape, stream);
  } else {
    if (shape.length > 0 && static_cast<std::uint64_t>(shape.length - 1) >
                                static_cast<std::uint64_t>((std::numeric_limits<Index>::max)())) {
      return bad_argument("%s: length %lld does not fit indices of %zu bits", algorithm,
                          static_cast<long long>(shape.length), 8 * sizeof(Index));
    }
    if (status valid = reduce::check_outputs(algorithm, values, indices, !memory.is_query() && shape.rows > 0);
        !valid.ok()) {
      return valid;
    }
    return reduce::enqueue<input_of<In>, Out, Kind<Index>, unchanged, result_of<In, Out>>(
        algorithm, memory, {detail::unwrap(in), values, indices, {}}, shape, stream);
  }
}

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
