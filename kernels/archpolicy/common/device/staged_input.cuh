// One input of a block, whose tiles wait in stages of shared memory. Each thread works on `Items` consecutive items.
#pragma once

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/device/striped_items.cuh>
#include <archpolicy/dispatch/dynamic_shared.cuh>
#include <archpolicy/primitives/block_load.cuh>
#include <archpolicy/primitives/block_store.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

struct item_range {
  std::int64_t first;
  int count;
};

// In place of an iterator, this is an input whose items are all 1. It takes no memory.
struct ones {
  using value_type = int;

  __host__ __device__ int operator[](std::int64_t) const { return 1; }
};

// The item beside a tile that its stage holds too.
enum class neighbour { none, previous, next };

// A tile has its input's offset from a cache line, since bulk copies are fastest that way. Its stage has room for that,
// for a neighbour, and for the rest of the vectors at both ends.
struct stage_layout {
  static constexpr int line_bytes = 128;
  static constexpr int shared_alignment = line_bytes;

  template <class In>
  __host__ __device__ static constexpr int bytes(int items) {
    return std::is_same_v<In, ones> ? 0 : round_up<int>(items * sizeof(item_of<In>), line_bytes) + 3 * line_bytes;
  }
};

// A bit for each of a thread's items.
template <int Items>
using item_mask = std::conditional_t<(Items <= 32), std::uint32_t, std::uint64_t>;

__device__ __forceinline__ int count_bits(std::uint32_t mask) { return __popc(mask); }
__device__ __forceinline__ int count_bits(std::uint64_t mask) { return __popcll(mask); }

// All threads call `start` and `wait`.
template <class Arch, class In, int Items, neighbour Beside = neighbour::none>
class staged_input {
  using item = item_of<In>;
  static constexpr int threads = Arch::policy.threads;
  static constexpr bool is_pointer = std::is_pointer_v<In>;
  static constexpr copy_method method = is_pointer ? best_copy_method(Arch::target) : copy_method::vectors;
  static constexpr int beside = Beside == neighbour::next ? threads * Items : -1;
  using loader = tile_loader<Arch, threads, method, bulk_order::shared_memory>;
  static_assert(sizeof(item) <= 128, "archpolicy: an item may have at most 128 bytes");
  static_assert(std::is_default_constructible_v<item>, "archpolicy: give the items' type a default constructor");

 public:
  using storage = typename loader::storage;
  using items = pack<item, Items>;
  static constexpr bool loads_ahead = method != copy_method::vectors;
  static constexpr int stage_bytes = stage_layout::bytes<In>(threads * Items);

  // The stages begin `offset` bytes into dynamic shared memory.
  __device__ staged_input(storage& shared, const In& in, std::int64_t length, int offset)
      : load_(shared), in_(in), length_(length), offset_(offset) {}

  __device__ void start(const item_range& at, int stage) {
    if constexpr (is_pointer) {
      // The first warp starts a bulk copy, and the last moves any bytes that are left.
      if constexpr (method == copy_method::bulk && threads > 2 * warp_size) {
        if (threadIdx.x >= warp_size && threadIdx.x < threads - warp_size) return;
      }
      // Whole vectors come without a wait, so the copy takes in the neighbours' bytes that share one with the tile.
      const auto* const begin = reinterpret_cast<const unsigned char*>(in_ + at.first);
      const int bytes = at.count * int{sizeof(item)};
      constexpr int previous = Beside == neighbour::previous ? sizeof(item) : 0;
      constexpr int next = Beside == neighbour::next ? sizeof(item) : 0;
      const int before = at.first == 0 || at.count == 0 ? 0 : previous + detail::past_vector(begin - previous);
      const int after = clamp_count((length_ - at.first - at.count) * std::int64_t{sizeof(item)},
                                    next + (-detail::past_vector(begin + bytes + next) & (vector_bytes - 1)));
      auto* const to = reinterpret_cast<unsigned char*>(tile(at, stage)) - before;
      load_.start(to - detail::past_vector(begin - before), begin - before, before + bytes + after);
    } else {
      arriving_.start(in_, at.first, at.count);
      const std::int64_t index = at.first + beside;
      if (Beside != neighbour::none && threadIdx.x == 0 && index >= 0 && index < length_) beside_ = In(in_)[index];
    }
  }

  // It includes a `__syncthreads`.
  __device__ void wait([[maybe_unused]] int stage) {
    if constexpr (!is_pointer) {
      arriving_.store(tile({}, stage));
      if (Beside != neighbour::none && threadIdx.x == 0) tile({}, stage)[beside] = beside_;
    }
    load_.wait();
  }

  // The thread's items, of which those past the tile's end mean nothing.
  __device__ packed<item, Items> local(const item_range& at, int stage) const {
    const item* const from = local_in_stage(at, stage);
    packed<item, Items> held;
    if constexpr (!std::is_same_v<packed<item, Items>, items>) {
      const unsigned shift = shared_address(from) % 4;
      const auto* words = reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const unsigned char*>(from) - shift);
#pragma unroll
      for (int i = 0; i < int{sizeof(held) / 4}; ++i) held[i] = __funnelshift_r(words[i], words[i + 1], 8 * shift);
    } else {
#pragma unroll
      for (int i = 0; i < Items; ++i) held[i] = detail::load_widest<1>(from + i)[0];
    }
    return held;
  }

  // Where those are. The neighbour lies beside them.
  __device__ const item* local_in_stage(const item_range& at, int stage) const {
    return tile(at, stage) + threadIdx.x * Items;
  }

  // The whole stage, to write over once every thread has its items.
  __device__ item* buffer(int stage) const {
    return reinterpret_cast<item*>(dynamic_shared_of<stage_layout>() + offset_ + stage * stage_bytes);
  }

 private:
  __device__ item* tile([[maybe_unused]] const item_range& at, int stage) const {
    unsigned offset = Beside == neighbour::previous ? stage_layout::line_bytes : 0;
    if constexpr (is_pointer) offset += reinterpret_cast<std::uintptr_t>(in_ + at.first) % stage_layout::line_bytes;
    return reinterpret_cast<item*>(reinterpret_cast<unsigned char*>(buffer(stage)) + offset);
  }

  loader load_;
  const In& in_;
  std::int64_t length_;
  int offset_;
  striped_items<In, threads, Items> arriving_;
  item beside_ = {};
};

template <class Arch, int Items>
class staged_input<Arch, ones, Items, neighbour::none> {
 public:
  struct storage {};
  using items = pack<int, Items>;
  static constexpr bool loads_ahead = true;
  static constexpr int stage_bytes = 0;

  __device__ staged_input(storage&, const ones&, std::int64_t, int) {}
  __device__ void start(const item_range&, int) {}
  __device__ void wait(int) {}

  __device__ items local(const item_range&, int) const {
    items all;
#pragma unroll
    for (int i = 0; i < Items; ++i) all[i] = 1;
    return all;
  }
};

// Whether two keys are equal by `==`.
struct is_equal {
  template <class T>
  __device__ bool operator()(const T& a, const T& b) const {
    // A build may have turned off the operators of the 16-bit floats, as PyTorch's does.
    if constexpr (is_short_float<T>) {
      return detail::convert<float>(a) == detail::convert<float>(b);
    } else {
      return a == b;
    }
  }
};

// A bit for each of the first `count` of a thread's items that passes. `in_registers(i)` tests one if there are all
// `Items`, and `in_stage(i)` if not. So the usual case tests no index.
template <int Items, class InRegisters, class InStage>
__device__ __forceinline__ item_mask<Items> mark_items(int count, InRegisters in_registers, InStage in_stage) {
  item_mask<Items> marks = 0;
  if (count >= Items) {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (in_registers(i)) marks |= item_mask<Items>{1} << i;
    }
  } else {
#pragma unroll 1
    for (int i = 0; i < count; ++i) {
      if (in_stage(i)) marks |= item_mask<Items>{1} << i;
    }
  }
  return marks;
}

// The block writes `count` items from shared memory to `out[first]` and on. It begins with a `__syncthreads`.
template <class Arch, class Out, class T>
__device__ __forceinline__ void write_items(Arch arch, Out out, std::int64_t first, const T* from, int count) {
  constexpr int threads = Arch::policy.threads;
  if constexpr (std::is_same_v<Out, T*>) {
    detail::store_tile<threads, copy_method::vectors, bulk_order::shared_memory>(arch, out + first, from, count);
  } else {
    __syncthreads();
#pragma unroll 4
    for (int i = threadIdx.x; i < count; i += threads) out[first + i] = from[i];
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
