// Kernel families: each image of the fatbin is compiled with its own policy, and the host launches with the policy of
// the image that the driver loaded.
#pragma once

#include <archpolicy/arch.hpp>
#include <archpolicy/dispatch/current_arch.cuh>
#include <archpolicy/dispatch/device.cuh>
#include <archpolicy/dispatch/explain.cuh>
#include <archpolicy/dispatch/family.cuh>
#include <archpolicy/dispatch/grid.cuh>
#include <archpolicy/dispatch/in_kernel.cuh>
#include <archpolicy/dispatch/paths.cuh>
#include <archpolicy/dispatch/plan.cuh>
#include <archpolicy/dispatch/prepare.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/dispatch/status.cuh>
#include <archpolicy/dispatch/tuning.cuh>
#include <archpolicy/dispatch/type_class.cuh>
