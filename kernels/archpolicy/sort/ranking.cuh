// The ways in which an item of the ranks path counts those that come before it. A warp has 32 consecutive items, and
// several warps may share them, each with a slice of the others.
#pragma once

#include <archpolicy/common/device/run_search.cuh>
#include <archpolicy/primitives/pack.cuh>
#include <archpolicy/sort/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Keys>
struct ranking {
  using word = typename key_order<Keys>::word;

  // If the keys have at most 31 bits, the sign of a difference compares two, which takes half the time.
  __device__ static bool is_narrow(const key_order<Keys>& order) { return order.mask < 1u << 31; }

  // Puts a chunk's ordered keys in shared memory, and ends in a barrier.
  template <unsigned Threads>
  __device__ static void load_chunk(const key_order<Keys>& order, const typename Keys::bits* from, unsigned count,
                                    word* chunk) {
    constexpr unsigned in_flight = 8;  // One round of the default block then loads the longest chunk.
    const unsigned padded = round_up<unsigned>(count, warp_size);
    for (unsigned first = threadIdx.x; first < padded; first += in_flight * Threads) {
      typename Keys::bits keys[in_flight];
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) keys[i] = first + i * Threads < count ? from[first + i * Threads] : 0;
#pragma unroll
      for (unsigned i = 0; i < in_flight; ++i) {
        const unsigned at = first + i * Threads;
        if (at < padded) chunk[at] = at < count ? order(keys[i]) : is_narrow(order) ? order.mask : ~word{0};
      }
    }
    __syncthreads();
  }

  // How many keys of this warp's slice of the chunk come before the item at `at`. `chunk` is padded with keys that come
  // before none.
  __device__ static unsigned comparisons(const key_order<Keys>& order, const word* chunk, unsigned count, unsigned at,
                                         unsigned slice, unsigned slices) {
    constexpr int width = vector_bytes / sizeof(word);
    const word local = chunk[at];
    const unsigned local_round = at - lane_index();
    unsigned earlier = 0;
    unsigned negated = 0;
    const auto for_each_key = [&](unsigned round, auto visit) {
#pragma unroll
      for (int i = 0; i < warp_size; i += width) {
        const auto keys = archpolicy::load_pack<width>(chunk + round + i);
#pragma unroll
        for (int j = 0; j < width; ++j) visit(keys[j], i + j);
      }
    };
    // Ties go to the earlier item, so in an earlier round all count that are not greater.
    for (unsigned round = slice * warp_size; round < count; round += slices * warp_size) {
      if (is_narrow(order) && round != local_round) {
        const auto bound = static_cast<unsigned>(local) + (round < local_round ? 1 : 0);
        for_each_key(round, [&](word key, int) { earlier += (static_cast<unsigned>(key) - bound) >> 31; });
      } else if (round < local_round) {
        earlier += warp_size;
        for_each_key(round, [&](word key, int) { decrement_if_less(earlier, local, key); });
      } else if (round > local_round) {
        for_each_key(round, [&](word key, int) { decrement_if_less(negated, key, local); });
      } else {
        for_each_key(round, [&](word key, int lane) { decrement_if_less(negated, key, lane, local, lane_index()); });
      }
    }
    return earlier - negated;
  }

  // The rank, in the first warp, of the item at `at`, for keys of one digit and a block of 32 items. A histogram takes
  // the place of the comparisons. It has two bins for each digit: before the block's items, and from them on.
  template <unsigned Threads, class Arch>
  __device__ static unsigned histogram(Arch arch, const key_order<Keys>& order, const word* chunk, unsigned count,
                                       unsigned at, unsigned* bins) {
    constexpr int lane_bins = 2 * digit_values / warp_size;
    const unsigned local_round = at - lane_index();
    for (unsigned i = threadIdx.x; i < count; i += Threads) {
      atomicAdd(bins + 2 * order.digit_of_word(chunk[i], 0) + (i < local_round ? 0 : 1), 1);
    }
    __syncthreads();
    if (!in_first_warp()) return 0;

    // The first warp scans the bins. A digit's first bin then counts all that precede the block's items of that digit.
    auto local_bins = archpolicy::load_pack<lane_bins>(bins + lane_index() * lane_bins);
#pragma unroll
    for (int i = 1; i < lane_bins; ++i) local_bins[i] += local_bins[i - 1];
    const unsigned lower =
        archpolicy::warp_scan(arch, local_bins[lane_bins - 1], plus{}).inclusive - local_bins[lane_bins - 1];
#pragma unroll
    for (int i = 0; i < lane_bins; ++i) local_bins[i] += lower;
    archpolicy::store_pack(bins + lane_index() * lane_bins, local_bins);
    __syncwarp();
    const unsigned digit = order.digit_of_word(chunk[at], 0);
    return bins[2 * digit] + count_below(lanes_with_digit(digit));
  }

  // The same as `comparisons` among this warp's slice of the other runs of a group.
  __device__ static unsigned searches(const word* group, unsigned count, unsigned run, unsigned local_run, word local,
                                      unsigned slice, unsigned slices) {
    // Ties go to the earlier run, so there the bound is one higher. If that overflows, those runs count whole.
    const unsigned whole = slice == 0 && local == ~word{0} ? local_run * run : 0;
    return whole + detail::count_in_other_runs<word>(group, count, run, local_run, local + 1, local, slice, slices);
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
