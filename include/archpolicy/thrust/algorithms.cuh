// Thrust's algorithms for our policy. Each arity is here, because Thrust's shorter forms call their own longer ones
// directly, and would run with CUB's own tuning. The accumulators are Thrust's, which are not always CUB's.
#pragma once

#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::value_t;
namespace thrust_functors = cub_detail::thrust_functors;

template <class P, class M, class In, class Transform, class T, class Op>
T transform_reduce(policy<P, M>& exec, In first, In last, Transform transform, T init, Op op) {
  const long long count = last - first;
  const scratch<T, M> result(exec.memory, 1, exec.stream);
  exec.run(
      [&](void* temp, std::size_t& bytes) {
        return tuned::with<P>::DeviceReduce::TransformReduce(temp, bytes, first, result.get(), count, op, transform,
                                                             init, exec.stream);
      },
      [&] {
        check(cudaMemcpyAsync(static_cast<void*>(std::addressof(init)), result.get(), sizeof(T), cudaMemcpyDefault,
                              exec.stream),
              "archpolicy::par: cannot read the result");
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

template <class Accum, bool Inclusive, class P, class M, class In, class Out, class Init, class Op>
Out scan_range(policy<P, M>& exec, In first, In last, Out out, Init init, Op op) {
  const long long count = last - first;
  exec.run(
      [&](void* temp, std::size_t& bytes) {
        return cub_detail::scan_as<P, Accum, Inclusive>(temp, bytes, first, out, op, init, count, exec.stream);
      },
      [] {});
  return out + count;
}

template <class P, class M, class In, class Out, class T, class Op>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init, Op op) {
  using accum = cub_detail::accumulator_t<Op, value_t<In>, T>;
  return scan_range<accum, true>(exec, first, last, out, cub_detail::scan_init<T>(init), op);
}

template <class P, class M, class In, class Out, class Op>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out, Op op) {
  return scan_range<value_t<In>, false>(exec, first, last, out, cub_detail::cub::NullType{}, op);
}

template <class P, class M, class In, class Out>
Out inclusive_scan(policy<P, M>& exec, In first, In last, Out out) {
  return thrust_detail::inclusive_scan(exec, first, last, out, ::cuda::std::plus<>{});
}

template <class P, class M, class In, class Out, class T, class Op>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init, Op op) {
  return scan_range<T, false>(exec, first, last, out, cub_detail::scan_init<T>(init), op);
}

template <class P, class M, class In, class Out, class T>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out, T init) {
  return thrust_detail::exclusive_scan(exec, first, last, out, init, ::cuda::std::plus<>{});
}

template <class P, class M, class In, class Out>
Out exclusive_scan(policy<P, M>& exec, In first, In last, Out out) {
  return thrust_detail::exclusive_scan(exec, first, last, out, value_t<In>{});
}

template <class Compare, class Key, template <class> class... Orders>
constexpr bool is_order = (cub_detail::is_any_of<Compare, Orders<Key>, Orders<void>> || ...);

template <class Compare, class Key>
constexpr bool is_descending = is_order<Compare, Key, thrust_functors::greater, ::cuda::std::greater>;

// Whether Thrust would sort these by radix, in place. It merges all others, and no policy of ours reaches that.
template <class Keys, class Compare, class Key = value_t<Keys>>
constexpr bool sorts_by_radix = std::is_pointer_v<cub_detail::unwrapped_t<Keys>>&& cub_detail::has_class<Key> &&
                                (is_order<Compare, Key, thrust_functors::less, ::cuda::std::less> ||
                                 is_descending<Compare, Key>);

template <bool Descending, class P, class M, class Key, class Value>
void radix_sort(policy<P, M>& exec, Key* keys, Value* values, long long count) {
  namespace cub = cub_detail::cub;
  constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;
  const scratch<Key, M> other_keys(exec.memory, count, exec.stream);
  const scratch<Value, M> other_values(exec.memory, has_values ? count : 0, exec.stream);
  cub::DoubleBuffer<Key> key_buffers(keys, other_keys.get());
  cub::DoubleBuffer<Value> value_buffers(values, other_values.get());

  const auto copy_back = [&](auto* to, const auto* from) {
    if (from == to) return;
    check(cudaMemcpyAsync(to, from, count * sizeof(*to), cudaMemcpyDefault, exec.stream),
          "archpolicy::par: cannot copy the sorted items back");
  };
  exec.run(
      [&](void* temp, std::size_t& bytes) {
        return cub_detail::sort_buffers<P, Descending>(temp, bytes, key_buffers, value_buffers, count, 0,
                                                       sizeof(Key) * 8, true, exec.stream);
      },
      [&] {
        copy_back(keys, key_buffers.Current());
        if (has_values) copy_back(values, value_buffers.Current());
      });
}

// A radix sort is stable, so it serves both names.
#define ARCHPOLICY_DETAIL_SORT(NAME)                                                                                 \
  template <class P, class M, class Keys, class Compare>                                                             \
  void NAME(policy<P, M>& exec, Keys first, Keys last, Compare compare) {                                            \
    if constexpr (sorts_by_radix<Keys, Compare>) {                                                                   \
      radix_sort<is_descending<Compare, value_t<Keys>>>(                                                             \
          exec, cub_detail::unwrap(first), static_cast<cub_detail::cub::NullType*>(nullptr), last - first);          \
    } else {                                                                                                         \
      thrust::cuda_cub::NAME(exec, first, last, compare);                                                            \
    }                                                                                                                \
  }                                                                                                                  \
  template <class P, class M, class Keys>                                                                            \
  void NAME(policy<P, M>& exec, Keys first, Keys last) {                                                             \
    thrust_detail::NAME(exec, first, last, ::cuda::std::less<value_t<Keys>>{});                                      \
  }                                                                                                                  \
  template <class P, class M, class Keys, class Values, class Compare>                                               \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values, Compare compare) {                    \
    if constexpr (sorts_by_radix<Keys, Compare> && std::is_pointer_v<cub_detail::unwrapped_t<Values>> &&             \
                  std::is_trivially_copyable_v<value_t<Values>>) {                                                   \
      radix_sort<is_descending<Compare, value_t<Keys>>>(exec, cub_detail::unwrap(first), cub_detail::unwrap(values), \
                                                        last - first);                                               \
    } else {                                                                                                         \
      thrust::cuda_cub::NAME##_by_key(exec, first, last, values, compare);                                           \
    }                                                                                                                \
  }                                                                                                                  \
  template <class P, class M, class Keys, class Values>                                                              \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values) {                                     \
    thrust_detail::NAME##_by_key(exec, first, last, values, ::cuda::std::less<value_t<Keys>>{});                     \
  }

ARCHPOLICY_DETAIL_SORT(sort)
ARCHPOLICY_DETAIL_SORT(stable_sort)

#undef ARCHPOLICY_DETAIL_SORT

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
