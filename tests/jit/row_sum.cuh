// A kernel under a policy, for NVRTC. It sums `threads * items` integers twice: from a tile and from packs.
#pragma once

#include <archpolicy/primitives.cuh>

struct row_sum {
  struct policy {
    int threads;
    int items;
    ARCHPOLICY_FIELDS(threads, items);
  };
  static constexpr const char* name = "row_sum";
  static constexpr const char* type_class = archpolicy::type_class_of<int>();

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    if (t.has(archpolicy::feature::wgmma)) return {384, 8};
    return {t.has(archpolicy::feature::cp_async) ? 256 : 128, 4};
  }
};

#ifdef TUNED
ARCHPOLICY_TUNING_V1("row_sum", "a card", "a driver", "a toolkit", {"sm_90a", "i32", "any", "threads=96 items=12", 1.5})
#endif

extern "C" {

__device__ row_sum::policy row_sum_policy = archpolicy::current_policy<row_sum>;

__global__ void __launch_bounds__(archpolicy::current_policy<row_sum>.threads) sum_row(const int* in, int* out) {
  constexpr row_sum::policy p = archpolicy::current_policy<row_sum>;
  constexpr archpolicy::current_arch arch;
  using loader = archpolicy::block_load<archpolicy::current_arch, p.threads>;
  __shared__ typename loader::storage loading;
  __shared__ archpolicy::block_storage<int, p.threads> summing;
  __shared__ __align__(16) int tile[p.threads * p.items + 4];

  loader load(loading);
  int* items = load.start(tile, in, p.threads * p.items);
  load.wait();
  const auto loaded = archpolicy::load_unaligned_pack<p.items>(in + threadIdx.x * p.items);
  int from_tile = 0;
  int from_pack = 0;
  for (int i = 0; i < p.items; ++i) {
    from_tile += items[i * p.threads + threadIdx.x];
    from_pack += loaded[i];
  }
  from_tile = archpolicy::block_all_reduce(arch, summing, from_tile, archpolicy::plus{});
  __syncthreads();
  from_pack = archpolicy::block_scan(arch, summing, from_pack, archpolicy::plus{}).total;
  if (threadIdx.x < 2) items[threadIdx.x] = threadIdx.x == 0 ? from_tile : from_pack;
  archpolicy::block_store<p.threads>(arch, out, items, 2);
}

}  // extern "C"
