// Thrust's reduce and scans by key.
#pragma once

#include <thrust/reduce.h>
#include <thrust/scan.h>

#include <archpolicy/thrust/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/by_key.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

template <class P, class M, class Keys, class In, class KeysOut, class Out, class Equal, class Op>
thrust::pair<KeysOut, Out> reduce_by_key(policy<P, M>& exec, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                         Equal equal, Op op) {
  const long long runs = thrust_detail::length_of_output(
      exec,
      cub_detail::make_reduce_by_key<value_t<Keys>, value_t<In>>(first, in, keys_out, out, no_count, last - first,
                                                                 equal, op, exec.stream),
      [&](auto& same) {
        return thrust::cuda_cub::reduce_by_key(same, first, last, in, keys_out, out, equal, op).first - keys_out;
      });
  return {keys_out + runs, out + runs};
}

// As in Thrust, the operator has the output's type, and the total the input's.
template <class P, class M, class Keys, class In, class KeysOut, class Out, class Equal>
thrust::pair<KeysOut, Out> reduce_by_key(policy<P, M>& exec, Keys first, Keys last, In in, KeysOut keys_out, Out out,
                                         Equal equal) {
  return thrust_detail::reduce_by_key(exec, first, last, in, keys_out, out, equal,
                                      ::cuda::std::plus<cub_detail::stored_t<Out, value_t<In>>>{});
}

template <class P, class M, class Keys, class In, class KeysOut, class Out>
thrust::pair<KeysOut, Out> reduce_by_key(policy<P, M>& exec, Keys first, Keys last, In in, KeysOut keys_out, Out out) {
  return thrust_detail::reduce_by_key(exec, first, last, in, keys_out, out, ::cuda::std::equal_to<value_t<Keys>>{});
}

template <class Accum, class P, class M, class Keys, class In, class Out, class Equal, class Op, class Init,
          class Stock>
Out scan_runs(policy<P, M>& exec, Keys first, Keys last, In in, Out out, Equal equal, Op op, Init init, Stock stock) {
  const long long count = last - first;
  if (count <= 0) return out;
  auto call = cub_detail::make_scan_by_key<Accum>(first, in, out, count, equal, op, init, exec.stream);
  thrust_detail::run_or_thrust<cub_detail::stock_family_for<P, decltype(call)>>(
      exec, call,
      [&](auto lazy) {
        exec.run(
            [&](exact_scratch temp) { return cub_detail::run_native<decltype(lazy)>(call, temp.data, temp.bytes); });
      },
      stock);
  return out + count;
}

template <class P, class M, class Keys, class In, class Out, class Equal, class Op>
Out inclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out, Equal equal, Op op) {
  return thrust_detail::scan_runs<value_t<In>>(exec, first, last, in, out, equal, op, absent{}, [&](auto& same) {
    thrust::cuda_cub::inclusive_scan_by_key(same, first, last, in, out, equal, op);
  });
}

template <class P, class M, class Keys, class In, class Out, class Equal>
Out inclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out, Equal equal) {
  return thrust_detail::inclusive_scan_by_key(exec, first, last, in, out, equal, ::cuda::std::plus<>{});
}

template <class P, class M, class Keys, class In, class Out>
Out inclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out) {
  return thrust_detail::inclusive_scan_by_key(exec, first, last, in, out, ::cuda::std::equal_to<>{});
}

template <class P, class M, class Keys, class In, class Out, class T, class Equal, class Op>
Out exclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out, T init, Equal equal, Op op) {
  return thrust_detail::scan_runs<T>(exec, first, last, in, out, equal, op, init, [&](auto& same) {
    thrust::cuda_cub::exclusive_scan_by_key(same, first, last, in, out, init, equal, op);
  });
}

template <class P, class M, class Keys, class In, class Out, class T, class Equal>
Out exclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out, T init, Equal equal) {
  return thrust_detail::exclusive_scan_by_key(exec, first, last, in, out, init, equal, ::cuda::std::plus<>{});
}

template <class P, class M, class Keys, class In, class Out, class T>
Out exclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out, T init) {
  return thrust_detail::exclusive_scan_by_key(exec, first, last, in, out, init, ::cuda::std::equal_to<>{});
}

template <class P, class M, class Keys, class In, class Out>
Out exclusive_scan_by_key(policy<P, M>& exec, Keys first, Keys last, In in, Out out) {
  return thrust_detail::exclusive_scan_by_key(exec, first, last, in, out, value_t<In>{});
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
