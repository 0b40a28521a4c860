// Thrust's sorts.
#pragma once

#include <thrust/sort.h>

#include <archpolicy/routes/sort.cuh>
#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

// Whether Thrust would sort these by radix, in place. It merges all others, and no policy of ours reaches that.
template <class Keys, class Compare, class Key = value_t<Keys>>
constexpr bool sorts_by_radix = std::is_pointer_v<cub_detail::unwrapped_t<Keys>>&& cub_detail::has_class<Key> &&
                                (is_ascending<Compare, Key> || is_descending<Compare, Key>);

template <bool Descending, class P, class M, class Key, class Value>
void radix_sort(policy<P, M>& exec, Key* keys, Value* values, long long count) {
  constexpr bool has_values = !std::is_same_v<Value, cub_detail::cub::NullType>;
  if (count <= 0) return;
  const std::size_t key_bytes = detail::round_up<std::size_t>(count * sizeof(Key), array_alignment);
  const std::size_t spare_bytes =
      key_bytes + (has_values ? detail::round_up<std::size_t>(count * sizeof(Value), array_alignment) : 0);
  const auto copy_back = [&](auto* to, const auto* from) {
    return from == to ? cudaSuccess : cudaMemcpyAsync(to, from, count * sizeof(*to), cudaMemcpyDefault, exec.stream);
  };
  // The scratch starts with the other side of the keys and of the values. In the query the arrays stand for those too.
  exec.run([&](exact_scratch temp) {
    char* const spare = static_cast<char*>(temp.data);
    const bool is_query = spare == nullptr;
    Key* const other_keys = is_query ? keys : reinterpret_cast<Key*>(spare);
    Value* const other_values = is_query || !has_values ? values : reinterpret_cast<Value*>(spare + key_bytes);
    bool ends_in_other = false;
    const cub_detail::sort_call<Key, Value> call{{},          {keys, other_keys, values, other_values, true},
                                                 count,       Descending,
                                                 0,           sizeof(Key) * 8,
                                                 exec.stream, &ends_in_other};
    std::size_t rest = is_query ? 1 : temp.bytes - spare_bytes;
    cudaError_t code = cub_detail::sort_as<P, Descending, long long>(
        exact_scratch{is_query ? nullptr : spare + spare_bytes, rest}, call);
    if (is_query) temp.bytes = spare_bytes + rest;
    if (code == cudaSuccess && ends_in_other) code = copy_back(keys, other_keys);
    return code == cudaSuccess && ends_in_other ? copy_back(values, other_values) : code;
  });
}

// A radix sort is stable, so it serves both names.
#define ARCHPOLICY_DETAIL_SORT(NAME)                                                                              \
  template <class P, class M, class Keys, class Compare>                                                          \
  void NAME(policy<P, M>& exec, Keys first, Keys last, Compare compare) {                                         \
    if constexpr (sorts_by_radix<Keys, Compare>) {                                                                \
      thrust_detail::radix_sort<is_descending<Compare, value_t<Keys>>>(                                           \
          exec, cub_detail::unwrap(first), static_cast<cub_detail::cub::NullType*>(nullptr), last - first);       \
    } else {                                                                                                      \
      thrust::cuda_cub::NAME(exec, first, last, compare);                                                         \
    }                                                                                                             \
  }                                                                                                               \
  template <class P, class M, class Keys>                                                                         \
  void NAME(policy<P, M>& exec, Keys first, Keys last) {                                                          \
    thrust_detail::NAME(exec, first, last, ::cuda::std::less<value_t<Keys>>{});                                   \
  }                                                                                                               \
  template <class P, class M, class Keys, class Values, class Compare>                                            \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values, Compare compare) {                 \
    if constexpr (sorts_by_radix<Keys, Compare> && std::is_pointer_v<cub_detail::unwrapped_t<Values>> &&          \
                  std::is_trivially_copyable_v<value_t<Values>>) {                                                \
      thrust_detail::radix_sort<is_descending<Compare, value_t<Keys>>>(exec, cub_detail::unwrap(first),           \
                                                                       cub_detail::unwrap(values), last - first); \
    } else {                                                                                                      \
      thrust::cuda_cub::NAME##_by_key(exec, first, last, values, compare);                                        \
    }                                                                                                             \
  }                                                                                                               \
  template <class P, class M, class Keys, class Values>                                                           \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values) {                                  \
    thrust_detail::NAME##_by_key(exec, first, last, values, ::cuda::std::less<value_t<Keys>>{});                  \
  }

ARCHPOLICY_DETAIL_SORT(sort)
ARCHPOLICY_DETAIL_SORT(stable_sort)

#undef ARCHPOLICY_DETAIL_SORT

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
