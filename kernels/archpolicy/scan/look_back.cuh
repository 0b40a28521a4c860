// A block's running total of the tiles before its own, from the total that each tile posts.
//
// A row's tiles form groups of a fixed size. A tile's prefix is the groups before its own, joined one by one, and then
// the earlier tiles of its group, and each group is joined by a fixed tree. So the same values meet in the same order
// on every run, whichever block gets the tile. No prefix is ever posted, and so none waits for another.
#pragma once

#include <archpolicy/scan/mailbox.cuh>
#include <archpolicy/scan/scanner.cuh>

namespace archpolicy::kernels_detail {

// All threads make each call, for tiles in ascending order. A `__syncthreads` must come between one tile and the next.
template <class Arch, class Scanner>
class look_back {
  using partial = typename Scanner::partial;
  static constexpr unsigned warps = Arch::policy.threads / warp_size;
  static constexpr int lane_tiles = sizeof(partial) <= 8 ? 2 : 1;
  static constexpr unsigned group_tiles = lane_tiles * warp_size;

 public:
  using storage = block_storage<partial, Arch::policy.threads>;

  __device__ look_back(storage& shared, const Scanner& job) : shared_(shared), job_(job), carried_(job.init) {}

  // Starts to read what tile `index` needs of `row`'s totals. It does not wait.
  __device__ void start(const mailbox<partial>* row, unsigned index) {
    if (row != row_) {
      row_ = row;
      carried_ = job_.init;
      joined_ = 0;
    }
    index_ = index;
    read();
  }

  // The total of all before that tile.
  __device__ running<partial> finish() {
    for (;;) {
      const int tiles = static_cast<int>(index_ - joined_);
      const int own_tiles = tiles - static_cast<int>(threadIdx.x / warp_size * group_tiles);
      const partial group =
          warp_reduce(Arch{}, reader_.total(job_.combine), job_.combine, (own_tiles + lane_tiles - 1) / lane_tiles);
      if (threadIdx.x % warp_size == 0) shared_[threadIdx.x / warp_size] = group;
      __syncthreads();

      const unsigned whole = tiles / group_tiles < warps ? tiles / group_tiles : warps;
      constexpr int unrolled = sizeof(partial) <= 8 ? warps : 1;
#pragma unroll unrolled
      for (unsigned i = 0; i < warps; ++i) {
        if (i < whole) job_.append(carried_, shared_[i]);
      }
      joined_ += whole * group_tiles;
      if (whole < warps) {
        running<partial> prefix = carried_;
        if (joined_ < index_) job_.append(prefix, shared_[whole]);
        return prefix;
      }
      read();
      __syncthreads();
    }
  }

 private:
  // A warp for each group.
  __device__ void read() {
    const unsigned first = joined_ + threadIdx.x * lane_tiles;
    reader_.start(row_ + first, static_cast<int>(index_ - first));
  }

  storage& shared_;
  const Scanner& job_;
  const mailbox<partial>* row_ = nullptr;
  running<partial> carried_;
  unsigned joined_ = 0;  // The tiles in `carried_`: whole groups.
  unsigned index_ = 0;
  mailbox_reader<partial, lane_tiles> reader_;
};

}  // namespace archpolicy::kernels_detail
