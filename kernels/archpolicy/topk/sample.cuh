// Guesses, from a sample, a threshold that a few more than k items of the row reach. A wrong guess costs only time.
#pragma once

#include <cmath>

#include <archpolicy/common/device/ptx_math.cuh>
#include <archpolicy/topk/histogram.cuh>
#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/params.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// The row is cut into equal strata, and a warp reads 32 items from the middle of each of `depth` of them. A thread's
// vote is the best of its `depth` items, and the threshold is the `nth` best vote.
template <class Position>
struct sample_plan {
  Position stratum;
  unsigned depth;
  unsigned nth;  // It is 0 if k is so much of the row that no threshold would discard anything.

  __host__ __device__ __noinline__ static sample_plan make(Position length, Position k, unsigned threads,
                                                           unsigned max_depth) {
    const float items = static_cast<float>(length);
    const float share = rough_quotient(static_cast<float>(k), items);
    // The sample is read twice, so it is at most a sixteenth of the row. And a vote tells little if most threads hold
    // one of the k best, so depth * share stays below a half.
    const float depth =
        floorf(fmaxf(1, fminf(fminf(rough_quotient(items, 16.0f * threads), rough_quotient(0.5f, share)), max_depth)));
    const float votes = fminf(items, threads);

    // The threshold is too tight if `nth` votes fall among the k best. In a shuffled row their number is binomial: each
    // vote does so with chance 1 - (1 - share)^depth. A normal tail of one in a million starts at about 4.5 standard
    // deviations. The 4 votes more cover a small mean, where the tail is Poisson's and longer.
    float chance = 0;
    for (float drawn = 0; drawn < depth; ++drawn) chance += share * (1 - chance);
    const float mean = votes * chance;
    float nth = mean + 4.5f * rough_root(mean * (1 - chance)) + 4;
    // In a sorted row the votes come 32 at a time, and each run stands for half a stratum on either side of it. So the
    // count of sampled winners can be off by half a run.
    const float sampled_winners = votes * depth * share;
    if (sampled_winners > warp_size / 2) nth = fmaxf(nth, sampled_winners + warp_size / 2 + 1);
    nth = ceilf(fminf(nth, static_cast<float>(k)));  // At least k items reach the k-th vote, whatever the row holds.

    const unsigned runs = static_cast<unsigned>(depth) * (threads / warp_size);
    return {length < threads ? warp_size : length / runs, static_cast<unsigned>(depth),
            nth <= votes ? static_cast<unsigned>(nth) : 0};
  }

  // The plan for a problem's longest row.
  static sample_plan of(const problem& p, const long_row_policy& policy) {
    return make(static_cast<Position>(p.length), static_cast<Position>(p.largest_k()), policy.threads, policy.samples);
  }

  // A bound on the items that pass the threshold, in nearly every shuffled row. If a fraction v of the votes reach it,
  // then 1 - (1 - v)^(1 / depth) of the items do. The margin on v is four standard deviations, and the votes that share
  // the threshold's bin, of which `guess` allows about nth / 8. A few votes more cover the longer tail of a small nth.
  ARCHPOLICY_DETAIL_NOINLINE double survivors(std::int64_t length, unsigned threads) const {
    if (nth == 0 || nth >= threads) return static_cast<double>(length);
    const double voted = 1.0 * nth / threads;
    const double margin = 4 * std::sqrt(voted * (1 - voted) / threads) + (nth / 16.0 + 6) / threads;
    return -std::expm1(std::log1p(-std::fmin(voted + margin, 1)) / depth) * static_cast<double>(length);
  }
};

template <class T, class Position>
struct sample_storage {
  histogram<unsigned> votes;
  word_of<T> best_of_warp[warp_size];
  key_range<T, Position> range;
  unsigned nth;  // It counts within `range`, and is 0 once the guess is made.
};

template <class Arch, class Source, class Position>
class sample {
  static constexpr int threads = Arch::policy.threads;
  static constexpr int max_depth = Arch::policy.samples;
  static constexpr unsigned warps = threads / warp_size;
  static_assert(max_depth <= 32, "archpolicy: a top-k policy samples at most 32 items a thread");
  using T = item_in<Source>;
  using word = word_of<T>;
  using unique_key = unique_key_of<T, Position>;
  using key_range = topk::key_range<T, Position>;

 public:
  // This only starts the loads, so that the caller can start its own before it waits for these.
  __device__ sample(const row<Source, Position>& source, const sample_plan<Position>& for_full_rows)
      : plan_(for_full_rows) {
    if (__builtin_expect(source.args.is_ragged, 0)) {
      plan_ = sample_plan<Position>::make(source.length, source.k, threads, max_depth);
    }
    first_ = warp_index() * plan_.stratum + (plan_.stratum - warp_size) / 2 + lane_index();
    const Position from = first_ < source.length ? first_ : 0;
#pragma unroll
    for (unsigned j = 0; j < max_depth; ++j) {
      if (j > 0 && j >= plan_.depth) continue;
      bits_[j] = source.item(from + j * step());
      if constexpr (is_masked<Source>) admitted_ |= source.admitted(from + j * step(), 1) << j;
    }
  }

  // The first warp calls `publish` with the range up to each round's guess, and the last call counts. Every block that
  // samples a row gets the same. All threads make the call, which ends in a barrier.
  template <class Publish>
  __device__ void guess(const row<Source, Position>& source, sample_storage<T, Position>& shared,
                        Publish publish) const {
    // Each thread votes with its best item, and the block finds the best vote of all.
    shared.votes.template clear<threads>();
    unique_key vote{0, direction<T>::last_key};
#pragma unroll
    for (unsigned j = 0; j < max_depth; ++j) {
      if (is_drawn(j)) vote.key = min_of(vote.key, source.args.order.key(bits_[j]));
    }
    const word best_of_warp = warp_min(Arch{}, vote.key);
    if (lane_index() == 0) shared.best_of_warp[warp_index()] = best_of_warp;

    __syncthreads();
    const word top = warp_min(Arch{}, shared.best_of_warp[lane_index() % warps]);
    const auto publish_up_to = [&](unique_key limit) {
      publish(source.k > source.length / dense_share ? key_range::from_top(top, limit) : key_range::up_to(limit));
    };
    const key_range unguessed = key_range::everything(source.length);

    // Count the votes into bins that grow from the best one.
    using bins = growing_bins<T>;
    const bool votes = first_ < source.length && (!is_masked<Source> || admitted_ != 0);
    if (votes) shared.votes.add(bins::bin(vote.key - top));
    unsigned nth = plan_.nth;
    bool is_constant = false;
#pragma unroll 1
    for (bool is_first = true;; is_first = false) {
      __syncthreads();
      if (in_first_warp()) {
        // The bin of the `nth` vote is the guess if few worse votes share it, and else the range of the next round.
        const found_bin<unsigned> found =
            find_bin(Arch{}, nth, [&](unsigned, unsigned i) { return shared.votes.cells[i]; });
        bool is_final = found.before + found.inside - nth <= plan_.nth / 8 + 4;
        key_range next =
            key_range::of_keys(top + bins::nearest(found.bin),
                               top + bins::farthest(found.bin, direction<T>::last_key - top), source.length);
        if (__builtin_expect(!is_first, 0)) {
          is_final |= shared.range.by_position();
          next = shared.range.narrow(found.bin, source.length);
          // The row seems to be of one value, whose first k items win. The sample starts too far in to show that.
          if (is_constant) next.worst.position = min_of(next.worst.position, source.k + source.k / 8 + warp_size);
        }
        if (nth == 0 || found.inside == 0) {
          is_final = true;
          next = unguessed;
        }
        __syncwarp();
        if (lane_index() == 0) {
          shared.nth = is_final ? 0 : nth - found.before;
          shared.range = next;
        }
        publish_up_to(next.worst);
      }
      __syncthreads();
      nth = shared.nth;
      if (__builtin_expect(!warp_uniform(nth != 0), 1)) return;

      // Count the votes of that bin again, in finer bins. Votes that tie need their positions for that.
      const key_range range = shared.range;
      shared.votes.template clear<threads>();
      bool all_tie = range.by_position() && vote.key == range.best.key;
      if (all_tie && votes) vote.position = position_of(source, vote.key, all_tie);
      is_constant = __syncthreads_and(all_tie && !is_masked<Source>) != 0;
      if (votes && range.holds(vote)) shared.votes.add(range.bin(vote));
    }
  }

 private:
  // Past one winner in so many items, the sample holds several, so few winners are better than the best vote.
  static constexpr unsigned dense_share = 24;

  __device__ Position step() const { return warps * plan_.stratum; }

  __device__ bool is_drawn(unsigned j) const {
    return is_masked<Source> ? (admitted_ >> j & 1) != 0 : j == 0 || j < plan_.depth;
  }

  // Returns the position of the first of this thread's items with the key, and says whether all have it. That matters
  // only among ties, so the items are not kept for it.
  __device__ Position position_of(const row<Source, Position>& source, word key, bool& all_tie) const {
    unsigned ties = 0;
    ARCHPOLICY_DETAIL_TRY_UNROLL(2)
    for (unsigned j = 0; j < plan_.depth; ++j) {
      if (source.args.order.key(source.item(first_ + j * step())) == key) ties |= 1u << j;
    }
    if constexpr (is_masked<Source>) ties &= admitted_;
    all_tie = ties == low_bits(plan_.depth);
    return first_ + (__ffs(static_cast<int>(ties)) - 1) * step();
  }

  sample_plan<Position> plan_;
  Position first_;
  word bits_[max_depth] = {};
  unsigned admitted_ = 0;
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
