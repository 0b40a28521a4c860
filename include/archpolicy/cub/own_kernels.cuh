// CUB's calls as jobs of our kernels, with CUB's results. Each is a struct in an own_*.cuh, which a class's header
// includes if there are kernels. It holds the call's arguments, and has:
//
//   refusal                       Why our kernels cannot take a call of these types, or null.
//   ahead                         The sizes at which they were not the slower on such types, as a `route`.
//   item_bytes                    The bytes of an input item, for the route's thresholds.
//   supports(target)
//   scratch_up_to(arch, count)    The caller's scratch for any input up to this length.
//   run(arch, temp, bytes)        Enqueues the work or, if `temp` is null, gives the scratch of this call alone.
//
// The last two are templates, so a kernel is compiled only if some target takes that route.
#pragma once

#include <archpolicy/cub/route.cuh>

// A program may have put only `include` on its path.
#if __has_include(<archpolicy/common/host/chooser.cuh>)
#define ARCHPOLICY_DETAIL_HAS_KERNELS 1
#else
#define ARCHPOLICY_DETAIL_HAS_KERNELS 0
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// It stands for an argument that a call lacks.
struct absent {};

namespace {

constexpr bool has_own_kernels = ARCHPOLICY_DETAIL_HAS_KERNELS;

#if !ARCHPOLICY_DETAIL_HAS_KERNELS
struct without_kernels : no_own_kernel {
  static constexpr const char* refusal = "archpolicy's kernels folder is not on the include path";

  template <class... Arguments>
  explicit without_kernels(const Arguments&...) {}
};

template <class...>
using own_reduce = without_kernels;
template <bool Largest, class...>
using own_extreme = without_kernels;
template <bool Largest, class...>
using own_extreme_by_functor = without_kernels;
template <class...>
using own_indexed_reduce = without_kernels;
template <bool Inclusive, class...>
using own_scan = without_kernels;
template <class...>
using own_select = without_kernels;
template <class...>
using own_reduce_by_key = without_kernels;
template <class...>
using own_scan_by_key = without_kernels;
template <class...>
using own_segment_reduce = without_kernels;
template <bool Largest, class...>
using own_segment_extreme = without_kernels;
template <class...>
using own_segment_scan = without_kernels;
template <class...>
using own_row_reduce = without_kernels;
template <bool Largest, class...>
using own_row_extreme = without_kernels;
using own_sort = without_kernels;
template <class...>
using own_segmented_sort = without_kernels;
#endif

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
