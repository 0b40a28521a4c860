// In an adopted file: overloads of Thrust's algorithms for Thrust's own CUDA policies, which make the same call under
// ours. Thrust finds them by ADL, and prefers them to its own since they take the policy itself and not its base.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <thrust/adjacent_difference.h>
#include <thrust/equal.h>
#include <thrust/find.h>
#include <thrust/mismatch.h>
#include <thrust/partition.h>

#include <archpolicy/routes/log.cuh>
#include <archpolicy/thrust/by_key.cuh>
#include <archpolicy/thrust/extremes.cuh>
#include <archpolicy/thrust/reduce.cuh>
#include <archpolicy/thrust/scan.cuh>
#include <archpolicy/thrust/select.cuh>
#include <archpolicy/thrust/sort.cuh>

#include <archpolicy/core/pop_macros.hpp>

// The first have routes. The others, from `adjacent_difference` on, gain only the kept scratch.
// clang-format off
#define ARCHPOLICY_DETAIL_ALGORITHMS(EACH)                                                                             \
  EACH(reduce) EACH(transform_reduce) EACH(inner_product) EACH(count) EACH(count_if)                                   \
  EACH(min_element) EACH(max_element) EACH(minmax_element)                                                             \
  EACH(inclusive_scan) EACH(exclusive_scan) EACH(transform_inclusive_scan) EACH(transform_exclusive_scan)              \
  EACH(reduce_by_key) EACH(inclusive_scan_by_key) EACH(exclusive_scan_by_key)                                          \
  EACH(copy_if) EACH(remove) EACH(remove_if) EACH(remove_copy) EACH(remove_copy_if) EACH(unique) EACH(unique_copy)     \
  EACH(sort) EACH(sort_by_key) EACH(stable_sort) EACH(stable_sort_by_key)                                              \
  EACH(adjacent_difference) EACH(equal) EACH(mismatch) EACH(find) EACH(find_if) EACH(find_if_not)                      \
  EACH(partition) EACH(partition_copy) EACH(stable_partition) EACH(stable_partition_copy)                              \
  EACH(unique_by_key) EACH(unique_by_key_copy)
// clang-format on

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail::adoption {

namespace cuda_cub = thrust::cuda_cub;

// It has every overload that `Policy` has, but for ours.
template <class Policy>
struct probe : Policy {};

template <class Policy>
inline constexpr bool is_plain = cub_detail::is_any_of<Policy, cuda_cub::tag, cuda_cub::par_t, cuda_cub::par_nosync_t,
                                                       cuda_cub::execute_on_stream, cuda_cub::execute_on_stream_nosync>;

// A user names a policy by declaring `void archpolicy_adopt(my_policy&)` beside it.
template <class Policy>
auto is_named(int) -> decltype(archpolicy_adopt(std::declval<Policy&>()), std::true_type{});
template <class Policy>
std::false_type is_named(long);

template <class Policy>
inline constexpr bool is_adopted = is_plain<Policy> || decltype(is_named<Policy>(0))::value;
template <class Policy>
inline constexpr bool is_adopted<probe<Policy>> = false;
// Thrust gives these to an algorithm for `par(allocator)`, and for a policy that derives from that, as RMM's does.
template <class Allocator>
inline constexpr bool is_adopted<thrust::detail::execute_with_allocator<Allocator, cuda_cub::execute_on_stream_base>> =
    true;
template <class Allocator>
inline constexpr bool
    is_adopted<thrust::detail::execute_with_allocator<Allocator, cuda_cub::execute_on_stream_nosync_base>> = true;

// A user's overload, say for an iterator of theirs, must still be the one that runs. So each of Thrust's overloads gets
// a rival that is exactly as good, and `resolves_NAME` says whether a call then has a best one. If not, it was
// Thrust's.
namespace rivals {

#define ARCHPOLICY_DETAIL_RIVALS(NAME)                                                       \
  template <class D, class In>                                                               \
  void NAME(cuda_cub::execution_policy<D>&, In, In);                                         \
  template <class D, class In, class A>                                                      \
  void NAME(cuda_cub::execution_policy<D>&, In, In, A);                                      \
  template <class D, class In, class A, class B>                                             \
  void NAME(cuda_cub::execution_policy<D>&, In, In, A, B);                                   \
  template <class D, class In, class A, class B, class C>                                    \
  void NAME(cuda_cub::execution_policy<D>&, In, In, A, B, C);                                \
  template <class D, class In, class A, class B, class C, class E>                           \
  void NAME(cuda_cub::execution_policy<D>&, In, In, A, B, C, E);                             \
  template <class D, class In, class A, class B, class C, class E, class F>                  \
  void NAME(cuda_cub::execution_policy<D>&, In, In, A, B, C, E, F);                          \
  template <class... Args>                                                                   \
  auto resolves_##NAME(int, Args&... args)->decltype(void(NAME(args...)), std::true_type{}); \
  template <class... Args>                                                                   \
  std::false_type resolves_##NAME(long, Args&...);
ARCHPOLICY_DETAIL_ALGORITHMS(ARCHPOLICY_DETAIL_RIVALS)
#undef ARCHPOLICY_DETAIL_RIVALS

// The same for the two ways in which a policy can supply memory.
template <class D>
void malloc(cuda_cub::execution_policy<D>&, std::size_t);
template <class T>
void get_temporary_buffer();

template <class Policy>
auto has_malloc(int, Policy& exec) -> decltype(void(malloc(exec, std::size_t{})), std::true_type{});
template <class Policy>
std::false_type has_malloc(long, Policy&);
template <class Policy>
auto has_buffer(int, Policy& exec)
    -> decltype(void(get_temporary_buffer<char>(exec, std::ptrdiff_t{})), std::true_type{});
template <class Policy>
std::false_type has_buffer(long, Policy&);

}  // namespace rivals

namespace {

// Our policy with the stream, the memory and the choice of waiting that `exec` has.
template <class Policy>
auto policy_like(Policy& exec) {
  using cuda_cub::must_perform_optional_stream_synchronization;
  const bool waits = must_perform_optional_stream_synchronization(exec);
  if constexpr (!is_plain<Policy> &&
                (decltype(rivals::has_malloc(0, exec))::value || decltype(rivals::has_buffer(0, exec))::value)) {
    return policy<cub_detail::no_policies, allocator_memory<Policy&>>({exec}, cuda_cub::stream(exec), waits);
  } else {
    return policy<cub_detail::no_policies, pool_memory>({}, cuda_cub::stream(exec), waits);
  }
}

#define ARCHPOLICY_DETAIL_ON_HOST(NAME)                            \
  template <class Result, class Policy, class... Args>             \
  Result on_host_##NAME(Policy& exec, Args&... args) {             \
    const cub_detail::logged_call logged("thrust::" #NAME, false); \
    auto ours = adoption::policy_like(exec);                       \
    return thrust::NAME(ours, args...);                            \
  }
ARCHPOLICY_DETAIL_ALGORITHMS(ARCHPOLICY_DETAIL_ON_HOST)
#undef ARCHPOLICY_DETAIL_ON_HOST

}  // namespace
}  // namespace thrust_detail::adoption
ARCHPOLICY_DETAIL_END_NAMESPACE

// On the device Thrust's own algorithm is the sequential one, unless -rdc lets it launch kernels. The host's call stays
// in the device's pass as dead code, or that pass would compile no kernels for it.
#if ARCHPOLICY_DETAIL_PASS_SM == 0
#define ARCHPOLICY_DETAIL_STOCK_ON_DEVICE_FOR(NAME)
#elif defined(THRUST_RDC_ENABLED)
#define ARCHPOLICY_DETAIL_STOCK_ON_DEVICE_FOR(NAME) \
  if (true) return cuda_cub::NAME(static_cast<execution_policy<Policy>&>(exec), args...)
#else
#define ARCHPOLICY_DETAIL_STOCK_ON_DEVICE_FOR(NAME) \
  if (true) return THRUST_NS_QUALIFIER::NAME(THRUST_NS_QUALIFIER::seq, args...)
#endif

#define ARCHPOLICY_DETAIL_OVERLOAD(NAME)                                                                           \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                      \
  template <class Policy, std::enable_if_t<archpolicy_adoption::is_adopted<Policy>, int> = 0, class... Args,       \
            class Resolves = decltype(archpolicy_adoption::rivals::resolves_##NAME(                                \
                0, std::declval<archpolicy_adoption::probe<Policy>&>(), std::declval<Args&>()...)),                \
            class Result =                                                                                         \
                std::enable_if_t<!Resolves::value, decltype(THRUST_NS_QUALIFIER::NAME(THRUST_NS_QUALIFIER::seq,    \
                                                                                      std::declval<Args&>()...))>> \
  __host__ __device__ Result NAME(Policy& exec, Args&&... args) {                                                  \
    ARCHPOLICY_DETAIL_STOCK_ON_DEVICE_FOR(NAME);                                                                   \
    return archpolicy_adoption::on_host_##NAME<Result>(exec, args...);                                             \
  }

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

namespace archpolicy_adoption = ::archpolicy::thrust_detail::adoption;

ARCHPOLICY_DETAIL_ALGORITHMS(ARCHPOLICY_DETAIL_OVERLOAD)

}  // namespace cuda_cub
THRUST_NAMESPACE_END

#undef ARCHPOLICY_DETAIL_OVERLOAD
#undef ARCHPOLICY_DETAIL_STOCK_ON_DEVICE_FOR
#undef ARCHPOLICY_DETAIL_ALGORITHMS
