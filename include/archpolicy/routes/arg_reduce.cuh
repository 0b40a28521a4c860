// ArgMin and ArgMax, on our kernel or on CUB's under a policy.
#pragma once

#include <cstdint>

#include <archpolicy/routes/retile/arg_reduce.cuh>
#include <archpolicy/routes/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/arg_reduce.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// These write our kernel's result as CUB would. An index of -1 says that there were no items.
template <class ValueOut, class IndexOut>
struct to_outputs {
  ValueOut value_out;
  IndexOut index_out;

  template <class Value>
  __device__ void operator()(std::int64_t, const Value& value, std::int64_t index) {
    if (index < 0) return;
    *value_out = value;
    *index_out = index;
  }
};

template <class Out, class Value>
struct to_pair {
  Out out;
  Value when_empty;

  __device__ void operator()(std::int64_t, const Value& value, std::int64_t index) {
    using pair = cub::KeyValuePair<int, Value>;
    *out = index < 0 ? pair(1, when_empty) : pair(static_cast<int>(index), value);
  }
};

namespace {

// Until 3.4, CUB's calls reduce by `cub::ArgMin` or `cub::ArgMax`, whose operator a program may specialise.
constexpr bool cub_calls_functor = CCCL_VERSION < 3004000;

// Thrust's searches use no such functor.
template <class Family, bool Largest, class Scratch, class In, class ValueOut, class IndexOut>
cudaError_t run_arg_reduce(Scratch temp, In in, ValueOut value_out, IndexOut index_out, std::int64_t count,
                           cudaStream_t stream) {
  using value = stored_t<ValueOut, value_t<In>>;
  using sink = to_outputs<ValueOut, IndexOut>;
  constexpr bool by_functor = cub_calls_functor && std::is_same_v<Scratch, given_scratch>;
  return cub_detail::run_call<Family>(
      temp, arg_reduce_call<Largest, by_functor, value, In, sink>{{}, in, {value_out, index_out}, count, stream},
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items) {
        return cub_detail::launch_arg_reduce<decltype(family), decltype(tile), Largest, value>(
            data, bytes, in, value_out, index_out, items, stream);
      });
}

template <class Family, bool Largest, class Value, class In, class Out>
cudaError_t run_arg_pair(given_scratch temp, In in, Out out, int count, const Value& when_empty, cudaStream_t stream) {
  using sink = to_pair<Out, Value>;
  return cub_detail::run_call<Family>(
      temp, arg_reduce_call<Largest, cub_calls_functor, Value, In, sink>{{}, in, {out, when_empty}, count, stream},
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items) {
        return cub_detail::launch_arg_pair<decltype(family), decltype(tile), Largest>(
            data, bytes, in, out, static_cast<int>(items), when_empty, stream);
      });
}

template <class Policies, class In, class Value>
using arg_family_for =
    arg_reduce_family<Policies, Value, std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<value_t<In>, Value>>;

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
