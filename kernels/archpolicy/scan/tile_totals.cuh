// The first of the two launches of `scan_tiles`. It needs few registers, which leaves room for the second beside it.
#pragma once

#include <archpolicy/scan/scanner.cuh>

namespace archpolicy::kernels_detail {

// A block for each tile of each row. A tile has `tile_packs` packs, and the total of an empty one means nothing.
template <class Scanner>
struct tile_totals {
  using partial = typename Scanner::partial;
  static constexpr int size = Scanner::pack_size;
  static constexpr int in_flight = Scanner::widest <= vector_bytes ? 5 : 1;

  struct policy {
    int threads;
  };
  static constexpr const char* name = "scan_totals";

  __host__ __device__ static constexpr policy select(target) { return {256}; }

  template <class Arch>
  __device__ static void run(Arch arch, const Scanner& job, batch shape, int tile_packs, partial* totals) {
    constexpr int threads = Arch::policy.threads;
    __shared__ block_storage<partial, threads> storage;
    release_next_kernel(arch);
    const int lead = job.lead(blockIdx.x * shape.stride);
    const std::int64_t start = std::int64_t{blockIdx.y} * (tile_packs * size) - lead;
    const std::int64_t first = blockIdx.x * shape.stride + start;
    const int begin = blockIdx.y == 0 ? lead : 0;
    const int tile_end = filled(shape.length - start, tile_packs * size);

    // A sum takes its packs in any order, so a warp's loads can be adjacent. Otherwise a thread's packs are.
    const int share = Scanner::is_sum ? size : ceil_div(tile_packs, threads) * size;
    constexpr int step = Scanner::is_sum ? threads * size : size;
    int place = static_cast<int>(threadIdx.x) * share;
    const int end = Scanner::is_sum ? tile_end : minimum{}(place + share, tile_end);

    running<partial> own = Scanner::nothing();
#pragma unroll 1
    for (; place < end; place += in_flight * step) {
      carried<typename Scanner::item, size> held[in_flight] = {};
#pragma unroll
      for (int i = 0, at = place; i < in_flight; ++i, at += step) {
        if (at < end) held[i] = job.load(first + at, i == 0 ? begin - at : 0, end - at);
      }
#pragma unroll
      for (int i = 0, at = place; i < in_flight; ++i, at += step) {
        if (at < end) job.add(arch, own, bits_as<typename Scanner::items>(held[i]), i == 0 ? begin - at : 0, end - at);
      }
    }
    const int busy = Scanner::is_sum ? threads : ceil_div(tile_end, share);
    const partial total = block_reduce(arch, storage, own.value, job.combine, busy);
    if (threadIdx.x == 0) totals[blockIdx.x * gridDim.y + blockIdx.y] = total;
  }
};

}  // namespace archpolicy::kernels_detail
