// Thrust's sorts.
#pragma once

#include <thrust/sort.h>

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

// Whether Thrust would sort these by radix, in place. It merges all others, and no policy of ours reaches that.
template <class Keys, class Compare, class Key = value_t<Keys>>
constexpr bool sorts_by_radix = std::is_pointer_v<cub_detail::unwrapped_t<Keys>>&& cub_detail::has_class<Key> &&
                                (is_ascending<Compare, Key> || is_descending<Compare, Key>);

template <bool Descending, class P, class M, bool W, class Key, class Value>
void radix_sort(policy<P, M, W>& exec, Key* keys, Value* values, long long count) {
  namespace cub = cub_detail::cub;
  constexpr bool has_values = !std::is_same_v<Value, cub::NullType>;
  if (count <= 0) return;
  scratch<M> other_keys(exec.memory, exec.stream, W);
  scratch<M> other_values(exec.memory, exec.stream, W);
  cub::DoubleBuffer<Key> key_buffers(keys, other_keys.template allocate<Key>(count));
  cub::DoubleBuffer<Value> value_buffers(values, other_values.template allocate<Value>(has_values ? count : 0));

  const auto copy_back = [&](auto* to, const auto* from) {
    return from == to ? cudaSuccess : cudaMemcpyAsync(to, from, count * sizeof(*to), cudaMemcpyDefault, exec.stream);
  };
  exec.run([&](auto* temp) {
    cudaError_t code = cub_detail::sort_buffers<P, Descending>(temp, key_buffers, value_buffers, count, 0,
                                                               sizeof(Key) * 8, true, exec.stream);
    if (code == cudaSuccess) code = copy_back(keys, key_buffers.Current());
    return code == cudaSuccess && has_values ? copy_back(values, value_buffers.Current()) : code;
  });
  other_keys.release_after_wait();
  other_values.release_after_wait();
}

// A radix sort is stable, so it serves both names.
#define ARCHPOLICY_DETAIL_SORT(NAME)                                                                              \
  template <class P, class M, bool W, class Keys, class Compare>                                                  \
  void NAME(policy<P, M, W>& exec, Keys first, Keys last, Compare compare) {                                      \
    if constexpr (sorts_by_radix<Keys, Compare>) {                                                                \
      thrust_detail::radix_sort<is_descending<Compare, value_t<Keys>>>(                                           \
          exec, cub_detail::unwrap(first), static_cast<cub_detail::cub::NullType*>(nullptr), last - first);       \
    } else {                                                                                                      \
      thrust::cuda_cub::NAME(exec, first, last, compare);                                                         \
    }                                                                                                             \
  }                                                                                                               \
  template <class P, class M, bool W, class Keys>                                                                 \
  void NAME(policy<P, M, W>& exec, Keys first, Keys last) {                                                       \
    thrust_detail::NAME(exec, first, last, ::cuda::std::less<value_t<Keys>>{});                                   \
  }                                                                                                               \
  template <class P, class M, bool W, class Keys, class Values, class Compare>                                    \
  void NAME##_by_key(policy<P, M, W>& exec, Keys first, Keys last, Values values, Compare compare) {              \
    if constexpr (sorts_by_radix<Keys, Compare> && std::is_pointer_v<cub_detail::unwrapped_t<Values>> &&          \
                  std::is_trivially_copyable_v<value_t<Values>>) {                                                \
      thrust_detail::radix_sort<is_descending<Compare, value_t<Keys>>>(exec, cub_detail::unwrap(first),           \
                                                                       cub_detail::unwrap(values), last - first); \
    } else {                                                                                                      \
      thrust::cuda_cub::NAME##_by_key(exec, first, last, values, compare);                                        \
    }                                                                                                             \
  }                                                                                                               \
  template <class P, class M, bool W, class Keys, class Values>                                                   \
  void NAME##_by_key(policy<P, M, W>& exec, Keys first, Keys last, Values values) {                               \
    thrust_detail::NAME##_by_key(exec, first, last, values, ::cuda::std::less<value_t<Keys>>{});                  \
  }

ARCHPOLICY_DETAIL_SORT(sort)
ARCHPOLICY_DETAIL_SORT(stable_sort)

#undef ARCHPOLICY_DETAIL_SORT

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
