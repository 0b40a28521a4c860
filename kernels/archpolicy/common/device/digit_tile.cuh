// A tile in the registers of a warp or a block, and the steps that order it by one digit, stably, into shared memory.
//
// Each warp holds consecutive items, in rounds of 32. The warps count their digits, the counts become each warp's
// first offset for each digit, and the warps then hand out those offsets round by round.
//
// `digit(key)` is a key's digit. `digit.plus(zero)` is the same function, made to depend on a word that is 0.
#pragma once

#include <archpolicy/common/device/sort_ptx.cuh>
#include <archpolicy/common/device/warp.cuh>
#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// The value of a sort of keys alone.
struct no_value {};

template <class Value>
inline constexpr int value_bytes = std::is_same_v<Value, no_value> ? 0 : sizeof(Value);

inline constexpr int digit_warps = digit_values / warp_size;

// The sum of the counts of the lower digits, in the block's first `digit_values` threads. All threads make the call.
template <class Arch, class Count>
__device__ __forceinline__ Count sum_of_lower_digits(Arch arch, Count (&totals)[digit_warps], Count count) {
  const bool has_digit = warp_uniform(threadIdx.x < digit_values);
  Count sum = 0;
  if (has_digit) {
    sum = archpolicy::warp_scan(arch, count, plus{}).inclusive;
    if (lane_index() == warp_size - 1) totals[warp_index()] = sum;
  }
  __syncthreads();
  if (has_digit) {
#pragma unroll
    for (unsigned warp = 0; warp + 1 < digit_warps; ++warp) sum += warp < warp_index() ? totals[warp] : 0;
  }
  return sum - count;
}

template <class Key, class Value, int Threads, int Items>
struct alignas(16) tile_storage {
  unsigned offsets[Threads / warp_size][digit_values];
  unsigned totals[digit_warps];
  Key keys[Threads * Items];
  Value values[value_bytes<Value> == 0 ? 1 : Threads * Items];
};

// This is at least the size of a `tile_storage`. The last term covers its padding.
__host__ __device__ constexpr int tile_storage_bytes(int threads, int items, int item_bytes) {
  return threads / warp_size * digit_values * 4 + digit_warps * 4 + threads * items * item_bytes + 16;
}

// `Threads` is one warp, or the block. A tile that `IsFull` tests no bounds.
template <class Key, class Value, int Threads, int Items, bool IsFull>
class digit_tile {
  static_assert(Threads == warp_size || Threads >= digit_values);
  static constexpr bool has_values = value_bytes<Value> != 0;

 public:
  using storage = tile_storage<Key, Value, Threads, Items>;

  // A short tile is spread over all warps.
  __device__ digit_tile(storage& shared, int count) : shared_(shared) {
    const int rounds = IsFull ? Items : ceil_div(count, Threads);
    const int warp_first = warp() * rounds * warp_size;
    first_ = warp_first + static_cast<int>(lane_index());
    warp_left_ = archpolicy::shuffle(min_of(count - warp_first, rounds * warp_size), 0);
    left_ = warp_left_ - static_cast<int>(lane_index());
  }

  __device__ static void sync() {
    if constexpr (Threads == warp_size) {
      __syncwarp();
    } else {
      __syncthreads();
    }
  }

  __device__ static bool any(bool vote) {
    if constexpr (Threads == warp_size) {
      return warp_uniform(vote);
    } else {
      return __syncthreads_or(vote) != 0;
    }
  }

  __device__ void load_keys(const Key* from) { load(keys_, from + first_); }

  // The tile starts at `from[at]`. If `from` is null, the values count up from `position`.
  __device__ void load_values([[maybe_unused]] const Value* from, [[maybe_unused]] std::int64_t at,
                              [[maybe_unused]] std::int64_t position) {
    if constexpr (has_values) {
      if (from != nullptr) return load(values_, from + at + first_);
      for_each_round([&](int i) { values_[i] = static_cast<Value>(position + first_ + i * warp_size); });
    }
  }

  __device__ void store(Key* keys, [[maybe_unused]] Value* values, std::int64_t at) const {
    store(keys + at + first_, keys_);
    if constexpr (has_values) store(values + at + first_, values_);
  }

  template <class Visit>
  __device__ void for_each_key(Visit visit) const {
    for_each_round([&](int i) {
      if (holds(i)) visit(keys_[i]);
    });
  }

  // All three steps. Afterwards the items are in their new order in both the registers and shared memory.
  template <class Arch, class Digit>
  __device__ void pass(Arch arch, const Digit& digit) {
    count(digit);
    assign_offsets(arch);
    scatter(digit);
    sync();
    load_keys(shared_.keys);
    if constexpr (has_values) load(values_, shared_.values + first_);
  }

  // Step 1, which ends in a barrier.
  template <class Digit>
  __device__ void count(const Digit& digit) {
    unsigned* const counts = shared_.offsets[warp()];
#pragma unroll
    for (int i = 0; i < digit_values / 4; i += warp_size) reinterpret_cast<uint4*>(counts)[i + lane_index()] = {};
    __syncwarp();
    for_each_key([&](Key key) { atomicAdd(counts + digit(key), 1); });
    sync();
  }

  // After step 1, in a block: how many items have the digit `threadIdx.x`.
  __device__ unsigned local_digit_count() const {
    unsigned sum = 0;
    if (threadIdx.x < digit_values) {
#pragma unroll
      for (const auto& counts : shared_.offsets) sum += counts[threadIdx.x];
    }
    return sum;
  }

  // Step 2 in a block, which ends in a barrier. It returns the first offset of the digit `threadIdx.x`.
  template <class Arch>
  __device__ unsigned assign_offsets(Arch arch, unsigned local_count) {
    const unsigned start = detail::sum_of_lower_digits(arch, shared_.totals, local_count);
    if (threadIdx.x < digit_values) {
      unsigned offset = start;
#pragma unroll
      for (auto& offsets : shared_.offsets) {
        const unsigned count = offsets[threadIdx.x];
        offsets[threadIdx.x] = offset;
        offset += count;
      }
    }
    __syncthreads();
    return start;
  }

  // Step 2 in a warp or a block.
  template <class Arch>
  __device__ void assign_offsets(Arch arch) {
    if constexpr (Threads == warp_size) {
      uint4* const local = reinterpret_cast<uint4*>(shared_.offsets[0]) + 2 * lane_index();
      const uint4 low = local[0];
      const uint4 high = local[1];
      const unsigned low_sum = low.x + low.y + low.z + low.w;
      const unsigned sum = low_sum + high.x + high.y + high.z + high.w;
      const unsigned start = archpolicy::warp_scan(arch, sum, plus{}).inclusive - sum;
      const auto from = [](unsigned at, uint4 n) { return uint4{at, at + n.x, at + n.x + n.y, at + n.x + n.y + n.z}; };
      local[0] = from(start, low);
      local[1] = from(start + low_sum, high);
      __syncwarp();
    } else {
      assign_offsets(arch, local_digit_count());
    }
  }

  // Step 3, which the caller follows with a barrier. Lanes without an item are the last of the tile, so they take no
  // slot from one that has.
  template <class Digit>
  __device__ void scatter(const Digit& counted) {
    unsigned* const offsets = shared_.offsets[warp()];
    // The compiler cannot know that this is zero. So it works the digits out again, where it would keep those of step 1
    // and spill them.
    const Digit digit = counted.plus(offsets[0] >> 31);
    const unsigned lower_lanes = (1u << lane_index()) - 1;
    const unsigned higher_lanes = ~1u << lane_index();
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (!IsFull && i * warp_size >= warp_left_) break;
      const unsigned local = digit(keys_[i]);
      const unsigned first = offsets[local];
      const unsigned peers = lanes_with_digit(local);
      const unsigned offset = first + __popc(peers & lower_lanes);
      __syncwarp();
      if ((peers & higher_lanes) == 0) offsets[local] = offset + 1;
      __syncwarp();
      if (!holds(i)) continue;
      shared_.keys[offset] = keys_[i];
      if constexpr (has_values) shared_.values[offset] = values_[i];
    }
  }

 private:
  __device__ static int warp() { return Threads == warp_size ? 0 : static_cast<int>(warp_index()); }
  __device__ bool holds(int round) const { return IsFull || round * warp_size < left_; }

  // A warp with few items skips most rounds, a few at a time.
  template <class Visit>
  __device__ void for_each_round(Visit visit) const {
    constexpr int rounds_per_test = 4;
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (!IsFull && i % rounds_per_test == 0 && i * warp_size >= warp_left_) break;
      visit(i);
    }
  }

  template <class T>
  __device__ void load(T (&items)[Items], const T* from) const {
    for_each_round([&](int i) {
      if (holds(i)) items[i] = from[i * warp_size];
    });
  }

  template <class T>
  __device__ void store(T* to, const T (&items)[Items]) const {
    for_each_round([&](int i) {
      if (holds(i)) to[i * warp_size] = items[i];
    });
  }

  storage& shared_;
  int first_;      // This thread's first item.
  int warp_left_;  // The warp's items.
  int left_;       // Those of them from this thread's first on.
  Key keys_[Items] = {};
  Value values_[Items] = {};
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
