// A row with a top-k. A guess of the k-th logit lets the candidates into shared memory, where the draw is made.
#pragma once

#include <archpolicy/sample/row_block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

template <class Arch, class T>
class top_k {
 public:
  __device__ top_k(row_block<Arch, T>& block, unsigned k) : block_(block), shared_(block.shared), k_(k) {}

  enum class outcome { held, too_many, left_to_another };

  // Finds the least logit that is kept, and says whether the block then holds all of those.
  __device__ outcome find_floor(float& floor) {
    floor = k_ <= max_candidates && block_.in.length > max_candidates ? guess() : lowest_logit;
    if (!block_.divide(floor)) return outcome::left_to_another;
    collect(floor);
    if (block_.parts > 1 && !hand_over()) return outcome::left_to_another;
    if (count_ < k_ && floor > lowest_logit) {
      floor = lowest_logit;
    } else if (count_ <= k_ && count_ <= max_candidates) {
      return outcome::held;
    }
    const bool is_held = count_ >= k_ && count_ <= max_candidates;
    floor = select(floor, is_held);
    return is_held ? outcome::held : outcome::too_many;
  }

  // Each candidate has a score, its weight over an exponential variate of its column, and the greatest wins. If that
  // one is outside the nucleus, so are all that are no likelier, and the best of the others wins.
  __device__ unsigned draw(float floor, const cuts& rest) {
    const std::uint64_t limit = rest.limit(rest.top_p < 1 ? weight_from(floor) : 0);
#pragma unroll 1
    for (floor = fmaxf(floor, rest.floor);;) {
      std::uint64_t best = 0;
#pragma unroll 1
      for (unsigned i = threadIdx.x; i < count_; i += blockDim.x) {
        if (shared_.held.logits[i] < floor) continue;
        // It is below 1, so that the variate is finite and the likeliest token has a score above 0.
        const float uniform = (__uint2float_rz(block_.random(1, shared_.held.columns[i]).x) + 0.5f) * 0x1p-32f;
        const float score = __fdividef(block_.in.weight(shared_.held.logits[i], block_.greatest), -log1pf(-uniform));
        best = max_of(best, std::uint64_t{__float_as_uint(score)} << 32 | shared_.held.columns[i]);
      }
      const auto token = static_cast<unsigned>(block_.all_max(best));
      if (rest.top_p == 1) return token;
      const float logit = block_.in[token];
      floor = just_above(logit);
      if (floor > block_.greatest || weight_from(floor) < limit) return token;
    }
  }

 private:
  __device__ std::uint64_t weight_from(float floor) {
    std::uint64_t sum = 0;
    for (unsigned i = threadIdx.x; i < count_; i += blockDim.x) {
      if (shared_.held.logits[i] >= floor)
        sum += __float2ull_rn(block_.in.weight(shared_.held.logits[i], block_.greatest) * 0x1p48f);
    }
    return block_.sum(sum);
  }

  // A floor that a few more than k logits reach: that of the chunks' greatest logits or, for a larger k, that of a
  // sample, with four deviations to spare. The bins are 64 to an octave of the distance from the greatest logit.
  __device__ float guess() {
    constexpr unsigned max_k_by_chunks = 256;
    const unsigned samples = block_.in.length < 1 << 17 ? 4096 : 8192;
    constexpr unsigned run = 8;                  // A sector of floats.
    constexpr int first_bits = (127 - 6) << 23;  // Those of 2^-6.
    constexpr int bin_shift = 17;
    constexpr int last_bin = (1 << bin_bits) - 1;
    const bool by_chunks = k_ <= min_of(block_.in.chunks() / 2, max_k_by_chunks);
    const unsigned count = by_chunks ? block_.in.chunks() : samples;
    const unsigned step = block_.in.length / (samples / run);
    clear_bins();
#pragma unroll 1
    for (unsigned first = threadIdx.x; first < count; first += group_chunks * blockDim.x) {
      float logits[group_chunks];
#pragma unroll
      for (int j = 0; j < group_chunks; ++j) {
        const unsigned i = first + j * blockDim.x;
        logits[j] = i >= count  ? -INFINITY
                    : by_chunks ? block_.summaries[i].greatest
                                : block_.in[i / run * step + i % run];
      }
#pragma unroll
      for (const float logit : logits) {
        const int bin = (max_of(__float_as_int(block_.greatest - logit), first_bits) - first_bits) >> bin_shift;
        if (bin <= last_bin) atomicAdd(shared_.bins + bin, 1);
      }
    }
    __syncthreads();
    const float expected = __fdividef(static_cast<float>(k_ * samples), static_cast<float>(block_.in.length));
    const unsigned wanted = by_chunks ? k_ : __float2uint_ru(expected + 4 * rough_root(expected) + 4);
    if (!find_bin(wanted)) return lowest_logit;
    // A sample's floor lies as far into its bin as its rank does.
    const unsigned into = by_chunks ? 1 << bin_shift : ((wanted - shared_.found[1]) << bin_shift) / shared_.found[2];
    const float distance = __uint_as_float(first_bits + (shared_.found[0] << bin_shift) + into);
    return fmaxf(__fsub_rd(block_.greatest, distance), lowest_logit);
  }

  // Counts the logits from `floor` on, and holds as many as fit. A warp takes the slots for a group at once.
  __device__ void collect(float floor) {
    if (threadIdx.x == 0) shared_.counter = 0;
    block_.read_chunks(floor, [&](const chunk_group& group) {
      unsigned hits = 0;
#pragma unroll
      for (const lane_items& items : group.items) {
#pragma unroll
        for (const float logit : items.items) hits += logit >= floor ? 1 : 0;
      }
      const unsigned through = detail::warp_prefix_sum(Arch{}, hits);
      const unsigned first = lane_index() == warp_size - 1 ? atomicAdd(&shared_.counter, through) : 0;
      unsigned slot = archpolicy::shuffle(first, warp_size - 1) + through - hits;
      const bool fits = slot + hits <= max_candidates;
#pragma unroll
      for (int i = 0; i < group_chunks; ++i) {
        const unsigned chunk = archpolicy::shuffle(group.chunk, i);
#pragma unroll
        for (int j = 0; j < lane_logits; ++j) {
          const bool is_hit = fits && group.items[i][j] >= floor;
          if (is_hit) shared_.held.logits[slot] = group.items[i][j];
          if (is_hit) shared_.held.columns[slot] = block_.in.column_of(chunk, j);
          slot += is_hit ? 1 : 0;
        }
      }
      return true;
    });
    count_ = shared_.counter;
  }

  // Gives this block's candidates to the row's last block. Returns whether it is that one, which then has them all.
  __device__ bool hand_over() {
    const auto copy = [&](const candidates& from, candidates& to, unsigned first) {
      for (unsigned i = threadIdx.x; first + count_ <= max_candidates && i < count_; i += blockDim.x)
        to.logits[first + i] = from.logits[i], to.columns[first + i] = from.columns[i];
      __syncthreads();
    };
    handover& all = *block_.left;
    if (threadIdx.x == 0) shared_.found[0] = atomicAdd(&all.count, count_);
    __syncthreads();
    copy(shared_.held, all.found, shared_.found[0]);
    if (!block_.join()) return false;
    count_ = all.count;
    copy(all.found, shared_.held, 0);
    return true;
  }

  __device__ unsigned bins_of_thread() const { return (1 << bin_bits) / blockDim.x; }

  __device__ void clear_bins() const {
    for (unsigned i = 0; i < bins_of_thread(); ++i) shared_.bins[threadIdx.x * bins_of_thread() + i] = 0;
    __syncthreads();
  }

  // Leaves in `found` the bin of the last that is wanted, the count before it, and its own. Returns whether there is
  // one.
  __device__ bool find_bin(unsigned wanted) {
    const unsigned first = threadIdx.x * bins_of_thread();
    unsigned sum = 0;
    for (unsigned i = 0; i < bins_of_thread(); ++i) sum += shared_.bins[first + i];
    const prefix<unsigned> sums = block_.scan(sum);
    if (sums.before < wanted && wanted <= sums.before + sum) {
      unsigned bin = first;
      unsigned before = sums.before;
      while (before + shared_.bins[bin] < wanted) before += shared_.bins[bin++];
      shared_.found[0] = bin, shared_.found[1] = before, shared_.found[2] = shared_.bins[bin];
    }
    __syncthreads();
    return sums.total >= wanted;
  }

  // A radix select among the logits from `least` on, which are those held or those of the row. It returns a floor that
  // just the k likeliest and their ties reach, or the lowest if there are fewer.
  __device__ float select(float least, bool is_held) {
    unsigned wanted = k_;
    unsigned low = key_of(least);
    unsigned high = key_of(block_.greatest);
#pragma unroll 1
    for (;;) {
      // Count the keys of the range into bins, from the greatest down.
      const int shift = max_of(32 - __clz(static_cast<int>(high - low)) - bin_bits, 0);
      const auto count = [&](float logit) {
        const unsigned below = high - key_of(logit);
        if (below <= high - low) atomicAdd(shared_.bins + (below >> shift), 1);
      };
      clear_bins();
      if (is_held) {
        for (unsigned i = threadIdx.x; i < count_; i += blockDim.x) count(shared_.held.logits[i]);
        __syncthreads();
      } else {
        block_.read_chunks(logit_of(low), [&](const chunk_group& group) {
#pragma unroll
          for (const lane_items& items : group.items) {
#pragma unroll
            for (const float logit : items.items) count(logit);
          }
          return true;
        });
      }

      // Narrow the range to the bin of the k-th.
      if (!find_bin(wanted)) return lowest_logit;
      high -= shared_.found[0] << shift;
      low = high - min_of(high - low, (1u << shift) - 1);
      wanted -= shared_.found[1];
      if (shift == 0 || shared_.found[2] == wanted) return logit_of(low);
    }
  }

  row_block<Arch, T>& block_;
  row_storage& shared_;
  unsigned k_;
  unsigned count_ = 0;
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
