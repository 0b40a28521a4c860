// All of `unique`'s results from its sorted keys, in one launch or two. A head is the first key of a run of equal ones.
#pragma once

#include <archpolicy/dispatch.cuh>
#include <archpolicy/primitives.cuh>

#include "calls.hpp"

namespace archpolicy_torch {

// The heads among some keys.
struct heads {
  std::int64_t count;
  std::int64_t last;

  struct join {
    __device__ heads operator()(const heads& a, const heads& b) const {
      return {a.count + b.count, max(a.last, b.last)};
    }
  };

  // With those that `lanes` marks among the 32 keys from `first`.
  __device__ heads and_also(unsigned lanes, std::int64_t first) const {
    return {count + __popc(lanes), lanes != 0 ? first + 31 - __clz(lanes) : last};
  }
};

// Each block has a share of the keys, and must know the heads before it. A first launch leaves those of each share in
// `shares`. Without `shares`, the keys are so few that a block counts for itself.
template <class T>
struct runs {
  static constexpr int threads = 512;
  static constexpr int warps = threads / 32;
  static constexpr int lane_keys = 4;
  static constexpr int tile_keys = threads * lane_keys;
  static constexpr std::int64_t most_keys_without_shares = 1 << 15;

  struct policy {
    int threads;
    int min_blocks;
  };
  static constexpr const char* name = "torch_runs";

  __host__ __device__ static constexpr policy select(archpolicy::target) { return {threads, 2}; }

  struct job {
    unique_call call;
    const T* keys;
    const std::int64_t* indices;  // Where each key was. Only the inverse needs it.
    std::int64_t* count;
    heads* shares;
    std::int64_t share_keys;

    __device__ bool is_head(std::int64_t i) const { return !(keys[i - (i > 0)] == keys[i]) | (i == 0); }
  };

  template <class Arch>
  __device__ static void run(Arch arch, job all, bool only_counts) {
    __shared__ archpolicy::block_storage<heads, threads> storage;
    const std::int64_t begin = blockIdx.x * all.share_keys;
    const std::int64_t end = min(begin + all.share_keys, all.call.length);
    heads seen{};
    if (only_counts || all.shares == nullptr) {
#pragma unroll 8
      for (std::int64_t i = (only_counts ? begin : 0) + threadIdx.x; i < (only_counts ? end : begin); i += threads)
        seen = all.is_head(i) ? heads{seen.count + 1, i} : seen;
    } else {
      for (unsigned i = threadIdx.x; i < blockIdx.x; i += threads) seen = heads::join{}(seen, all.shares[i]);
    }
    seen = archpolicy::block_all_reduce(arch, storage, seen, heads::join{});
    if (!only_counts) {
      for (std::int64_t tile = begin; tile < end; tile += tile_keys) seen = write_tile(all, tile, seen);
    } else if (threadIdx.x == 0) {
      all.shares[blockIdx.x] = seen;
    }
  }

  // It takes the heads before the tile, and gives those before the next.
  __device__ static heads write_tile(const job& all, std::int64_t tile, heads seen) {
    __shared__ heads of_warps[warps];
    const unique_call& call = all.call;
    const unsigned lane = threadIdx.x % 32;
    const unsigned warp = threadIdx.x / 32;
    const std::int64_t first = tile + warp * 32 * lane_keys;

    T keys[lane_keys];
    std::int64_t indices[lane_keys];
    bool are_heads[lane_keys];
#pragma unroll
    for (int step = 0; step < lane_keys; ++step) {
      const std::int64_t i = first + step * 32 + lane;
      const std::int64_t at = min(i, call.length - 1);
      keys[step] = all.keys[at];
      indices[step] = call.inverse != nullptr ? all.indices[at] : 0;
      are_heads[step] = all.is_head(at) & (at == i);
    }
    unsigned lanes[lane_keys];
    heads own{};
#pragma unroll
    for (int step = 0; step < lane_keys; ++step) {
      lanes[step] = __ballot_sync(~0U, are_heads[step]);
      own = own.and_also(lanes[step], first + step * 32);
    }
    if (lane == 0) of_warps[warp] = own;
    __syncthreads();

    heads before = seen;
    for (unsigned other = 0; other < warps; ++other) {
      if (other == warp) before = seen;
      seen = heads::join{}(seen, of_warps[other]);
    }
    __syncthreads();

#pragma unroll
    for (int step = 0; step < lane_keys; ++step) {
      const std::int64_t i = first + step * 32 + lane;
      const heads earlier = before.and_also(lanes[step] & ((1U << lane) - 1), i - lane);
      const std::int64_t nth = earlier.count - (are_heads[step] ? 0 : 1);
      if (are_heads[step]) {
        static_cast<T*>(call.values)[nth] = keys[step];
        if (call.counts != nullptr && i > 0) call.counts[nth - 1] = i - earlier.last;
      }
      if (call.inverse != nullptr && i < call.length) call.inverse[indices[step]] = nth;
      if (i == call.length - 1) {
        if (call.counts != nullptr) call.counts[nth] = call.length - (are_heads[step] ? i : earlier.last);
        *all.count = nth + 1;
      }
      before = before.and_also(lanes[step], i - lane);
    }
    return seen;
  }
};

// There must be keys. `count` gets the number of runs.
template <class T>
static archpolicy::status enqueue_runs(const context& on, const unique_call& call, const T* keys,
                                       const std::int64_t* indices, std::int64_t* count) {
  using archpolicy::detail::ceil_div;
  using family = runs<T>;
  const auto stream = static_cast<cudaStream_t>(on.stream);
  const auto plan = archpolicy::prepare<family>();
  if (!plan) return plan.status();
  const std::int64_t tiles = ceil_div<std::int64_t>(call.length, family::tile_keys);
  const std::int64_t share_tiles = ceil_div<std::int64_t>(tiles, plan.device().sm_count * 12);
  const std::int64_t blocks = ceil_div(tiles, share_tiles);
  typename family::job all{call, keys, indices, count, nullptr, share_tiles * family::tile_keys};
  if (call.length > family::most_keys_without_shares) {
    all.shares = static_cast<heads*>(on.allocate(blocks * sizeof(heads)));
    if (const auto counted = plan.launch(blocks, stream, all, true); !counted.ok()) return counted;
  }
  return plan.launch(blocks, stream, all, false);
}

}  // namespace archpolicy_torch
