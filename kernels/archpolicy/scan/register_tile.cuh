// A block's work on one tile that it holds in registers. That has less latency than a trip through shared memory.
#pragma once

#include <archpolicy/scan/scanner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// Five vectors and their prefixes fit the 64 registers that a thread has when half of the fullest SM's threads run.
inline constexpr int register_vectors = 5;

// The most packs that a thread holds under a policy's `vectors`, and at least one.
template <class Scanner>
__host__ __device__ constexpr int register_packs(int vectors) {
  const int fitting = vectors * vector_bytes / (Scanner::pack_size * Scanner::widest);
  return clamp(fitting, 1, vectors);
}

// Each warp has `packs` consecutive runs of 32 packs. All threads make each call.
template <class Arch, class Scanner>
class register_tile {
  using partial = typename Scanner::partial;
  using items = typename Scanner::items;
  static constexpr int threads = Arch::policy.threads;
  static constexpr int max_packs = register_packs<Scanner>(Arch::policy.vectors);
  static constexpr int size = Scanner::pack_size;
  static constexpr int run_size = warp_size * size;

 public:
  using storage = block_storage<partial, threads>;

  // Starts the loads of tile `index` of a row.
  __device__ register_tile(const Scanner& job, const batch& shape, unsigned row, unsigned index, int packs)
      : job_(job) {
    const int warp_places = packs * run_size;
    const int unaligned_head = job.unaligned_head(row * shape.stride);
    const std::int64_t tile_start = std::int64_t{index} * (storage::warps * warp_places) - unaligned_head;
    tile_end_ = clamp_count(shape.length - tile_start, storage::warps * warp_places);
    const int place = warp() * warp_places + lane() * size;
    first_ = row * shape.stride + tile_start + place;
    begin_ = index == 0 ? unaligned_head - place : 0;
    warp_end_ = clamp(tile_end_ - warp() * warp_places, 0, warp_places);
    busy_warps_ = Scanner::is_sum ? storage::warps : ceil_div<unsigned>(tile_end_, warp_places);
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      held_[i] = {};
      if (end(i) > 0) held_[i] = job.load(first_ + i * run_size, begin(i), end(i));
    }
  }

  // The last tiles of a row may be empty.
  __device__ bool has_items() const { return tile_end_ > 0; }

  // Returns the tile's total, which means nothing if it is empty. It includes a `__syncthreads`.
  __device__ partial reduce_tile(storage& shared) {
    optional_total<partial> local_warp = Scanner::nothing();
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      // A sum needs no branch, so its shuffles overlap.
      const int busy = Scanner::is_sum ? warp_size : ceil_div(warp_end_ - i * run_size, size);
      if (busy <= 0) continue;
      optional_total<partial> local = Scanner::nothing();
      job_.add(Arch{}, local, detail::bits_as<items>(held_[i]), begin(i), end(i));
      const scanned<partial> run = archpolicy::warp_scan(Arch{}, local.value, job_.append.combine, busy);
      before_[i] = local_warp;
      if (lane() > 0 && lane() < busy) job_.append(before_[i], run.exclusive);
      job_.append(local_warp, run.total);
    }
    if (lane() == 0) shared[warp()] = local_warp.value;
    __syncthreads();

    constexpr int width = ceil_power_of_two(storage::warps);
    const int nth = lane() % width;
    const auto all =
        archpolicy::warp_scan(Arch{}, shared[nth < storage::warps ? nth : 0], job_.append.combine, busy_warps_, width);
    earlier_warps_ = archpolicy::shuffle(all.inclusive, warp() - 1, width);
    return all.total;
  }

  // `prefix` is the total of all before the tile.
  __device__ void finish(optional_total<partial> prefix) const {
    if (warp() > 0 && warp_end_ > 0) job_.append(prefix, earlier_warps_);
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      if (end(i) <= 0) continue;
      optional_total<partial> sum = prefix;
      if (before_[i].exists) job_.append(sum, before_[i].value);
      job_.store(first_ + i * run_size, job_.scan(Arch{}, sum, detail::bits_as<items>(held_[i]), begin(i), end(i)),
                 begin(i), end(i));
    }
  }

 private:
  __device__ static int warp() { return static_cast<int>(threadIdx.x / warp_size); }
  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp_size); }

  // Where the items of the thread's `i`-th pack begin and end, from that pack's first place.
  __device__ int begin(int i) const { return i == 0 ? begin_ : 0; }
  __device__ int end(int i) const { return warp_end_ - i * run_size - lane() * size; }

  const Scanner& job_;
  std::int64_t first_;
  int begin_;
  int tile_end_;
  int warp_end_;
  int busy_warps_;
  packed<typename Scanner::item, size> held_[max_packs];
  optional_total<partial> before_[max_packs];  // The total of the warp's items before each pack.
  partial earlier_warps_;
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
