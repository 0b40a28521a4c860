// DeviceReduce by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/arg_reduce.cuh>
#include <archpolicy/cub/stock_route.cuh>
#include <archpolicy/cub/versions/reduce.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_by_key.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Family, class Accum, class Scratch, class In, class Out, class Count, class Op, class Transform,
          class Init>
cudaError_t run_reduce(Scratch temp, In in, Out out, Count count, Op op, Transform transform, Init init,
                       cudaStream_t stream) {
  const own_reduce<Accum, In, Out, Op, Transform, Init> own(in, out, count, op, transform, init, stream);
  return cub_detail::dispatch_call<Family>(
      temp, count, stream, own,
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items, cudaStream_t on) {
        return cub_detail::launch_reduce<decltype(family), decltype(tile), Accum>(
            data, bytes, in, out, static_cast<offset_t<Count>>(items), op, init, transform, on);
      });
}

template <class Policies, class Scratch, class In, class Out, class Count, class Op, class Transform, class T>
cudaError_t reduce_as(Scratch temp, In in, Out out, Count count, Op op, Transform transform, T init,
                      cudaStream_t stream) {
  if constexpr (std::is_integral_v<Count>) {
    using item = value_t<In>;
    using accum = accumulator_t<Op, ::cuda::std::invoke_result_t<Transform, item>, T>;
    constexpr bool plain =
        std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<Transform, identity> && is_sum<Op, accum>;
    return cub_detail::run_reduce<reduce_family<Policies, item, accum, plain>, accum>(
        temp, cub_detail::unwrap(in), out, count, op, transform, init, stream);
  } else {
    // Later versions take a count that only the device knows, and that has no size class.
    return cub::DeviceReduce::TransformReduce(temp.data, temp.bytes, in, out, count, op, transform, init, stream);
  }
}

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
template <class Policies>
struct device_reduce : with_arg_forms<Policies> {
  using cub::DeviceReduce::Max;
  using cub::DeviceReduce::Min;
  using cub::DeviceReduce::Reduce;
  using cub::DeviceReduce::ReduceByKey;
  using cub::DeviceReduce::Sum;
  using cub::DeviceReduce::TransformReduce;

  template <class In, class Out, class Op, class Transform, class T, class Count>
  static cudaError_t TransformReduce(void* temp, std::size_t& bytes, In in, Out out, Count count, Op op,
                                     Transform transform, T init, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::TransformReduce", temp);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, op, transform, init, stream);
  }

  template <class In, class Out, class Op, class T, class Count>
  static cudaError_t Reduce(void* temp, std::size_t& bytes, In in, Out out, Count count, Op op, T init,
                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::Reduce", temp);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, op, identity{}, init, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Sum(void* temp, std::size_t& bytes, In in, Out out, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::Sum", temp);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, ::cuda::std::plus<>{},
                                           identity{}, stored_t<Out, value_t<In>>{}, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Min(void* temp, std::size_t& bytes, In in, Out out, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::Min", temp);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, ::cuda::minimum<>{}, identity{},
                                           start<value_t<In>>::highest(), stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t Max(void* temp, std::size_t& bytes, In in, Out out, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::Max", temp);
    return cub_detail::reduce_as<Policies>(given_scratch{temp, bytes}, in, out, count, ::cuda::maximum<>{}, identity{},
                                           start<value_t<In>>::lowest(), stream);
  }

  template <class Keys, class KeysOut, class In, class Out, class CountOut, class Op, class Count>
  static cudaError_t ReduceByKey(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out, In in, Out out,
                                 CountOut count_out, Op op, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::ReduceByKey", temp);
    using own = own_reduce_by_key<stored_t<KeysOut, value_t<Keys>>, accumulator_t<Op, value_t<In>, value_t<In>>,
                                  unwrapped_t<Keys>, unwrapped_t<In>, KeysOut, Out, CountOut, absent, Op>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), cub_detail::unwrap(in), keys_out, out, count_out, static_cast<long long>(count),
            absent{}, op, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceReduce::ReduceByKey(data, size, keys, keys_out, in, out, count_out, op,
                                                static_cast<Count>(items), on);
        });
  }

 private:
  template <class T>
  struct start : extremes<T> {
    static_assert(extremes<T>::usable, "archpolicy: Min and Max need cuda::std::numeric_limits for the input's type");
  };
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
