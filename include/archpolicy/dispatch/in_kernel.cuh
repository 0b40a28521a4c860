// The device side of what a policy asks of the launcher.
#pragma once

#include <archpolicy/arch/current_arch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

// Both of these are inline PTX because CUDA's wrappers are not declared below sm_90 on every toolkit.

/// Under a dependent launch, waits until the kernel ahead in the stream has ended and its writes are visible.
/// The entry does this before `run`, unless the policy sets `waits_in_run`.
template <class Arch>
__device__ __forceinline__ void wait_for_previous_kernel(Arch) {
  if constexpr (Arch::target.has(feature::griddepcontrol)) asm volatile("griddepcontrol.wait;" ::: "memory");
}

/// Lets the next kernel in the stream, if it is a dependent launch, start once every block has called this or ended.
template <class Arch>
__device__ __forceinline__ void release_next_kernel(Arch) {
  if constexpr (Arch::target.has(feature::griddepcontrol)) asm volatile("griddepcontrol.launch_dependents;");
}

ARCHPOLICY_DETAIL_END_NAMESPACE
