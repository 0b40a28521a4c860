// The item types of iterators.
#pragma once

#include <type_traits>
#include <utility>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

template <class Iterator, class = void>
struct declared_item {
  using type = std::conditional_t<std::is_pointer_v<Iterator>, std::remove_cv_t<std::remove_pointer_t<Iterator>>, void>;
};
template <class Iterator>
struct declared_item<Iterator, std::void_t<typename Iterator::value_type>> {
  using type = std::remove_cv_t<typename Iterator::value_type>;
};

// An output iterator may declare no type, or an empty one that takes anything. One that cannot be read may declare what
// it stores after a transform, which is not what it takes.
template <class Iterator, class Otherwise, class Declared = typename declared_item<Iterator>::type>
using item_or = std::conditional_t<std::is_void_v<Declared> || std::is_empty_v<Declared> ||
                                       !std::is_convertible_v<decltype(std::declval<Iterator&>()[0]), Declared>,
                                   Otherwise, Declared>;

template <class In>
using item_of = item_or<In, std::decay_t<decltype(std::declval<In&>()[0])>>;

template <class In, class Out>
using result_of = item_or<Out, item_of<In>>;

// `T*` and `const T*` share their kernels.
template <class In>
using input_of = std::conditional_t<std::is_pointer_v<In>, const std::remove_pointer_t<In>*, In>;

// Stored rows apply only to the kind of call that the tuner times: a policy that suits it may spill registers under an
// iterator or a wider result.
template <class In, class Out, class Result>
inline constexpr bool is_tuned_call = (std::is_pointer_v<In> && std::is_pointer_v<Out> &&
                                       std::is_same_v<item_of<In>, Result>);

struct unchanged {
  template <class T>
  __host__ __device__ constexpr T operator()(const T& item) const {
    return item;
  }
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
