// Under CONTAINERS, this stands for the include of Thrust's header. The class gets another type, so that the linker
// never mixes its functions with those of a stock file.
#if defined(ARCHPOLICY_DETAIL_WHY_STOCK) || defined(ARCHPOLICY_DETAIL_HAS_CONTAINERS)
#include_next <thrust/device_allocator.h>
#else
#define ARCHPOLICY_DETAIL_HAS_CONTAINERS
#include <thrust/device_ptr.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/device_memory_resource.h>

#if THRUST_DEVICE_SYSTEM == THRUST_DEVICE_SYSTEM_CUDA
#define device_allocator stock_device_allocator
#include_next <thrust/device_allocator.h>
#undef device_allocator

// clang-format off
#include <archpolicy_shadow/hide_macros.h>
#include <archpolicy/thrust/pooled_allocator.cuh>
#include <archpolicy_shadow/show_macros.h>
// clang-format on

THRUST_NAMESPACE_BEGIN
using ::archpolicy::thrust_detail::device_allocator;
THRUST_NAMESPACE_END
#else
#include_next <thrust/device_allocator.h>
#endif
#endif
