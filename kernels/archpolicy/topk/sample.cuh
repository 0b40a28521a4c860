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

  __host__ __device__ static sample_plan make(Position length, Position k, unsigned threads, unsigned max_depth) {
    const float items = static_cast<float>(length);
    const float share = static_cast<float>(k) / items;
    // A sixteenth of the row at most, and not so deep that most threads hold one of the k.
    const float depth = floorf(fmaxf(1, fminf(fminf(items / (16.0f * threads), 0.5f / share), max_depth)));
    const float votes = fminf(items, threads);

    // The guess is too bold if `nth` votes fall among the k best. In a shuffled row that is about one in a million.
    const float chance = -expm1f(depth * log1pf(-share));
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
    const double share = -std::expm1(std::log1p(-1.0 * nth / threads) / depth);
    return share * static_cast<double>(length) * (1 + 3 / std::sqrt(nth));
  }
};

template <class T, class Position>
struct sample_storage {
  histogram<unsigned> votes;
  word_of<T> best_of_warp[warp_size];
  window<T, Position> range;
  unsigned nth;  // Within `range`, or 0 once its worst end is the guess.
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
  __device__ sample(const row<T, Position>& items, const sample_plan<Position>& for_full_rows)
      : plan_(items.call.lengths.data == nullptr
                  ? for_full_rows
                  : sample_plan<Position>::make(items.length, items.k, threads, max_depth)),
        first_(warp_index() * plan_.stratum + (plan_.stratum - warp_size) / 2 + lane_index()) {
#pragma unroll
    for (unsigned j = 0; j < max_depth; ++j) {
      if (j < plan_.depth && first_ < items.length) bits_[j] = items.in[position(j)];
    }
  }

  // The window from the best possible rank to the guess. For the whole block; it holds at least one barrier.
  // Every block that samples a row gets the same window.
  __device__ window guess(const row<T, Position>& items, sample_storage<T, Position>& shared) const {
    const bool votes = first_ < items.length;
    word key = direction<T>::last_key;
    unsigned best = 0;
#pragma unroll
    for (unsigned j = 0; j < max_depth; ++j) {
      const word other = items.call.order.key(bits_[j]);
      if (j < plan_.depth && votes && other < key) {
        key = other;
        best = j;
      }
    }
    const rank vote{position(best), key};

    const word best_of_warp = warp_min(Arch{}, key);
    if (lane_index() == 0) shared.best_of_warp[warp_index()] = best_of_warp;
    shared.votes.template clear<threads>();
    __syncthreads();
    window range = window::everything(items.length);
    if (plan_.nth == 0) return range;

    const word best_key = warp_min(Arch{}, shared.best_of_warp[lane_index() % warps]);
    range = window::between({0, best_key}, range.worst, scale::fine_at_best);
    for (unsigned nth = plan_.nth;;) {
      if (votes && range.holds(vote)) shared.votes.add(range.bin(vote));
      __syncthreads();
      if (warp_index() == 0) {
        const location<unsigned> found = locate(nth, [&](unsigned i) { return shared.votes.cells[i]; });
        const bool close_enough = range.by_position() || found.before + found.inside - nth <= plan_.nth / 8 + 2;
        if (lane_index() == 0) {
          shared.range = range.narrow(found.bin, items.length);
          shared.nth = close_enough ? 0 : nth - found.before;
        }
      }
      __syncthreads();
      range = shared.range;
      nth = shared.nth;
      if (nth == 0) return window::between({0, 0}, range.worst, scale::fine_at_worst);
      shared.votes.template clear<threads>();
      __syncthreads();
    }
  }

 private:
  __device__ Position position(unsigned j) const { return first_ + j * warps * plan_.stratum; }

  sample_plan<Position> plan_;
  Position first_;
  word bits_[max_depth] = {};
};

}  // namespace archpolicy::kernels_detail::topk
