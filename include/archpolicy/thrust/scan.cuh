// Thrust's scans.
#pragma once

#include <thrust/iterator/transform_iterator.h>
#include <thrust/scan.h>
#include <thrust/transform_scan.h>

#include <archpolicy/routes/scan.cuh>
#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

// As in Thrust, a range that ends before it begins is empty.
template <class Accum, bool Inclusive, class P, class M, class In, class Out, class Init, class Op>
Out scan_range(policy<P, M>& exec, In first, In last, Out out, Init init, Op op) {
  const long long count = detail::max_of<long long>(last - first, 0);
  exec.run([&](exact_scratch temp) {
    return cub_detail::scan_as<P, Accum, Inclusive>(temp, first, out, op, init, count, exec.stream);
  });
  return out + count;
}

template <class P, class M, class In, class Out, class T, class Op>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init, Op op) {
  return thrust_detail::scan_range<cub_detail::accumulator_t<Op, value_t<In>, T>, true>(exec, first, last, out, init,
                                                                                        op);
}

template <class P, class M, class In, class Out, class Op>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out, Op op) {
  return thrust_detail::scan_range<value_t<In>, false>(exec, first, last, out, cub_detail::cub::NullType{}, op);
}

template <class P, class M, class In, class Out>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out) {
  return thrust_detail::inclusive_scan(exec, first, last, out, ::cuda::std::plus<>{});
}

template <class P, class M, class In, class Out, class T, class Op>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init, Op op) {
  return thrust_detail::scan_range<T, false>(exec, first, last, out, init, op);
}

template <class P, class M, class In, class Out, class T>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init) {
  return thrust_detail::exclusive_scan(exec, first, last, out, init, ::cuda::std::plus<>{});
}

template <class P, class M, class In, class Out>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out) {
  return thrust_detail::exclusive_scan(exec, first, last, out, value_t<In>{});
}

// The terms of an inclusive scan have the transform's type, and those of an exclusive one the initial value's.
template <class Transform, class In, class Term = std::decay_t<::cuda::std::invoke_result_t<Transform, value_t<In>>>>
using terms_of = thrust::transform_iterator<Transform, In, Term, Term>;

template <class P, class M, class In, class Out, class Transform, class Op>
Out transform_inclusive_scan(policy<P, M>& exec, In first, In last, Out out, Transform transform, Op op) {
  const terms_of<Transform, In> terms(first, transform);
  return thrust_detail::inclusive_scan(exec, terms, terms + (last - first), out, op);
}

template <class P, class M, class In, class Out, class Transform, class T, class Op>
Out transform_inclusive_scan(policy<P, M>& exec, In first, In last, Out out, Transform transform, T init, Op op) {
  const terms_of<Transform, In> terms(first, transform);
  return thrust_detail::inclusive_scan(exec, terms, terms + (last - first), out, init, op);
}

template <class P, class M, class In, class Out, class Transform, class T, class Op>
Out transform_exclusive_scan(policy<P, M>& exec, In first, In last, Out out, Transform transform, T init, Op op) {
  const terms_of<Transform, In, T> terms(first, transform);
  return thrust_detail::exclusive_scan(exec, terms, terms + (last - first), out, init, op);
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
