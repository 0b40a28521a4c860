// Guesses, from a sample, a rank that a few more than k items of the row reach. A wrong guess costs only time.
#pragma once

#include <cmath>

#include <archpolicy/topk/histogram.cuh>
#include <archpolicy/topk/problem.cuh>

namespace archpolicy::kernels_detail::topk {

// The row is cut into equal strata, and a warp reads 32 items from the middle of each of `depth` of them. Each thread
// votes with the best of its items, and the guess is the `nth` vote.
template <class Position>
struct sample_plan {
  Position stratum;
  unsigned depth;
  unsigned nth;  // 0 if k is so much of the row that no guess would discard anything.

  __host__ __device__ __noinline__ static sample_plan make(Position length, Position k, unsigned threads,
                                                           unsigned max_depth) {
    const float items = static_cast<float>(length);
    const float share = static_cast<float>(k) / items;
    // A sixteenth of the row at most, and not so deep that most threads hold one of the k.
    const float depth = floorf(fmaxf(1, fminf(fminf(items / (16.0f * threads), 0.5f / share), max_depth)));
    const float votes = fminf(items, threads);

    // The guess is too bold if `nth` votes fall among the k best. In a shuffled row that is about one in a million.
    float chance = 0;
    for (float drawn = 0; drawn < depth; ++drawn) chance += share * (1 - chance);
    const float mean = votes * chance;
    float nth = mean + 4.5f * sqrtf(mean * (1 - chance)) + 4;
    // In a sorted row the votes come 32 at a time, and each run stands for half a stratum on either side of it.
    const float sampled_winners = votes * depth * share;
    if (sampled_winners > warp_size / 2) nth = fmaxf(nth, sampled_winners + warp_size / 2 + 1);
    nth = ceilf(fminf(nth, static_cast<float>(k)));  // The k-th vote is never too bold.

    const unsigned runs = static_cast<unsigned>(depth) * (threads / warp_size);
    return {length < threads ? warp_size : length / runs, static_cast<unsigned>(depth),
            nth <= votes ? static_cast<unsigned>(nth) : 0};
  }

  // How many items reach the guess, at most, in nearly every shuffled row.
  double survivors(Position length, unsigned threads) const {
    if (nth == 0 || nth >= threads) return static_cast<double>(length);
    const double voted = 1.0 * nth / threads;
    const double margin = 4 * std::sqrt(voted * (1 - voted) / threads) + (nth / 16.0 + 1) / threads;
    return -std::expm1(std::log1p(-std::fmin(voted + margin, 1)) / depth) * static_cast<double>(length);
  }
};

template <class T, class Position>
struct sample_storage {
  histogram<unsigned> votes;
  word_of<T> best_of_warp[warp_size];
  window<T, Position> range;
  unsigned nth;  // Within `range`, or 0 once the guess is made.
};

template <class Arch, class T, class Position>
class sample {
  static constexpr int threads = Arch::policy.threads;
  static constexpr int max_depth = Arch::policy.samples;
  static constexpr unsigned warps = threads / warp_size;
  using word = word_of<T>;
  using rank = rank_of<T, Position>;
  using window = topk::window<T, Position>;

 public:
  // Only starts the loads, so that the caller can start its own before it waits for these.
  __device__ sample(const row<T, Position>& source, const sample_plan<Position>& for_full_rows) : plan_(for_full_rows) {
    if (__builtin_expect(source.call.lengths.data != nullptr, 0)) {
      plan_ = sample_plan<Position>::make(source.length, source.k, threads, max_depth);
    }
    first_ = warp_index() * plan_.stratum + (plan_.stratum - warp_size) / 2 + lane_index();
    const bits_of<T>* const from = source.in + (first_ < source.length ? first_ : 0);
    const Position step = warps * plan_.stratum;
#pragma unroll
    for (unsigned j = 0; j < max_depth; ++j) {
      if (j == 0 || j < plan_.depth) bits_[j] = from[std::size_t{j} * step];
    }
  }

  // One thread calls `publish` with the window up to each guess, of which the last holds. Every block that samples a
  // row gets the same. For the whole block; it ends in a barrier.
  template <class Publish>
  __device__ void guess(const row<T, Position>& source, sample_storage<T, Position>& shared, Publish publish) const {
    const turn<T> turn = source.call.turn;
    shared.votes.template clear<threads>();
    auto best = scorer<T>::number(turn.one(bits_[0]));
#pragma unroll
    for (unsigned j = 1; j < max_depth; ++j) {
      if (j < plan_.depth) best = scorer<T>::best(best, scorer<T>::number(turn.one(bits_[j])));
    }
    rank vote{0, source.call.order.key(turn.one(scorer<T>::bits(best)))};
    const word best_of_warp = warp_min(Arch{}, vote.key);
    if (lane_index() == 0) shared.best_of_warp[warp_index()] = best_of_warp;

    const window unguessed = window::up_to({source.length - 1, direction<T>::last_key});
    if (plan_.nth == 0 && threadIdx.x == 0) publish(unguessed);
    __syncthreads();
    if (agreed(plan_.nth == 0)) return;

    // Takes the bin of the `nth` vote as the guess if few other votes share it, and else as the next range.
    const auto decide = [&](unsigned nth, bool is_final, auto range_of_bin) {
      __syncthreads();
      if (in_first_warp()) {
        const location<unsigned> found =
            locate(Arch{}, nth, [&](unsigned, unsigned i) { return shared.votes.cells[i]; });
        const bool close_enough = is_final || found.before + found.inside - nth <= plan_.nth / 8 + 4;
        const window next = range_of_bin(found.bin);
        if (lane_index() == 0) {
          shared.nth = close_enough ? 0 : nth - found.before;
          shared.range = next;
          publish(window::up_to(next.worst));
        }
      }
      __syncthreads();
      return shared.nth;
    };

    using bins = growing_bins<T>;
    const bool votes = first_ < source.length;
    const word top = warp_min(Arch{}, shared.best_of_warp[lane_index() % warps]);
    if (votes) shared.votes.add(bins::bin(vote.key - top));
    unsigned nth = decide(plan_.nth, false, [&](unsigned bin) {
      return window::of_keys(top + bins::nearest(bin), top + bins::farthest(bin, direction<T>::last_key - top),
                             source.length);
    });

    while (agreed(nth != 0)) {
      const window range = shared.range;
      shared.votes.template clear<threads>();
      __syncthreads();
      if (range.by_position() && vote.key == range.best.key) vote.position = position_of(source, vote.key);
      if (votes && range.holds(vote)) shared.votes.add(range.bin(vote));
      nth = decide(nth, range.by_position(), [&](unsigned bin) { return range.narrow(bin, source.length); });
    }
  }

 private:
  // Of the first of this thread's items with the key. It matters only among ties, so it is not kept.
  __device__ Position position_of(const row<T, Position>& source, word key) const {
    Position position = first_;
#pragma unroll 1
    for (unsigned j = 1; j < plan_.depth && source.call.order.key(source.in[position]) != key; ++j) {
      position += warps * plan_.stratum;
    }
    return position;
  }

  sample_plan<Position> plan_;
  Position first_;
  word bits_[max_depth] = {};
};

}  // namespace archpolicy::kernels_detail::topk
