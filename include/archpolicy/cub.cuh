// CUB's device-wide algorithms by the fastest kernel for the loaded image: write `archpolicy::tuned::` for `cub::`.
// As in CUB, the header of one class takes less time to compile than this one.
#pragma once

#include <archpolicy/cub/device_merge_sort.cuh>
#include <archpolicy/cub/device_partition.cuh>
#include <archpolicy/cub/device_radix_sort.cuh>
#include <archpolicy/cub/device_reduce.cuh>
#include <archpolicy/cub/device_run_length_encode.cuh>
#include <archpolicy/cub/device_scan.cuh>
#include <archpolicy/cub/device_segmented_radix_sort.cuh>
#include <archpolicy/cub/device_segmented_reduce.cuh>
#include <archpolicy/cub/device_segmented_scan.cuh>
#include <archpolicy/cub/device_segmented_sort.cuh>
#include <archpolicy/cub/device_select.cuh>
#include <archpolicy/cub/device_topk.cuh>
