// How warps hand on the totals of a segment that they share, each with a chunk of it.
//
// Each chunk but the segment's last publishes its total. Every 32nd also publishes that of 32 chunks, every 1,024th
// that of 1,024, and so on. So a prefix takes at most four reads, and the same values meet in the same order on every
// run. A chunk waits only for earlier ones, and never before it has published its own total.
#pragma once

#include <archpolicy/common/device/optional_total.cuh>
#include <archpolicy/common/device/tile_status.cuh>
#include <archpolicy/common/device/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// This bounds the statuses in scratch. The chain's four levels could cover 32^4.
inline constexpr int max_chained_pieces = 1 << 16;

// The statuses that this many chunks need on all levels, rounded up. They must be zero when the kernel starts.
__host__ __device__ constexpr int chain_statuses(int chunks) {
  return chunks + chunks / 32 + chunks / 1024 + chunks / 32768 + 3;
}

// All lanes make each call. The segment begins in chunk `first`, and `nth` counts its chunks from that one.
template <class Arch, class T, class Op>
class chunk_chain {
 public:
  __device__ chunk_chain(tile_status<T>* statuses, int chunks, const Op& op, int first)
      : statuses_(statuses), chunks_(chunks), op_(op), first_(first) {}

  __device__ void publish(int nth, T total) {
#pragma unroll 1
    for (int level = 0;; ++level) {
      if (lane_index() == 0) status(level, nth)->publish(total);
      const int group = warp_size << level_bits * level;
      if (level == levels - 1 || (nth + 1) % group != 0) return;
      total = op_(read(level, nth + 1 - group, warp_size - 1), total);
    }
  }

  // The total of the chunks before it, of which there is at least one.
  __device__ T prefix(int nth) {
    optional_total<T> sum{};
#pragma unroll 1
    for (int level = levels - 1; level >= 0; --level) {
      const int count = (nth >> level_bits * level) % warp_size;
      if (count > 0) appender<Op>{op_}(sum, read(level, nth & -(warp_size << level_bits * level), count));
    }
    return sum.value;
  }

 private:
  static constexpr int levels = 4;
  static constexpr int level_bits = 5;  // A level joins 32 totals of the one below, which a warp reads at once.

  // The chunks that publish to a level are at least its span apart, whatever their segments.
  __device__ tile_status<T>* status(int level, int nth) const {
    const int start =
        (level > 0 ? chunks_ : 0) + (level > 1 ? chunks_ / 32 + 1 : 0) + (level > 2 ? chunks_ / 1024 + 1 : 0);
    return statuses_ + start + ((first_ + nth) >> level_bits * level);
  }

  // The total of `count` consecutive entries of a level, from chunk `from` on. It waits for them.
  __device__ T read(int level, int from, int count) const {
    const int lane = static_cast<int>(lane_index());
    status_reader<T, 1> reader;
    reader.start(status(level, from + ((min_of(lane, count - 1) + 1) << level_bits * level) - 1), count - lane);
    const T local = reader.total(op_);
    return archpolicy::shuffle(archpolicy::warp_reduce(Arch{}, local, op_, count), 0);
  }

  tile_status<T>* statuses_;
  int chunks_;
  Op op_;
  int first_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
