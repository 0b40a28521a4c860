// CUB's device-wide algorithms by the fastest kernel for the loaded image: write `archpolicy::tuned::` for `cub::`.
// As in CUB, the header of one class takes less time to compile than this one.
#pragma once

#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_scan.cuh>
