// The item types of iterators, and the pointers behind contiguous ones.
#pragma once

#include <type_traits>
#include <utility>

#include <archpolicy/primitives/operators.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Our kernels move items as bytes.
template <class T>
inline constexpr bool is_plain_item =
    std::is_default_constructible_v<T>&& std::is_copy_assignable_v<T>&& std::is_trivially_destructible_v<T>;

template <class Iterator, class = void>
struct declared_item {
  using type = std::conditional_t<std::is_pointer_v<Iterator>, std::remove_cv_t<std::remove_pointer_t<Iterator>>, void>;
};
template <class Iterator>
struct declared_item<Iterator, std::void_t<typename Iterator::value_type>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

// These are never defined. Outside a function for the device, clang would pass over an iterator's `__device__`
// operators.
template <class Iterator>
__host__ __device__ auto first_of(Iterator* items) -> decltype((*items)[0]);
template <class T>
__host__ __device__ std::true_type convert_to(T);
template <class T, class Iterator>
__host__ __device__ auto reads_as(Iterator* items) -> decltype(detail::convert_to<T>((*items)[0]));
template <class T>
__host__ __device__ std::false_type reads_as(const void*);

// The type that a discarding iterator declares, or a zip that holds one.
struct unrelated {};
template <class T, class = void>
inline constexpr bool takes_anything = false;  // A template's argument may be a tag that is never defined.
template <class T>
inline constexpr bool takes_anything<T, std::void_t<int T::*, decltype(sizeof(T))>> =
    std::is_empty_v<T>&& std::is_assignable_v<T&, unrelated>;
template <class T>
inline constexpr bool discards = takes_anything<T>;
template <template <class...> class Tuple, class... Parts>
inline constexpr bool discards<Tuple<Parts...>> = takes_anything<Tuple<Parts...>> || (discards<Parts> || ...);

// An output iterator may declare no type, or one that takes anything. One that cannot be read may declare what it
// stores after a transform, which is not what it takes.
template <class Iterator, class Otherwise, class Declared = typename declared_item<Iterator>::type>
struct item_or_else {
  using type = std::conditional_t<std::is_empty_v<Declared> || discards<Declared> ||
                                      !decltype(detail::reads_as<Declared>(std::declval<Iterator*>()))::value,
                                  Otherwise, Declared>;
};
template <class Iterator, class Otherwise>
struct item_or_else<Iterator, Otherwise, void> {
  using type = Otherwise;
};
template <class Iterator, class Otherwise>
using item_or = typename item_or_else<Iterator, Otherwise>::type;

template <class In>
using item_of = item_or<In, std::decay_t<decltype(detail::first_of(static_cast<In*>(nullptr)))>>;

template <class In, class Out>
using result_of = item_or<Out, item_of<In>>;

// Where the output names no type, narrow integers are summed as `int`s, as `a + b` would be.
template <class In, class Out, class Item = item_of<In>>
using sum_of = item_or<Out, std::conditional_t<std::is_integral_v<Item> && sizeof(Item) < sizeof(int), int, Item>>;

template <class In, class Out, class Op>
using result_under = std::conditional_t<std::is_same_v<Op, plus>, sum_of<In, Out>, result_of<In, Out>>;

// A pointer for a contiguous iterator of Thrust's, and any other iterator as it is. The kernels include nothing of
// CCCL. Whoever has a vector's iterator has Thrust's own function, which the first form finds by ADL.
template <class Iterator>
auto unwrap_by(const Iterator& items, int, int) -> decltype(try_unwrap_contiguous_iterator(items)) {
  return try_unwrap_contiguous_iterator(items);
}
template <class Iterator>
auto unwrap_by(const Iterator& items, int, long)
    -> std::enable_if_t<std::is_same_v<decltype(items.get()), typename Iterator::raw_pointer>,
                        typename Iterator::raw_pointer> {
  return items.get();
}
template <class Iterator>
Iterator unwrap_by(const Iterator& items, long, long) {
  return items;
}

template <class Iterator>
auto unwrap(const Iterator& items) {
  if constexpr (std::is_class_v<Iterator>) {
    return detail::unwrap_by(items, 0, 0);
  } else {
    return items;
  }
}
template <class Iterator>
using unwrapped = decltype(detail::unwrap(std::declval<const Iterator&>()));

// `T*` and `const T*` share their kernels.
template <class In, class Plain = unwrapped<In>>
using input_of = std::conditional_t<std::is_pointer_v<Plain>, const std::remove_pointer_t<Plain>*, Plain>;

// Stored rows apply only to the kind of call that the tuner times: a policy that suits it may spill registers under an
// iterator or a wider result.
template <class In, class Out, class Result>
inline constexpr bool is_tuned_call = (std::is_pointer_v<In> && std::is_same_v<Out, Result*> &&
                                       std::is_same_v<item_of<In>, Result>);

struct unchanged {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& item) const {
    return item;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
