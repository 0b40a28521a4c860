// DeviceReduce by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#include <archpolicy/routes/arg_reduce.cuh>
#include <archpolicy/routes/reduce.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/by_key.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// The two forms of ArgMin or ArgMax: with two outputs, and the older one with a cub::KeyValuePair.
#define ARCHPOLICY_DETAIL_ARG_FORMS(NAME, LARGEST, WHEN_EMPTY)                                                        \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                         \
  template <class In, class ValueOut, class IndexOut>                                                                 \
  CUB_RUNTIME_FUNCTION static cudaError_t NAME(void* temp, std::size_t& bytes, In in, ValueOut value_out,             \
                                               IndexOut index_out, std::int64_t count,                                \
                                               cudaStream_t stream = nullptr) {                                       \
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::NAME, in, value_out, index_out, count);                                     \
    using family = arg_family_for<Policies, In, stored_t<ValueOut, value_t<In>>>;                                     \
    return cub_detail::run_arg_reduce<family, LARGEST>(given_scratch{temp, bytes}, cub_detail::unwrap(in), value_out, \
                                                       index_out, count, stream);                                     \
  }                                                                                                                   \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                         \
  template <class In, class Out>                                                                                      \
  CUB_RUNTIME_FUNCTION static cudaError_t NAME(void* temp, std::size_t& bytes, In in, Out out, int count,             \
                                               cudaStream_t stream = nullptr) {                                       \
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::NAME, in, out, count);                                                      \
    using value = typename stored_t<Out, cub::KeyValuePair<int, value_t<In>>>::Value;                                 \
    return cub_detail::run_arg_pair<arg_family_for<Policies, In, value>, LARGEST>(                                    \
        {temp, bytes}, cub_detail::unwrap(in), out, count, static_cast<value>(extremes<value_t<In>>::WHEN_EMPTY()),   \
        stream);                                                                                                      \
  }

template <class Policies>
struct arg_forms {
  ARCHPOLICY_DETAIL_ARG_FORMS(ArgMin, false, highest)
  ARCHPOLICY_DETAIL_ARG_FORMS(ArgMax, true, lowest)
};

#undef ARCHPOLICY_DETAIL_ARG_FORMS

// Each other signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
template <class Policies>
struct device_reduce : cub::DeviceReduce, arg_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(arg_forms, cub::DeviceReduce, ArgMin)
  ARCHPOLICY_DETAIL_PASS_ON_REST(arg_forms, cub::DeviceReduce, ArgMax)
  using cub::DeviceReduce::Max;
  using cub::DeviceReduce::Min;
  using cub::DeviceReduce::Reduce;
  using cub::DeviceReduce::ReduceByKey;
  using cub::DeviceReduce::Sum;
  using cub::DeviceReduce::TransformReduce;

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class Transform, class T, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t TransformReduce(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                                          Op op, Transform transform, T init,
                                                          cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::TransformReduce, in, out, count, op, transform, init);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, op, transform, init, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class T, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, Count count, Op op,
                                                 T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::Reduce, in, out, count, op, init);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, op, identity{}, init, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                              cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::Sum, in, out, count);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, sum_op{}, identity{},
                                           stored_t<Out, value_t<In>>{}, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                              cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::Min, in, out, count);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, ::cuda::minimum<>{}, identity{},
                                           start<value_t<In>>::highest(), stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                              cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceReduce::Max, in, out, count);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, ::cuda::maximum<>{}, identity{},
                                           start<value_t<In>>::lowest(), stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class KeysOut, class In, class Out, class CountOut, class Op, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ReduceByKey(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out,
                                                      In in, Out out, CountOut count_out, Op op, Count count,
                                                      cudaStream_t stream = nullptr) {
    const auto call =
        cub_detail::make_reduce_by_key<stored_t<KeysOut, value_t<Keys>>, scan_accumulator<In, Op, absent>>(
            keys, in, keys_out, out, count_out, count, absent{}, op, stream);
    ARCHPOLICY_DETAIL_ROUTE(DeviceReduce::ReduceByKey, call, keys, keys_out, in, out, count_out, op,
                            static_cast<Count>(items));
  }

 private:
  template <class T>
  struct start : extremes<T> {
    static_assert(extremes<T>::usable, "archpolicy: Min and Max need cuda::std::numeric_limits for the input's type");
  };
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceReduce);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
