// Kernel families: each image of the fatbin is compiled with its own policy, and the host launches with the policy of
// the image that the driver loaded.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/arch/current_arch.cuh>
#include <archpolicy/dispatch/dynamic_shared.cuh>
#include <archpolicy/dispatch/in_kernel.cuh>
#include <archpolicy/policy/contract.cuh>
#include <archpolicy/policy/current_policy.cuh>
#include <archpolicy/policy/type_class.hpp>

// NVRTC gets the device side alone.
#if ARCHPOLICY_DETAIL_HAS_HOST
#include <archpolicy/dispatch/explain.cuh>
#include <archpolicy/dispatch/first_path.hpp>
#include <archpolicy/dispatch/grid.cuh>
#include <archpolicy/dispatch/own_kernel.cuh>
#include <archpolicy/dispatch/plan.cuh>
#include <archpolicy/dispatch/prepare.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/dispatch/with_arch.cuh>
#include <archpolicy/runtime/device.hpp>
#include <archpolicy/runtime/status.hpp>
#endif
