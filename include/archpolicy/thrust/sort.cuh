// Thrust's sorts.
#pragma once

#include <thrust/sort.h>

#include <archpolicy/routes/sort.cuh>
#include <archpolicy/thrust/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/merge_sort.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

// Whether Thrust sorts these by radix. It merges all others.
template <class Key, class Compare>
constexpr bool sorts_by_radix = (cub_detail::has_class<Key> ||
                                 std::is_arithmetic_v<Key>)&&(is_ascending<Compare, Key> ||
                                                              is_descending<Compare, Key>);

// Before a radix sort, Thrust copies the items that are not in an array.
template <class Items>
constexpr bool is_copied_as_bytes = !std::is_pointer_v<Items> && sizeof(value_t<Items>) == 1;

template <bool Descending, class P, class M, class Key, class Value>
void radix_sort(policy<P, M>& exec, Key* keys, Value* values, long long count) {
  constexpr bool has_values = !std::is_same_v<Value, cub_detail::cub::NullType>;
  const std::size_t key_bytes = detail::round_up<std::size_t>(count * sizeof(Key), array_alignment);
  const std::size_t spare_bytes =
      key_bytes + (has_values ? detail::round_up<std::size_t>(count * sizeof(Value), array_alignment) : 0);
  const auto copy_back = [&](auto* to, const auto* from) {
    return from == to ? cudaSuccess : cudaMemcpyAsync(to, from, count * sizeof(*to), cudaMemcpyDefault, exec.stream);
  };
  // The scratch starts with the other side of the keys and of the values. In the query the arrays stand for those too.
  const auto enqueue = [&](auto temp) {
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
    const exact_scratch after{is_query ? nullptr : spare + spare_bytes, rest};
    cudaError_t code = cub_detail::sort_as<P, Descending, long long>(decltype(temp){after}, call);
    if (is_query) temp.bytes = spare_bytes + rest;
    if (code == cudaSuccess && ends_in_other) code = copy_back(keys, other_keys);
    return code == cudaSuccess && ends_in_other ? copy_back(values, other_values) : code;
  };
  // On a long array our scratch is a few percent more than Thrust's.
  if (count < cub_detail::Mi) return exec.run(enqueue);
  if (!exec.try_run(enqueue)) exec.run([&](exact_scratch temp) { return enqueue(cub_detail::least_scratch{temp}); });
}

// Thrust copies zipped values into an array, and moves that in each pass. This moves their positions. It makes two
// requests, as Thrust does, and they are the smaller.
template <bool Descending, class Lazy, class P, class M, class Key, class Values>
void sort_by_position(policy<P, M>& exec, Key* keys, const cub_detail::zipped_sort_call<Key, Values>& call) {
  using adapter = cub_detail::native<cub_detail::zipped_sort_call<Key, Values>>;
  const std::size_t position_bytes = detail::round_up<std::size_t>(call.count * sizeof(unsigned), array_alignment);
  exec.run([&](exact_scratch temp) {
    if (temp.data == nullptr) {
      temp.bytes = position_bytes + call.count * sizeof(value_t<Values>);
      return cub_detail::note_native(adapter::check(call));
    }
    auto* const positions = static_cast<unsigned*>(temp.data);
    // The thread's last call stays this one, and does not become the sort of its keys.
    const auto sort_positions = [&] {
      const cub_detail::last_call own = cub_detail::this_threads_call;
      thrust_detail::radix_sort<Descending>(exec, keys, positions, call.count);
      cub_detail::this_threads_call = own;
      return status();
    };
    return cub_detail::note_native(
        adapter::template run<Lazy>(call, static_cast<char*>(temp.data) + position_bytes, positions, sort_positions));
  });
}

// Our sorts are stable, and so are Thrust's on a GPU. `stock(policy)` is Thrust's call.
template <class P, class M, class Keys, class Values, class Compare, class Stock>
void sort_items(policy<P, M>& exec, Keys keys, long long count, Values values, Compare compare, Stock stock) {
  using key = value_t<Keys>;
  constexpr bool descending = is_descending<Compare, key>;
  if (count <= 0) return;
  if constexpr (!sorts_by_radix<key, Compare>) {
    const auto call = cub_detail::make_merge_sort(keys, keys, values, values, count, compare, exec.stream);
    thrust_detail::run_or_thrust<cub_detail::stock_family_for<P, std::decay_t<decltype(call)>>>(
        exec, call,
        [&](auto lazy) {
          const bool has_run = exec.try_run(
              [&](exact_scratch temp) { return cub_detail::run_native<decltype(lazy)>(call, temp.data, temp.bytes); });
          if (!has_run) stock(exec);
        },
        stock);
  } else if constexpr (std::is_same_v<M, pool_memory> && (is_copied_as_bytes<Keys> || is_copied_as_bytes<Values>)) {
    policy<P, memory_for_bytes> other({}, exec.stream, exec.waits);
    thrust_detail::sort_items(other, keys, count, values, compare, stock);
  } else if constexpr (!std::is_pointer_v<Keys> || !cub_detail::has_class<key>) {
    stock(exec);
  } else if constexpr (!std::is_pointer_v<Values>) {
    const cub_detail::zipped_sort_call<key, Values> call{{}, values, count, exec.stream};
    thrust_detail::run_or_thrust<cub_detail::stock_family_for<P, std::decay_t<decltype(call)>>>(
        exec, call, [&](auto lazy) { thrust_detail::sort_by_position<descending, decltype(lazy)>(exec, keys, call); },
        stock);
  } else if constexpr (std::is_trivially_copyable_v<value_t<Values>>) {
    thrust_detail::radix_sort<descending>(exec, keys, values, count);
  } else {
    stock(exec);
  }
}

#define ARCHPOLICY_DETAIL_SORT(NAME)                                                                         \
  template <class P, class M, class Keys, class Compare>                                                     \
  void NAME(policy<P, M>& exec, Keys first, Keys last, Compare compare) {                                    \
    thrust_detail::sort_items(exec, cub_detail::unwrap(first), last - first, cub_detail::no_values, compare, \
                              [&](auto& same) { thrust::cuda_cub::NAME(same, first, last, compare); });      \
  }                                                                                                          \
  template <class P, class M, class Keys>                                                                    \
  void NAME(policy<P, M>& exec, Keys first, Keys last) {                                                     \
    thrust_detail::NAME(exec, first, last, ::cuda::std::less<value_t<Keys>>{});                              \
  }                                                                                                          \
  template <class P, class M, class Keys, class Values, class Compare>                                       \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values, Compare compare) {            \
    thrust_detail::sort_items(                                                                               \
        exec, cub_detail::unwrap(first), last - first, cub_detail::unwrap(values), compare,                  \
        [&](auto& same) { thrust::cuda_cub::NAME##_by_key(same, first, last, values, compare); });           \
  }                                                                                                          \
  template <class P, class M, class Keys, class Values>                                                      \
  void NAME##_by_key(policy<P, M>& exec, Keys first, Keys last, Values values) {                             \
    thrust_detail::NAME##_by_key(exec, first, last, values, ::cuda::std::less<value_t<Keys>>{});             \
  }

ARCHPOLICY_DETAIL_SORT(sort)
ARCHPOLICY_DETAIL_SORT(stable_sort)

#undef ARCHPOLICY_DETAIL_SORT

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
