// The stable order of the keys that a block holds, in a time that hardly depends on their width.
//
// Each key gets a 32-bit code that never falls as (key, index) rises. The code's top bits are its bin. One counting
// pass puts the bins in order, and an item is then compared only with the few others of its bin. The first codes are
// linear in the key. Where they crowd some bins, the counts spread them out, and keys that defeat that go digit by
// digit.
#pragma once

#include <archpolicy/sort/held_items.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

template <class Arch, class Keys, class Value, int Items>
class held_sort {
  using word = std::uint64_t;
  static constexpr int bin_shift = 32 - held_index_bits;

 public:
  __device__ held_sort(held_storage<Keys, Value, Items>& shared, const key_order<Keys>& order, int count)
      : shared_(shared), order_(order), count_(count), own_(count) {}

  // It ends in a barrier.
  __device__ void run() {
    const bool is_sorted = find_range();
    if (is_sorted || !order_by_bins()) order_by_digits(is_sorted ? 0 : varying_digits());
  }

  // Bit i says that the keys differ in digit i. It is a barrier, and another must come before the next call.
  __device__ unsigned varying_digits() const {
    word varying = 0;
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < count_; i += held_threads) varying |= key(i) ^ key(0);
    unsigned digits = 0;
#pragma unroll 1
    for (int nth = 0; nth < order_.digits; ++nth)
      digits |= __syncthreads_or(order_.digit_of_word(varying, nth) != 0) != 0 ? 1u << nth : 0;
    return digits;
  }

 private:
  __device__ word key(unsigned index) const { return order_(shared_.keys[index]); }

  // The key's distance from the least, in the word's top bits.
  __device__ word scaled(unsigned index) const { return (key(index) - least_) << scale_; }

  __device__ static word warp_least(word value) {
    const unsigned high = detail::warp_min(Arch{}, static_cast<unsigned>(value >> 32));
    return word{high} << 32 | detail::warp_min(Arch{}, value >> 32 == high ? static_cast<unsigned>(value) : ~0u);
  }

  __device__ uint4* own_counts() const { return reinterpret_cast<uint4*>(shared_.counts) + 2 * threadIdx.x; }

  // Finds the keys' range and clears the counts. Returns whether the keys are in order as they lie.
  __device__ bool find_range() {
    word least = ~word{0};
    word greatest = 0;
    bool falls = false;
    own_.for_each([&](int, unsigned index) {
      const word each = key(index);
      least = min_of(least, each);
      greatest = max_of(greatest, each);
      if (!falls && index > 0) falls = key(index - 1) > each;
    });
    least = warp_least(least);
    greatest = warp_least(~greatest);
    if (lane_index() == 0) shared_.wide[0][warp_index()] = least, shared_.wide[1][warp_index()] = greatest;
    own_counts()[0] = own_counts()[1] = {};
    if (__syncthreads_or(falls) == 0) return true;
    least_ = warp_least(shared_.wide[0][lane_index() % held_warps]);
    scale_ = __clzll(static_cast<long long>(~warp_least(shared_.wide[1][lane_index() % held_warps]) - least_));
    return false;
  }

  // Returns false if the bins stay too crowded.
  __device__ bool order_by_bins() {
    // Spreading costs as much as 12 comparisons for each item, and the digits as much as 128.
    constexpr int max_spreads = 2;
    own_.for_each([&](int round, unsigned index) { codes_[round] = static_cast<unsigned>(scaled(index) >> 32); });
#pragma unroll 1
    for (int spreads = 0; count_bins(spreads < max_spreads ? 16 << spreads : 128); ++spreads) {
      if (spreads == max_spreads) return false;
      spread(spreads == 0);
    }
    rank_in_bins();
    return true;
  }

  // Gives each item a slot in its bin, and turns the counts into the bins' starts. Returns whether some bin has `crowd`
  // items or more, which is a power of two.
  __device__ bool count_bins(unsigned crowd) {
    own_.for_each([&](int round, unsigned) {
      const unsigned bin = codes_[round] >> bin_shift;
      const unsigned shift = bin % 2 * 16;
      slots_[round] = atomicAdd(reinterpret_cast<unsigned*>(shared_.counts) + bin / 2, 1u << shift) >> shift & 0xffff;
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
    unsigned start = archpolicy::block_scan(Arch{}, shared_.sums, total, plus{}).inclusive - total;
#pragma unroll
    for (unsigned& pair : pairs) {
      const unsigned both = (pair * 0x10001) >> 16;
      pair = start * 0x10001 + (pair << 16);
      start += both;
    }
    own_counts()[0] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    own_counts()[1] = {pairs[4], pairs[5], pairs[6], pairs[7]};
    if (threadIdx.x == 0) shared_.counts[held_bins] = static_cast<std::uint16_t>(count_);
    return __syncthreads_or(((any >> 16 | any) & 0xffff) >= crowd) != 0;
  }

  // Gives each bin a share of the codes that suits its count. Copies of one key divide that share by their indices.
  __device__ void spread(bool is_first) {
    // Each bin has a witness, which is struck out if another item has another key.
    constexpr std::uint16_t mixed = 0xffff;
    own_.for_each([&](int round, unsigned index) {
      if (slots_[round] == 0) shared_.witnesses[codes_[round] >> bin_shift] = static_cast<std::uint16_t>(index);
    });
    __syncthreads();
    unsigned differs = 0;
    own_.for_each([&](int round, unsigned index) {
      differs |= key(shared_.witnesses[codes_[round] >> bin_shift]) != key(index) ? 1u << round : 0;
    });
    __syncthreads();
    own_.for_each([&](int round, unsigned) {
      volatile std::uint16_t& witness = shared_.witnesses[codes_[round] >> bin_shift];
      if ((differs >> round & 1) != 0) witness = mixed;
    });
    __syncthreads();

    // The first time, the key has more bits than its code.
    const unsigned per_item = ~0u / count_;
    own_.for_each([&](int round, unsigned index) {
      const unsigned bin = codes_[round] >> bin_shift;
      const unsigned start = shared_.counts[bin];
      const unsigned by_key =
          is_first ? static_cast<unsigned>(scaled(index) >> bin_shift) : codes_[round] << held_index_bits;
      const unsigned fraction = shared_.witnesses[bin] == mixed ? by_key : index * per_item;
      codes_[round] = start * per_item + __umulhi(fraction, (shared_.counts[bin + 1] - start) * per_item);
    });
    __syncthreads();
    own_counts()[0] = own_counts()[1] = {};
    __syncthreads();
  }

  __device__ void rank_in_bins() {
    // Each bin lists its items, as the rest of the code and the index.
    own_.for_each([&](int round, unsigned index) {
      const unsigned bin = codes_[round] >> bin_shift;
      const unsigned start = shared_.counts[bin];
      codes_[round] = codes_[round] << held_index_bits | index;
      shared_.words[start + slots_[round]] = codes_[round];
      slots_[round] = unsigned{shared_.counts[bin + 1]} << 16 | start;
    });
    __syncthreads();

    // Count the earlier ones. The keys decide between equal codes.
    own_.for_each([&](int round, unsigned index) {
      const unsigned own = codes_[round];
      const unsigned end = slots_[round] >> 16;
      unsigned rank = slots_[round] & 0xffff;
      unsigned at = rank + 1 < end ? rank : end;
#pragma unroll 1
      for (; at < end; ++at) {
        const unsigned other = shared_.words[at];
        bool is_earlier = other < own;
        if ((other ^ own) - 1 < held_bins - 1) {
          const word others = key(other % held_bins);
          if (others != key(index)) is_earlier = others < key(index);
        }
        rank += is_earlier ? 1 : 0;
      }
      slots_[round] = rank;
    });
    __syncthreads();
    own_.for_each([&](int round, unsigned index) { shared_.order[slots_[round]] = static_cast<std::uint16_t>(index); });
    __syncthreads();
  }

  __device__ void order_by_digits(unsigned digits) {
    own_.for_each([&](int, unsigned index) { shared_.order[index] = static_cast<std::uint16_t>(index); });
    __syncthreads();
#pragma unroll 1
    for (; digits != 0; digits &= digits - 1) {
      const auto digit = order_.digit(__ffs(static_cast<int>(digits)) - 1);
      grouped items[Items];
#pragma unroll
      for (grouped& each : items) each = grouped::of(digit_values - 1, 0);
      own_.for_each([&](int round, unsigned rank) {
        const unsigned index = shared_.order[rank];
        items[round] = grouped::of(digit(shared_.keys[index]), index);
      });
      sort::order_by_group(Arch{}, shared_, items, own_.rounds(), digit_values);
    }
  }

  held_storage<Keys, Value, Items>& shared_;
  const key_order<Keys>& order_;
  int count_;
  held_rounds<Items> own_;
  word least_ = 0;
  int scale_ = 0;
  unsigned codes_[Items] = {};
  unsigned slots_[Items] = {};
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
