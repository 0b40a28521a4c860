// The names that CCCL has moved or changed. Every difference between its versions is in this folder.
//
// CUB takes a policy in one of two ways: as a hub of types (hub.cuh), and later as a selector that returns a value
// (selector.cuh). Its public route to the second, `cuda::execution::tune`, cannot be told which image was loaded. So
// both go to the dispatch layer under the Device* classes, as Thrust does.
#pragma once

#include <thrust/functional.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/version>

#include <archpolicy/core/compiler.hpp>

#include <iterator>
#include <type_traits>

#if CCCL_VERSION < 2008000 || CCCL_VERSION >= 4000000
#error "archpolicy: cub.cuh and thrust.cuh need CCCL 2.8 or a later one before 4.0. CUDA 12.9 is the first to ship it."
#elif CCCL_VERSION >= 3000000
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// These follow CUB_WRAPPED_NAMESPACE and THRUST_WRAPPED_NAMESPACE.
namespace cub = CUB_NS_QUALIFIER;
namespace thrust = THRUST_NS_QUALIFIER;

template <class T, class... Others>
inline constexpr bool is_any_of = (std::is_same_v<T, Others> || ...);

#if CCCL_VERSION >= 3000000
template <class Iterator>
using value_t = cub::detail::it_value_t<Iterator>;
#else
template <class Iterator>
using value_t = cub::detail::value_t<Iterator>;
#endif

// What an output iterator stores, or `Fallback` if it does not say.
template <class Output, class Fallback>
using stored_t = cub::detail::non_void_value_t<Output, Fallback>;

template <class Op, class Item, class Init>
using accumulator_t = ::cuda::std::__accumulator_t<Op, Item, Init>;

template <class Count>
using offset_t = cub::detail::choose_offset_t<Count>;

#if CCCL_VERSION >= 3001000
using identity = ::cuda::std::identity;
namespace thrust_functors = ::cuda::std;  // Thrust's plus, less and greater have become deprecated aliases of these.
#else
using identity = ::cuda::std::__identity;
namespace thrust_functors = THRUST_NS_QUALIFIER;
#endif

#if CCCL_VERSION >= 3004000
using arg_min = cub::detail::arg_min;
using arg_max = cub::detail::arg_max;
#else
using arg_min = cub::ArgMin;
using arg_max = cub::ArgMax;
#endif

// An initial value that is the result of an empty input, and takes no part in any other.
template <class T>
using if_empty = cub::detail::reduce::empty_problem_init_t<T>;

// What CUB starts a minimum or a maximum from.
template <class T>
struct extremes {
#if CCCL_VERSION >= 3000000
  static T highest() { return ::cuda::std::numeric_limits<T>::max(); }
  static T lowest() { return ::cuda::std::numeric_limits<T>::lowest(); }
#else
  static T highest() { return cub::Traits<T>::Max(); }
  static T lowest() { return cub::Traits<T>::Lowest(); }
#endif
#if CCCL_VERSION >= 3001000 && !defined(CCCL_SUPPRESS_NUMERIC_LIMITS_CHECK_IN_CUB_DEVICE_REDUCE_MIN_MAX)
  static constexpr bool usable = ::cuda::std::numeric_limits<T>::is_specialized;
#else
  static constexpr bool usable = true;
#endif
};

// A pointer for a contiguous iterator, such as a device_vector's, and any other iterator as it is.
template <class Iterator>
auto unwrap(Iterator it) {
  return thrust::try_unwrap_contiguous_iterator(it);
}

template <class Iterator>
using unwrapped_t = decltype(cub_detail::unwrap(std::declval<Iterator>()));

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
