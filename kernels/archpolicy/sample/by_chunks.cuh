// A draw from a whole row: first a chunk by its mass, and then a token within it.
//
// Top-p needs no sort. A token is drawn, and it stands if the likelier ones weigh less than the limit. Otherwise the
// next draw is from those alone, which still include the whole nucleus.
#pragma once

#include <archpolicy/common/device/registers.cuh>
#include <archpolicy/sample/row_block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

template <class Arch, class T>
class by_chunks {
 public:
  // The row's total fits 63 bits. A thread has consecutive chunks.
  __device__ explicit by_chunks(row_block<Arch, T>& block) : block_(block) {
    const unsigned chunks = block.in.chunks();
    const unsigned share = ceil_div(chunks, blockDim.x);
    unit_ = static_cast<float>(1u << __clz(static_cast<int>(chunks)));
    first_ = min_of(threadIdx.x * share, chunks);
    last_ = min_of(first_ + share, chunks);
  }

  // `floor` is that of top-k. The limit of top-p is a share of the weight from there.
  __device__ int draw(float floor, const cuts& rest) {
    std::uint64_t limit = never;
    std::uint64_t enough = never;
    bool has_limit = rest.top_p == 1;
    if (has_limit) floor = fmaxf(floor, rest.floor);
    int token = 0;
#pragma unroll 1
    for (unsigned round = 0;;) {
      if (floor > lowest_logit) {
        if (!block_.divide(floor)) return no_token;
        if (weigh(floor, block_.parts > 1 ? never : enough)) return token;
        if (!block_.join()) return no_token;
      }
      const std::uint64_t own = own_weight(floor);
      const prefix<std::uint64_t> sums = block_.scan(own);
      if (!has_limit) {
        has_limit = true;
        limit = rest.limit(sums.total);
        if (rest.floor > floor) {
          floor = rest.floor;
          continue;
        }
      }
      if (round > 0 && sums.total < limit) return token;
      const uint4 random = block_.random(0, round++);
      const std::uint64_t point = __umul64hi(std::uint64_t{random.x} << 32 | random.y, sums.total);
      float logit = 0;
      token = static_cast<int>(draw_in_chunk(find_chunk(floor, point - sums.before, own), floor, random.z, logit));
      floor = just_above(logit);
      if (sums.total < limit || floor > block_.greatest) return token;

      // The chunks with a likelier token bound the weight of those tokens. They are read until that bound is enough.
      const std::uint64_t bound = block_.sum(own_weight(floor));
      if (bound < limit) return token;
      enough = bound - limit;
    }
  }

 private:
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  __device__ std::uint64_t weight_of(const summary& chunk) const {
    return __float2ull_rn(static_cast<float>(chunk.mass) * block_.in.weight(chunk.greatest, block_.greatest) * unit_);
  }

  __device__ std::uint64_t own_weight(float floor) const {
    std::uint64_t sum = 0;
    ARCHPOLICY_DETAIL_TRY_UNROLL(4)
    for (unsigned chunk = first_; chunk < last_; ++chunk) {
      const summary each = block_.summary_of(chunk);
      sum += each.greatest >= floor ? weight_of(each) : 0;
    }
    return sum;
  }

  // `point` counts from the thread's first chunk.
  __device__ unsigned find_chunk(float floor, std::uint64_t point, std::uint64_t own) const {
#pragma unroll 1
    for (unsigned chunk = first_; point < own; ++chunk) {
      const summary each = block_.summary_of(chunk);
      const std::uint64_t weight = each.greatest >= floor ? weight_of(each) : 0;
      if (point < weight) block_.shared.found[0] = chunk, block_.shared.found[1] = __float_as_uint(each.greatest);
      point -= weight;
    }
    __syncthreads();
    return block_.shared.found[0];
  }

  // Every warp makes the same draw, which saves a barrier.
  __device__ unsigned draw_in_chunk(unsigned chunk, float floor, unsigned random, float& logit) const {
    const lane_items items = block_.in.as_floats(block_.in.fetch(chunk));
    const float greatest = __uint_as_float(block_.shared.found[1]);
    unsigned weights[lane_logits];
    unsigned sum = 0;
#pragma unroll
    for (int i = 0; i < lane_logits; ++i)
      sum += weights[i] = items[i] >= floor ? __float2uint_rn(block_.in.weight(items[i], greatest) * full_weight) : 0;
    const unsigned through = detail::warp_prefix_sum(Arch{}, sum);
    unsigned point = __umulhi(random, archpolicy::shuffle(through, warp_size - 1)) - (through - sum);
    const int lane = __ffs(static_cast<int>(__ballot_sync(all_lanes, point < sum))) - 1;
    unsigned token = 0;
#pragma unroll
    for (int i = 0; i < lane_logits; ++i) {
      if (point < weights[i]) token = block_.in.column_of(chunk, i), logit = items[i];
      point -= weights[i];
    }
    logit = archpolicy::shuffle(logit, lane);
    return archpolicy::shuffle(token, lane);
  }

  // Takes the logits below `floor` out of their chunks' masses. It stops and returns true once it has taken out more
  // than `enough`.
  __device__ bool weigh(float floor, std::uint64_t enough) const {
    // The counter has 32 bits. A chunk adds at most 2^22, and a warp stops once it sees the counter past `needed`.
    const int shift = max_of(64 - __clzll(static_cast<long long>(enough)) - 22, 0);
    const auto needed = static_cast<unsigned>(enough >> shift);
    const bool may_stop = enough != never;
    unsigned& removed = block_.shared.counter;
    if (threadIdx.x == 0) removed = 0;
    bool is_enough = false;
    block_.read_chunks(floor, [&](const chunk_group& group) {
      if (is_enough) return false;
      unsigned old_mass[] = {group.before.mass};
      detail::forget_contents(old_mass);  // Otherwise its load would start after the sums.
      const summary before{group.before.greatest, old_mass[0]};
      unsigned mass = 0;
#pragma unroll
      for (int i = 0; i < group_chunks; ++i) {
        const float greatest = archpolicy::shuffle(before.greatest, i);
        float sum = 0;
#pragma unroll
        for (const float each : group.items[i].items) sum += each >= floor ? block_.in.weight(each, greatest) : 0;
        const unsigned all = detail::warp_sum(Arch{}, __float2uint_rn(sum * full_weight));
        if (lane_index() == static_cast<unsigned>(i)) mass = all;
      }
      bool passes = false;
      if (group.chunk < block_.in.chunks()) {
        block_.masses[group.chunk] = mass;
        if (may_stop) {
          const std::uint64_t lost = (weight_of(before) - weight_of({before.greatest, mass})) >> shift;
          const auto step = static_cast<unsigned>(min_of<std::uint64_t>(lost, needed + 1));
          passes = atomicAdd(&removed, step) + step > needed;
        }
      }
      is_enough = warp_uniform(passes);
      return !is_enough;
    });
    block_.is_weighed = true;
    return may_stop && __syncthreads_or(is_enough) != 0;
  }

  row_block<Arch, T>& block_;
  float unit_;
  unsigned first_;
  unsigned last_;
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
