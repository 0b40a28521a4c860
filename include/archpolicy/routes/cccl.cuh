// The names that CCCL has moved or changed. The other differences between its versions are in retile/.
//
// CUB takes a policy in one of two ways: as a hub of types (retile/hub.cuh), and later as a selector that returns a
// value (retile/selector.cuh). Its public route to the second, `cuda::execution::tune`, cannot be told which image was
// loaded. So both go to the dispatch layer under the Device* classes, as Thrust does. That layer is private, so with a
// CCCL that is newer than any that was tried, only the public calls are made.
#pragma once

#include <thrust/functional.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <cub/util_device.cuh>
#include <cub/util_type.cuh>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/version>

#include <archpolicy/core/cccl_versions.hpp>
#include <archpolicy/core/compiler.hpp>

#include <iterator>
#include <type_traits>

#if CCCL_VERSION < 2008000
#error "archpolicy: cub.cuh and thrust.cuh need CCCL 2.8 or later. CUDA 12.9 is the first to ship it."
#elif CCCL_VERSION >= 3000000
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#endif

#if ARCHPOLICY_DETAIL_KNOWS_CCCL
#include <cub/detail/choose_offset.cuh>
#endif

// The NVTX range that CUB's own call would have. As there, a query of the scratch has none.
#if __has_include(<cuda/__nvtx/nvtx.h>)
#include <cuda/__nvtx/nvtx.h>
#elif __has_include(<cub/detail/nvtx.cuh>)
#include <cub/detail/nvtx.cuh>
#endif
#if defined(_CCCL_NVTX_RANGE_SCOPE_IF)
#define ARCHPOLICY_DETAIL_RANGE(NAME, TEMP) _CCCL_NVTX_RANGE_SCOPE_IF(TEMP, NAME)
#elif defined(CUB_DETAIL_NVTX_RANGE_SCOPE_IF)
#define ARCHPOLICY_DETAIL_RANGE(NAME, TEMP) CUB_DETAIL_NVTX_RANGE_SCOPE_IF(TEMP, NAME)
#else
#define ARCHPOLICY_DETAIL_RANGE(NAME, TEMP)
#endif

#ifdef ARCHPOLICY_DETAIL_DECLARE_STOCK_CLASSES
CUB_NAMESPACE_BEGIN
ARCHPOLICY_DETAIL_DECLARE_STOCK_CLASSES
CUB_NAMESPACE_END
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// These follow CUB_WRAPPED_NAMESPACE and THRUST_WRAPPED_NAMESPACE.
#ifndef ARCHPOLICY_DETAIL_STOCK_CLASSES
namespace cub = CUB_NS_QUALIFIER;
#else
// In an adopted file the names of CUB's classes are ours. Here they are CUB's again.
namespace cub {
using namespace CUB_NS_QUALIFIER;
ARCHPOLICY_DETAIL_STOCK_CLASSES
}  // namespace cub
#endif
namespace thrust = THRUST_NS_QUALIFIER;

template <class T, class... Others>
inline constexpr bool is_any_of = (std::is_same_v<T, Others> || ...);

inline constexpr bool knows_cccl = ARCHPOLICY_DETAIL_KNOWS_CCCL;

#if CCCL_VERSION >= 3000000
template <class Iterator>
using value_t = typename ::cuda::std::iterator_traits<Iterator>::value_type;
#else
template <class Iterator>
using value_t = cub::detail::value_t<Iterator>;
#endif

// `stored_t` is what an output iterator stores, or `Fallback` if it does not say.
#if ARCHPOLICY_DETAIL_KNOWS_CCCL
template <class Output, class Fallback>
using stored_t = cub::detail::non_void_value_t<Output, Fallback>;
template <class Count>
using offset_t = cub::detail::choose_offset_t<Count>;
#else
template <class Output, class Fallback, class Declared = value_t<Output>>
using stored_t = std::conditional_t<std::is_void_v<Declared> || std::is_empty_v<Declared>, Fallback, Declared>;
template <class Count>
using offset_t = Count;
#endif

using sum_op = ::cuda::std::plus<>;

template <class Op, class Item, class Init>
using accumulator_t = std::decay_t<::cuda::std::invoke_result_t<Op, Init, Item>>;

#if CCCL_VERSION >= 3001000
using identity = ::cuda::std::identity;
namespace thrust_functors = ::cuda::std;  // Thrust's plus, less and greater have become deprecated aliases of these.
#else
using identity = ::cuda::std::__identity;
namespace thrust_functors = THRUST_NS_QUALIFIER;
#endif

template <class Compare, class Key, template <class> class... Orders>
inline constexpr bool is_order = (is_any_of<Compare, Orders<Key>, Orders<void>> || ...);

template <class Compare, class Key>
inline constexpr bool is_descending = is_order<Compare, Key, thrust_functors::greater, ::cuda::std::greater>;

template <class Compare, class Key>
inline constexpr bool is_ascending = is_order<Compare, Key, thrust_functors::less, ::cuda::std::less>;

// The terms of Thrust's `inner_product`. They once had the type of its initial value.
template <class Product, class Pairs, class Init>
using product_iterator = std::conditional_t<(CCCL_VERSION >= 3000000), thrust::transform_iterator<Product, Pairs>,
                                            thrust::transform_iterator<Product, Pairs, Init, Init>>;

// What CUB starts a minimum or a maximum from.
template <class T>
struct extremes {
#if CCCL_VERSION >= 3000000
  static T highest() { return (::cuda::std::numeric_limits<T>::max)(); }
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

// It stands for an argument that a call lacks.
struct absent {};

inline absent unwrap(absent none) { return none; }

template <class Iterator>
using unwrapped_t = decltype(cub_detail::unwrap(std::declval<Iterator>()));

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
