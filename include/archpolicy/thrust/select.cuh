// Thrust's selections.
#pragma once

#include <thrust/copy.h>
#include <thrust/remove.h>
#include <thrust/unique.h>

#include <archpolicy/thrust/reduce.cuh>
#include <archpolicy/thrust/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/select.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

template <class Predicate>
struct negated {
  Predicate predicate;

  template <class Item>
  __device__ bool operator()(Item& item) {
    return !predicate(item);
  }
};

namespace {

// Returns the end of the output, as `stock(policy)` does.
template <class Kind = cub_detail::select_tag, class P, class M, class In, class Flags, class Out, class Test,
          class Stock>
Out select_range(policy<P, M>& exec, In first, In last, Flags flags, Out out, Test test, Stock stock) {
  const auto call = cub_detail::make_select<Kind>(first, flags, out, no_count, last - first, test, exec.stream);
  return out + thrust_detail::length_of_output(exec, call, [&](auto& same) { return stock(same) - out; });
}

template <class P, class M, class In, class Out, class Predicate>
Out copy_if(policy<P, M>& exec, In first, In last, Out out, Predicate predicate) {
  return thrust_detail::select_range(exec, first, last, absent{}, out, predicate, [&](auto& same) {
    return thrust::cuda_cub::copy_if(same, first, last, out, predicate);
  });
}

template <class P, class M, class In, class Stencil, class Out, class Predicate>
Out copy_if(policy<P, M>& exec, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  return thrust_detail::select_range(exec, first, last, stencil, out, predicate, [&](auto& same) {
    return thrust::cuda_cub::copy_if(same, first, last, stencil, out, predicate);
  });
}

template <class P, class M, class In, class Out, class Predicate>
Out remove_copy_if(policy<P, M>& exec, In first, In last, Out out, Predicate predicate) {
  return thrust_detail::select_range(exec, first, last, absent{}, out, negated<Predicate>{predicate}, [&](auto& same) {
    return thrust::cuda_cub::remove_copy_if(same, first, last, out, predicate);
  });
}

template <class P, class M, class In, class Stencil, class Out, class Predicate>
Out remove_copy_if(policy<P, M>& exec, In first, In last, Stencil stencil, Out out, Predicate predicate) {
  return thrust_detail::select_range(exec, first, last, stencil, out, negated<Predicate>{predicate}, [&](auto& same) {
    return thrust::cuda_cub::remove_copy_if(same, first, last, stencil, out, predicate);
  });
}

template <class P, class M, class In, class Out, class Value>
Out remove_copy(policy<P, M>& exec, In first, In last, Out out, const Value& value) {
  return thrust_detail::remove_copy_if(exec, first, last, out, equals<Value>{value});
}

template <class P, class M, class In, class Predicate>
In remove_if(policy<P, M>& exec, In first, In last, Predicate predicate) {
  return thrust_detail::select_range(
      exec, first, last, absent{}, first, negated<Predicate>{predicate},
      [&](auto& same) { return thrust::cuda_cub::remove_if(same, first, last, predicate); });
}

template <class P, class M, class In, class Stencil, class Predicate>
In remove_if(policy<P, M>& exec, In first, In last, Stencil stencil, Predicate predicate) {
  return thrust_detail::select_range(exec, first, last, stencil, first, negated<Predicate>{predicate}, [&](auto& same) {
    return thrust::cuda_cub::remove_if(same, first, last, stencil, predicate);
  });
}

template <class P, class M, class In, class Value>
In remove(policy<P, M>& exec, In first, In last, const Value& value) {
  return thrust_detail::remove_if(exec, first, last, equals<Value>{value});
}

template <class P, class M, class In, class Out, class Equal>
Out unique_copy(policy<P, M>& exec, In first, In last, Out out, Equal equal) {
  return thrust_detail::select_range<cub_detail::unique_tag>(exec, first, last, absent{}, out, equal, [&](auto& same) {
    return thrust::cuda_cub::unique_copy(same, first, last, out, equal);
  });
}

template <class P, class M, class In, class Out>
Out unique_copy(policy<P, M>& exec, In first, In last, Out out) {
  return thrust_detail::unique_copy(exec, first, last, out, ::cuda::std::equal_to<value_t<In>>{});
}

template <class P, class M, class In, class Equal>
In unique(policy<P, M>& exec, In first, In last, Equal equal) {
  return thrust_detail::select_range<cub_detail::unique_tag>(
      exec, first, last, absent{}, first, equal,
      [&](auto& same) { return thrust::cuda_cub::unique(same, first, last, equal); });
}

template <class P, class M, class In>
In unique(policy<P, M>& exec, In first, In last) {
  return thrust_detail::unique(exec, first, last, ::cuda::std::equal_to<value_t<In>>{});
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
