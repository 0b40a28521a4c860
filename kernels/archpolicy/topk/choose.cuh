// Which path takes a call, by the loaded image, the device and the shape.
#pragma once

#include <archpolicy/topk/block_path.cuh>
#include <archpolicy/topk/cluster_path.cuh>
#include <archpolicy/topk/grid_path.cuh>
#include <archpolicy/topk/warp_path.cuh>

namespace archpolicy::kernels_detail::topk {

template <class Family, class Call>
static status take_path(const Call& request) {
  const auto plan = prepare_for<Family>(request.whole.shape.rows * request.whole.shape.length, request.overrides.cap);
  return plan ? Family::launch(plan, request) : plan.status();
}

template <class T, class Index, class Call>
static status choose_path(const Call& request) {
  device gpu;
  if (status found = current_device(gpu); !found.ok()) return found;
  const std::int64_t rows = request.whole.shape.rows;
  const std::int64_t length = request.whole.shape.length;

  // A warp needs no barriers but reads slowly, so it takes longer rows only when there are enough to fill the device.
  const bool short_rows = length <= 512 || (length <= 4096 && rows >= 16 * gpu.sm_count);
  // Splitting a row pays while there are too few rows to fill the device, and enough in each to share.
  const bool few_rows = rows <= gpu.sm_count && length > 8192;
  // Small blocks need many rows to fill the device, and are slow to end one with many candidates.
  const bool many_rows = rows > 2 * gpu.sm_count && request.whole.k < 1024;
  // Meeting in global memory costs microseconds, which only a long row earns back. But a cluster has at most 16 SMs.
  const bool grid_pays = rows <= gpu.sm_count / 2 && length > 65536;
  const bool outgrows_cluster = length > (std::int64_t{1} << 22) || (rows < gpu.sm_count / 32 && length > (1 << 20));

  const auto when = [](bool suits, auto take) {
    return suits ? take() : status::decline("another path suits the shape");
  };
  return first_path(
      [&] { return when(short_rows, [&] { return take_path<topk_warp<T>>(request); }); },
      [&] { return when(few_rows && !outgrows_cluster, [&] { return take_path<topk_cluster<T>>(request); }); },
      [&] { return when(many_rows && !outgrows_cluster, [&] { return take_path<topk_block<T>>(request); }); },
      [&] { return when(!grid_pays && !outgrows_cluster, [&] { return take_path<topk_block<T, true>>(request); }); },
      [&] { return take_path<topk_grid<T, Index>>(request); });
}

}  // namespace archpolicy::kernels_detail::topk
