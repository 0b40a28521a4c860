// A block's prefix, which is the total of the tiles before its own, from the total that each tile publishes.
//
// A row's tiles form groups of a fixed size. A tile's prefix is the groups before its own, joined one by one, and then
// the earlier tiles of its group, and each group is joined by a fixed tree. So the same values meet in the same order
// on every run, whichever block gets the tile. No prefix is ever published, and so none waits for another.
#pragma once

#include <archpolicy/common/device/optional_total.cuh>
#include <archpolicy/common/device/tile_status.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// `Append` is an `appender`. A `Prefix` may be wider than the `T` that holds the total of a group. All `Threads` make
// each call, for tiles in ascending order. A `__syncthreads` must come between one tile and the next.
template <class Arch, int Threads, class T, class Append, class Prefix = T>
class look_back {
  static constexpr unsigned warps = Threads / warp_size;
  // Two tiles a lane halve the rounds of a look-back, but a large total would take too many registers for that.
  static constexpr int lane_tiles = sizeof(T) <= (std::is_same_v<T, Prefix> ? 8 : 16) ? 2 : 1;
  static constexpr unsigned group_tiles = lane_tiles * warp_size;

 public:
  using storage = block_storage<T, Threads>;

  // Each row starts from `init`, which must outlive this object, as must `append`.
  __device__ look_back(storage& shared, const Append& append, const optional_total<Prefix>& init)
      : shared_(shared), append_(append), init_(init), joined_total_(init) {}

  // Starts to read what tile `index` needs of its row's totals. It does not wait.
  __device__ void start(const tile_status<T>* row, unsigned index) {
    if (row != row_) {
      row_ = row;
      joined_total_ = init_;
      joined_ = 0;
    }
    index_ = index;
    read();
  }

  // Returns the total of all before that tile. If it `acquires`, what the block does next comes after all that those
  // tiles' blocks did before they released their totals.
  __device__ optional_total<Prefix> finish(bool acquires = false) {
    for (;;) {
      // Each warp waits for the totals of its group, and joins them.
      const int tiles = static_cast<int>(index_ - joined_);
      const int local_tiles = tiles - static_cast<int>(threadIdx.x / warp_size * group_tiles);
      const T group = archpolicy::warp_reduce(Arch{}, reader_.total(append_.combine), append_.combine,
                                              (local_tiles + lane_tiles - 1) / lane_tiles);
      if (acquires && local_tiles > 0) fence_acquire_release();
      if (threadIdx.x % warp_size == 0) shared_[threadIdx.x / warp_size] = group;
      __syncthreads();

      // Every thread appends the whole groups, in order. Only a small prefix is worth unrolled code.
      const unsigned whole = tiles / group_tiles < warps ? tiles / group_tiles : warps;
      if constexpr (sizeof(Prefix) <= 8) {
#pragma unroll
        for (unsigned i = 0; i < warps; ++i) {
          if (i < whole) append_(joined_total_, shared_[i]);
        }
      } else {
#pragma unroll 1
        for (unsigned i = 0; i < whole; ++i) append_(joined_total_, shared_[i]);
      }
      joined_ += whole * group_tiles;

      // The tile's own group ends the look-back. It is not kept, since a later tile joins more of it.
      if (whole < warps) {
        optional_total<Prefix> prefix = joined_total_;
        if (joined_ < index_) append_(prefix, shared_[whole]);
        return prefix;
      }
      read();
      __syncthreads();
    }
  }

 private:
  // Each warp reads one group.
  __device__ void read() {
    const unsigned first = joined_ + threadIdx.x * lane_tiles;
    reader_.start(row_ + first, static_cast<int>(index_ - first));
  }

  storage& shared_;
  const Append& append_;
  const optional_total<Prefix>& init_;
  const tile_status<T>* row_ = nullptr;
  optional_total<Prefix> joined_total_;
  unsigned joined_ = 0;  // The tiles in `joined_total_`, which are whole groups.
  unsigned index_ = 0;
  status_reader<T, lane_tiles> reader_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
