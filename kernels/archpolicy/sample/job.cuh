// A call of `sample` as its kernels see it, and a row's logits by chunks.
#pragma once

#include <cfloat>

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/common/host/batch.cuh>
#include <archpolicy/sample/options.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

template <class T>
inline constexpr bool is_logit = is_float<T> && sizeof(T) <= 4;

inline constexpr int lane_logits = 4;
inline constexpr int chunk_logits = lane_logits * warp_size;
inline constexpr float lowest_logit = -FLT_MAX;

// Each is false for NaN.
__host__ __device__ constexpr bool is_temperature(float t) { return t >= 0 && t <= FLT_MAX; }
__host__ __device__ constexpr bool is_top_k(int k) { return k >= 0; }
__host__ __device__ constexpr bool is_top_p(float p) { return p > 0 && p <= 1; }
__host__ __device__ constexpr bool is_min_p(float p) { return p >= 0 && p <= 1; }

template <class T>
__device__ T of_row(const per_row<T>& option, std::int64_t row) {
  return option.is_array ? option.items[row * option.stride] : option.value;
}

// A chunk's greatest logit, and the sum of its weights, where that logit has `full_weight`.
struct alignas(8) summary {
  float greatest;
  unsigned mass;
};
inline constexpr float full_weight = 0x1p24f;

__device__ __forceinline__ unsigned key_of(float logit) {
  const unsigned bits = bits_plus_zero(__float_as_uint(logit));
  return bits ^ (static_cast<unsigned>(static_cast<int>(bits) >> 31) | 1u << 31);
}
__device__ __forceinline__ float logit_of(unsigned key) {
  return __uint_as_float(key >> 31 != 0 ? key ^ 1u << 31 : ~key);
}

// The least floor that excludes a finite logit. It skips the subnormals, which -ftz would take for 0.
__device__ __forceinline__ float just_above(float logit) {
  return fabsf(logit) < FLT_MIN ? FLT_MIN : logit_of(key_of(logit) + 1);
}

template <class T>
struct job {
  const T* logits;
  void* tokens;
  bool has_wide_tokens;
  sample_options options;
};

inline constexpr int max_candidates = 4096;

struct candidates {
  float logits[max_candidates];
  unsigned columns[max_candidates];
};

// What the blocks of a row leave for the last of them. The first launch clears the counters.
struct handover {
  unsigned blocks_done;
  unsigned count;
  candidates found;
};

// The scratch of all rows. There are handovers only if a row has several blocks.
struct work {
  summary* summaries;
  unsigned* masses;  // A chunk's mass above a floor.
  handover* handovers;
};

using lane_items = pack<float, lane_logits>;

// Lane i has columns i, i + 32 and so on of a chunk, whatever the row's alignment. So a sum has one order.
template <class T>
struct row {
  const T* logits;
  unsigned length;
  float scale;  // From a difference of logits to a power of two.

  __device__ static row at(const job<T>& args, const batch& shape, std::int64_t index) {
    constexpr float log2_e = 1.44269504f;
    const float scale = __fdiv_rn(log2_e, fabsf(sample::of_row(args.options.temperature, index)));
    return {args.logits + index * shape.stride, static_cast<unsigned>(shape.length), clamp(scale, FLT_MIN, FLT_MAX)};
  }

  __device__ unsigned chunks() const { return ceil_div<unsigned>(length, chunk_logits); }
  __device__ float operator[](unsigned column) const { return detail::convert<float>(logits[column]); }
  __device__ static unsigned column_of(unsigned chunk, int nth) {
    return chunk * chunk_logits + nth * warp_size + lane_index();
  }

  // Columns past the end are -inf. Their bits are set first, so that no load is waited for.
  __device__ pack<T, lane_logits> fetch(unsigned chunk) const {
    pack<T, lane_logits> items;
    const T* const first = logits + column_of(chunk, 0);
    const auto left = static_cast<int>(length - column_of(chunk, 0));
#pragma unroll
    for (int i = 0; i < lane_logits; ++i) {
      items[i] = detail::bits_as<T>(worst_bits<T, true>());
      if (i * warp_size < left) items[i] = first[i * warp_size];
    }
    return items;
  }

  __device__ static lane_items as_floats(const pack<T, lane_logits>& fetched) {
    lane_items items;
#pragma unroll
    for (int i = 0; i < lane_logits; ++i) items[i] = detail::convert<float>(fetched[i]);
    return items;
  }

  __device__ float weight(float logit, float greatest) const { return rough_exp2((logit - greatest) * scale); }
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
