// The stable order of the numbers that a block holds, in a time that hardly depends on their width.
//
// Each key gets a 32-bit code that never falls as (key, index) rises. The code's top bits are its bin. One counting
// pass puts the bins in order, and an item is then compared only with the few others of its bin. The first codes are
// linear in the key. Where they crowd some bins, each bin's keys are spread out, and keys that defeat that are merged.
#pragma once

#include <archpolicy/common/sample_sort/held_merge.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

template <class Arch, class Job, int Items>
class held_sort {
  using word = std::uint64_t;
  static constexpr int bin_shift = 32 - held_index_bits;
  static constexpr unsigned index_mask = held_bins - 1;

 public:
  __device__ held_sort(held_storage<Job, Items>& shared, const Job& args, int count)
      : shared_(shared), args_(args), count_(count), own_(count) {}

  // It ends in a barrier.
  __device__ void run() {
    if (is_sorted()) {
      own_.for_each([&](int, unsigned index) { shared_.order[index] = static_cast<std::uint16_t>(index); });
      __syncthreads();
    } else if (!order_by_bins()) {
      const auto less = [&](const auto& a, const auto& b) { return args_.order(a) < args_.order(b); };
      held_merge<Job, Items, decltype(less)>(shared_, less, count_).run();
    }
  }

 private:
  __device__ word key(unsigned index) const { return args_.order(shared_.keys[index]); }

  __device__ static word warp_least(word value) {
    const unsigned high = detail::warp_min(Arch{}, static_cast<unsigned>(value >> 32));
    return word{high} << 32 | detail::warp_min(Arch{}, value >> 32 == high ? static_cast<unsigned>(value) : ~0u);
  }

  __device__ uint4* own_counts() const { return reinterpret_cast<uint4*>(shared_.counts) + 2 * threadIdx.x; }

  // It also leaves each warp's range of keys, and clears the counts.
  __device__ bool is_sorted() {
    word least = ~word{0};
    word greatest = 0;
    own_.for_each_slot([&](int, unsigned index) {
      const word each = key(min_of<unsigned>(index, count_ - 1));
      least = min_of(least, each);
      greatest = max_of(greatest, each);
    });
    bool falls = false;
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x) + 1; i < count_ && !falls; i += held_threads)
      falls = __any_sync(__activemask(), key(i - 1) > key(i)) != 0;
    least = warp_least(least);
    greatest = warp_least(~greatest);
    if (lane_index() == 0) shared_.wide[0][warp_index()] = least, shared_.wide[1][warp_index()] = greatest;
    own_counts()[0] = own_counts()[1] = {};
    return __syncthreads_or(falls) == 0;
  }

  // Returns false if the bins stay too crowded.
  __device__ bool order_by_bins() {
    // The range's top bit is shifted to the word's, and a factor below 2 stretches the rest.
    const word least = warp_least(shared_.wide[0][lane_index() % held_warps]);
    const word range = ~warp_least(shared_.wide[1][lane_index() % held_warps]) - least;
    const int shift = __clzll(static_cast<long long>(range));
    const auto top_of = [&](word distance) { return static_cast<unsigned>(distance << shift >> 32); };
    const unsigned factor = __float2uint_rz(__fdividef(0x1.ffffp62f, static_cast<float>(top_of(range))));
    own_.for_each_slot(
        [&](int round, unsigned index) { codes_[round] = 2 * __umulhi(top_of(key(index) - least), factor); });

    // A spread costs a quarter of the merges. A second one is tried only if the first has left few bins crowded.
    constexpr int max_spreads = 2;
    constexpr int few = 8;
#pragma unroll 1
    for (int spreads = 0;; ++spreads) {
      const int crowded = count_bins(spreads == 0 ? 16 : 32);
      if (crowded == 0) break;
      if (spreads == max_spreads || (spreads > 0 && crowded > few)) return false;
      spread();
    }
    rank_in_bins();
    return true;
  }

  // Gives each item a slot in its bin, and turns the counts into the bins' starts. Returns about how many bins have
  // `crowd` items or more, which is a power of two. The count is 0 only if none has.
  __device__ int count_bins(unsigned crowd) {
    own_.for_each_slot([&](int round, unsigned index) {
      // Slots without an item add nothing, and do so on different banks.
      if (!own_.has(round)) codes_[round] = index << (bin_shift + 1);
      const unsigned bin = codes_[round] >> bin_shift;
      const unsigned shift = bin % 2 * 16;
      const unsigned slot =
          atomicAdd(reinterpret_cast<unsigned*>(shared_.counts) + bin / 2, (own_.has(round) ? 1u : 0) << shift) >>
          shift;
      codes_[round] = (codes_[round] & ~index_mask) | (slot & index_mask);
    });
    __syncthreads();

    // A thread has 16 bins, two to a word.
    const uint4 low = own_counts()[0];
    const uint4 high = own_counts()[1];
    unsigned pairs[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    unsigned sums = 0;
    unsigned any = 0;
#pragma unroll
    for (const unsigned pair : pairs) sums += pair, any |= pair;
    const unsigned total = (sums >> 16) + (sums & 0xffff);
    unsigned start = detail::block_prefix_sum(Arch{}, shared_.sums[0], total, held_warps).before;
#pragma unroll
    for (unsigned& pair : pairs) {
      const unsigned both = (pair * 0x10001) >> 16;
      pair = start * 0x10001 + (pair << 16);
      start += both;
    }
    own_counts()[0] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    own_counts()[1] = {pairs[4], pairs[5], pairs[6], pairs[7]};
    if (threadIdx.x == 0) shared_.counts[held_bins] = static_cast<std::uint16_t>(count_);
    return __syncthreads_count(((any >> 16 | any) & 0xffff) >= crowd);
  }

  // Gives each bin a share of the codes that suits its count. Its keys divide that share by their distance from one of
  // them, the witness, however close they lie. Copies of one key divide it by their indices.
  __device__ void spread() {
    // The word at a bin's start gets the witness's index, and above that the width of the greatest distance.
    const auto word_of_bin = [&](int round) -> unsigned& {
      return shared_.words[shared_.counts[codes_[round] >> bin_shift]];
    };
    const auto distance = [](word a, word b) { return max_of(a, b) - min_of(a, b); };
    own_.for_each([&](int round, unsigned index) {
      if ((codes_[round] & index_mask) == 0) word_of_bin(round) = index;
    });
    __syncthreads();
    unsigned widths[Items] = {};
    own_.for_each([&](int round, unsigned index) {
      const unsigned witness = word_of_bin(round);
      const int width = 64 - __clzll(static_cast<long long>(distance(key(index), key(witness))));
      widths[round] = width << held_index_bits | witness;
    });
    __syncthreads();
    own_.for_each([&](int round, unsigned) {
      if (widths[round] > index_mask) atomicMax(&word_of_bin(round), widths[round]);
    });
    __syncthreads();

    const unsigned per_item = ~0u / count_;
    own_.for_each([&](int round, unsigned index) {
      constexpr unsigned half = 1u << 31;
      const unsigned bin = codes_[round] >> bin_shift;
      const unsigned start = shared_.counts[bin];
      const unsigned width = shared_.words[start] >> held_index_bits;
      const word own = key(index);
      const word witness = key(shared_.words[start] & index_mask);
      const auto away = static_cast<unsigned>(distance(own, witness) << (-width % 64) >> 33);
      const unsigned fraction = width == 0 ? index * per_item : own < witness ? half - away : half + away;
      codes_[round] = start * per_item + __umulhi(fraction, (shared_.counts[bin + 1] - start) * per_item);
    });
    __syncthreads();
    own_counts()[0] = own_counts()[1] = {};
    __syncthreads();
  }

  __device__ void rank_in_bins() {
    // Each bin lists its items, as the top of the code and the index.
    own_.for_each_slot([&](int round, unsigned index) {
      const unsigned code = codes_[round];
      const unsigned at = shared_.counts[code >> bin_shift] + (code & index_mask);
      if (own_.has(round)) shared_.words[at] = (code & ~index_mask) | index;
    });
    __syncthreads();

    // Count the earlier ones. A bin's items are in neighbouring lanes. The keys decide between equal codes.
    own_.for_each([&](int round, unsigned position) {
      const unsigned own = shared_.words[position];
      const unsigned end = shared_.counts[(own >> bin_shift) + 1];
      unsigned rank = shared_.counts[own >> bin_shift];
      const unsigned begin = rank;
      unsigned nearest = ~0u;
      unsigned at = begin;
#pragma unroll 1
      do {
        const unsigned other = shared_.words[at];
        rank += other < own ? 1 : 0;
        nearest = min_of(nearest, (other ^ own) - 1);
      } while (++at < end);
      if (nearest < index_mask) rank = rank_by_keys(own & index_mask, begin, end);
      codes_[round] = rank << 16 | (own & index_mask);
    });
    __syncthreads();
    own_.for_each(
        [&](int round, unsigned) { shared_.order[codes_[round] >> 16] = static_cast<std::uint16_t>(codes_[round]); });
    __syncthreads();
  }

  __device__ unsigned rank_by_keys(unsigned index, unsigned begin, unsigned end) const {
    const word own = key(index);
    unsigned rank = begin;
#pragma unroll 1
    for (unsigned at = begin; at < end; ++at) {
      const unsigned other = shared_.words[at] & index_mask;
      rank += (key(other) == own ? other < index : key(other) < own) ? 1 : 0;
    }
    return rank;
  }

  held_storage<Job, Items>& shared_;
  const Job& args_;
  int count_;
  held_rounds<Items> own_;
  unsigned codes_[Items] = {};  // Once the bins are counted, the low bits of a code are the item's slot in its bin.
};

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
