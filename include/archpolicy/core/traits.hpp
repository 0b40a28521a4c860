// The types and traits of the standard library that device code needs. NVRTC has no standard library, so there `std`
// within `detail` is libcu++.
#pragma once

#include <archpolicy/core/compiler.hpp>

#if ARCHPOLICY_DETAIL_HAS_HOST
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <type_traits>
#include <utility>
#else
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda/std/utility>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {
namespace std = ::cuda::std;
}
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
