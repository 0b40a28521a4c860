// ArgMin and ArgMax, by either route.
#pragma once

#include <cstdint>

#include <archpolicy/cub/dispatch.cuh>
#include <archpolicy/cub/own_kernels.cuh>
#include <archpolicy/cub/versions/arg_reduce.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_arg_functor.cuh>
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

// Until 3.4, these calls reduce by `cub::ArgMin` or `cub::ArgMax`, whose operator a program may specialise.
template <bool Largest, class Value, class In, class Sink>
using own_cub_extreme = std::conditional_t<(CCCL_VERSION < 3004000), own_extreme_by_functor<Largest, Value, In, Sink>,
                                           own_extreme<Largest, Value, In, Sink>>;

// Thrust's searches use no such functor.
template <class Family, bool Largest, class Scratch, class In, class ValueOut, class IndexOut>
cudaError_t run_arg_reduce(Scratch temp, In in, ValueOut value_out, IndexOut index_out, std::int64_t count,
                           cudaStream_t stream) {
  using value = stored_t<ValueOut, value_t<In>>;
  using sink = to_outputs<ValueOut, IndexOut>;
  using own = std::conditional_t<std::is_same_v<Scratch, given_scratch>, own_cub_extreme<Largest, value, In, sink>,
                                 own_extreme<Largest, value, In, sink>>;
  return cub_detail::dispatch_call<Family>(
      temp, count, stream, own(in, sink{value_out, index_out}, count, stream),
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items, cudaStream_t on) {
        return cub_detail::launch_arg_reduce<decltype(family), decltype(tile), Largest, value>(
            data, bytes, in, value_out, index_out, items, on);
      });
}

template <class Family, bool Largest, class Value, class In, class Out>
cudaError_t run_arg_pair(given_scratch temp, In in, Out out, int count, const Value& when_empty, cudaStream_t stream) {
  using sink = to_pair<Out, Value>;
  return cub_detail::dispatch_call<Family>(
      temp, count, stream, own_cub_extreme<Largest, Value, In, sink>(in, sink{out, when_empty}, count, stream),
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items, cudaStream_t on) {
        return cub_detail::launch_arg_pair<decltype(family), decltype(tile), Largest>(
            data, bytes, in, out, static_cast<int>(items), when_empty, on);
      });
}

template <class Policies, class In, class Value>
using arg_family_for =
    arg_reduce_family<Policies, Value, std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<value_t<In>, Value>>;

// Defines NAME in both forms: with two outputs, and the older one with a cub::KeyValuePair. These signatures differ
// between versions, so ours cannot hide CUB's one by one. It hides them all, and passes on each call that it cannot
// take.
#define ARCHPOLICY_DETAIL_ARG_FORMS(NAME, LARGEST, WHEN_EMPTY)                                                        \
  template <class Policies>                                                                                           \
  struct NAME##_forms {                                                                                               \
    template <class In, class ValueOut, class IndexOut>                                                               \
    static cudaError_t NAME(void* temp, std::size_t& bytes, In in, ValueOut value_out, IndexOut index_out,            \
                            std::int64_t count, cudaStream_t stream = nullptr) {                                      \
      ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::" #NAME, temp);                                                     \
      using family = arg_family_for<Policies, In, stored_t<ValueOut, value_t<In>>>;                                   \
      return cub_detail::run_arg_reduce<family, LARGEST>(given_scratch{temp, bytes}, cub_detail::unwrap(in),          \
                                                         value_out, index_out, count, stream);                        \
    }                                                                                                                 \
    template <class In, class Out>                                                                                    \
    static cudaError_t NAME(void* temp, std::size_t& bytes, In in, Out out, int count,                                \
                            cudaStream_t stream = nullptr) {                                                          \
      ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::" #NAME, temp);                                                     \
      using value = typename stored_t<Out, cub::KeyValuePair<int, value_t<In>>>::Value;                               \
      return cub_detail::run_arg_pair<arg_family_for<Policies, In, value>, LARGEST>(                                  \
          {temp, bytes}, cub_detail::unwrap(in), out, count, static_cast<value>(extremes<value_t<In>>::WHEN_EMPTY()), \
          stream);                                                                                                    \
    }                                                                                                                 \
  };                                                                                                                  \
  template <class Void, class... Args>                                                                                \
  constexpr bool takes_##NAME = false;                                                                                \
  template <class... Args>                                                                                            \
  constexpr bool takes_##NAME<std::void_t<decltype(NAME##_forms<void>::NAME(std::declval<Args>()...))>, Args...> =    \
      true

#define ARCHPOLICY_DETAIL_PASS_ON(NAME)                                                                       \
  using NAME##_forms<Policies>::NAME;                                                                         \
  template <class... Args, std::enable_if_t<!takes_##NAME<void, Args...> && !ends_in_zero<Args...>, int> = 0> \
  static auto NAME(Args&&... args)->decltype(cub::DeviceReduce::NAME(std::forward<Args>(args)...)) {          \
    return cub::DeviceReduce::NAME(std::forward<Args>(args)...);                                              \
  }

ARCHPOLICY_DETAIL_ARG_FORMS(ArgMin, false, highest);
ARCHPOLICY_DETAIL_ARG_FORMS(ArgMax, true, lowest);

// A literal 0 for the stream, which is an int once forwarded.
template <class... Args>
constexpr bool ends_in_zero = false;
template <class Temp, class Bytes, class In, class ValueOut, class IndexOut, class Count>
constexpr bool ends_in_zero<Temp, Bytes, In, ValueOut, IndexOut, Count, int> = true;

template <class Policies>
struct with_arg_forms : cub::DeviceReduce, ArgMin_forms<Policies>, ArgMax_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON(ArgMin)
  ARCHPOLICY_DETAIL_PASS_ON(ArgMax)
};

#undef ARCHPOLICY_DETAIL_ARG_FORMS
#undef ARCHPOLICY_DETAIL_PASS_ON

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
