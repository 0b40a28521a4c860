// Thrust's reductions to a value.
#pragma once

#include <thrust/count.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform_reduce.h>
#include <thrust/zip_function.h>

#include <archpolicy/routes/reduce.cuh>
#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

template <class Value>
struct equals {
  Value value;

  template <class Item>
  __host__ __device__ bool operator()(const Item& item) const {
    return item == value;
  }
};

namespace {

template <class P, class M, class In, class Transform, class T, class Op>
T transform_reduce(policy<P, M>& exec, In first, In last, Transform transform, T init, Op op) {
  const long long count = thrust_detail::length_of(first, last);
  exec.fetch(init, [&](exact_scratch temp, T* out) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceReduce::TransformReduce", temp.data);
    return cub_detail::reduce_as<P>(temp, first, out, count, op, transform, init, exec.stream);
  });
  return init;
}

template <class P, class M, class In, class T, class Op>
T reduce(policy<P, M>& exec, In first, In last, T init, Op op) {
  return thrust_detail::transform_reduce(exec, first, last, cub_detail::identity{}, init, op);
}

template <class P, class M, class In, class T>
T reduce(policy<P, M>& exec, In first, In last, T init) {
  return thrust_detail::reduce(exec, first, last, init, ::cuda::std::plus<T>{});
}

template <class P, class M, class In>
value_t<In> reduce(policy<P, M>& exec, In first, In last) {
  return thrust_detail::reduce(exec, first, last, value_t<In>(0));
}

// As in Thrust, the predicate is given the item itself and not a copy.
template <class P, class M, class In, class Predicate>
auto count_if(policy<P, M>& exec, In first, In last, Predicate predicate) {
  using size = typename ::cuda::std::iterator_traits<In>::difference_type;
  const thrust::transform_iterator<Predicate, In, size, size> flags(first, predicate);
  return thrust_detail::reduce(exec, flags, flags + (last - first), size{0});
}

template <class P, class M, class In, class Value>
auto count(policy<P, M>& exec, In first, In last, const Value& value) {
  return thrust_detail::count_if(exec, first, last, equals<Value>{value});
}

template <class P, class M, class In, class Other, class T, class Op, class Product>
T inner_product(policy<P, M>& exec, In first, In last, Other other, T init, Op op, Product product) {
  const auto pairs = thrust::make_zip_iterator(first, other);
  const cub_detail::product_iterator<thrust::zip_function<Product>, std::decay_t<decltype(pairs)>, T> products(
      pairs, thrust::make_zip_function(product));
  return thrust_detail::reduce(exec, products, products + (last - first), init, op);
}

template <class P, class M, class In, class Other, class T>
T inner_product(policy<P, M>& exec, In first, In last, Other other, T init) {
  return thrust_detail::inner_product(exec, first, last, other, init, ::cuda::std::plus<T>{},
                                      ::cuda::std::multiplies<T>{});
}

}  // namespace

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
