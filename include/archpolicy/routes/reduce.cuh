// A reduction to a value, on our kernel or on CUB's under a policy.
#pragma once

#include <archpolicy/routes/retile/reduce.cuh>
#include <archpolicy/routes/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/reduce.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Family, class Accum, class Scratch, class In, class Out, class Count, class Op, class Transform,
          class Init>
cudaError_t run_reduce(Scratch temp, In in, Out out, Count count, Op op, Transform transform, Init init,
                       cudaStream_t stream) {
  const reduce_call<Accum, In, Out, Op, Transform, Init> call{{}, in,        out,  static_cast<long long>(count),
                                                              op, transform, init, stream};
  return cub_detail::run_call<Family>(
      temp, call, [&](auto family, auto tile, void* data, std::size_t& bytes, long long items) {
        return cub_detail::launch_reduce<decltype(family), decltype(tile), Accum>(
            data, bytes, in, out, static_cast<offset_t<Count>>(items), op, init, transform, stream);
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

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
