// A long segment that the radix kernel has no scratch for. One block sorts it alone, tile by tile, as CUB sorts any.
#pragma once

#include <archpolicy/sort/work_lists.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

// The array through which a segment's items go back and forth. It is laid out as the output is.
template <class Keys, class Value>
struct spare_arrays : arrays<Keys, Value> {
  std::int64_t extent;

  __device__ bool cover(span segment) const { return segment.begin >= 0 && segment.begin + segment.length <= extent; }
};

template <class Arch, class Keys, class Value>
class lone_block {
  static constexpr int threads = Arch::policy.threads;
  // Half of the kernel's tile leaves registers and shared memory for the offsets in the whole segment.
  static constexpr int items = Arch::policy.items / 2;
  static constexpr int tile_items = threads * items;
  using tile_type = digit_tile<typename Keys::bits, Value, threads, items, false>;

 public:
  struct storage {
    tile_storage<typename Keys::bits, Value, threads, items> tile;
    std::int64_t shifts[digit_values];  // From an item's offset in the tile to its offset in the array.
    big_count totals[digit_warps];
  };

  // It first offers the segment to the radix kernel.
  __device__ static void sort(storage& shared, const job<Keys, Value>& args, const spare_arrays<Keys, Value>& spare,
                              const work_lists& lists, const span& segment) {
    if (!spare.cover(segment)) return sort_in_output(shared, args, segment);
    if (__syncthreads_or(in_first_warp() && lists.add_tiles(segment)) != 0) return;

    // An even count of moves ends in the output even if that is the input. A second move by one digit changes nothing.
    const int digits = max_of(args.order.digits, 1);
#pragma unroll 1
    for (int nth = 0; nth < round_up(digits, 2); ++nth) {
      const arrays<Keys, Value>& from = nth == 0 ? args.in : nth % 2 == 0 ? args.out : spare;
      using reader = typename key_order<Keys>::digit_reader;
      const reader digit = args.order.digits > 0 ? args.order.digit(min_of(nth, digits - 1)) : reader{0, 0, 0};
      move(shared, args, digit, from, nth % 2 == 0 ? spare : args.out, segment);
    }
  }

 private:
  // Orders the segment by one digit. The block's first threads each keep the next offset of one value of it.
  template <class Digit>
  __device__ static void move(storage& shared, const job<Keys, Value>& args, const Digit& digit,
                              const arrays<Keys, Value>& from, const arrays<Keys, Value>& to, const span& segment) {
    // Count the digit over the whole segment.
    big_count total = 0;
    for (std::int64_t first = 0; first < segment.length; first += tile_items) {
      tile_type tile(shared.tile, clamp_count(segment.length - first, tile_items));
      tile.load_keys(from.keys + segment.begin + first);
      tile.count(digit);
      total += tile.local_digit_count();
      __syncthreads();
    }

    // Order each tile in shared memory, and append each digit's items to those of the earlier tiles.
    auto next = segment.begin + static_cast<std::int64_t>(detail::sum_of_lower_digits(Arch{}, shared.totals, total));
    for (std::int64_t first = 0; first < segment.length; first += tile_items) {
      const int count = clamp_count(segment.length - first, tile_items);
      tile_type tile(shared.tile, count);
      args.load(tile, from, segment.begin, first);
      tile.count(digit);
      const unsigned local_count = tile.local_digit_count();
      const unsigned offset = tile.assign_offsets(Arch{}, local_count);
      tile.scatter(digit);
      if (threadIdx.x < digit_values) shared.shifts[threadIdx.x] = next - offset;
      next += local_count;
      __syncthreads();
      for (int i = static_cast<int>(threadIdx.x); i < count; i += threads) {
        const auto key = shared.tile.keys[i];
        const std::int64_t at = shared.shifts[digit(key)] + i;
        to.keys[at] = key;
        if constexpr (value_bytes<Value> != 0) to.values[at] = shared.tile.values[i];
      }
      __syncthreads();
    }
  }

  // A segment that lies past the count of items has no spare array. Each round sorts every other pair of neighbouring
  // half tiles, and as many rounds as there are halves sort them all. The time grows with the square of the length.
  __device__ static void sort_in_output(storage& shared, const job<Keys, Value>& args, const span& segment) {
    constexpr int half = tile_items / 2;
    for (std::int64_t round = 0; round <= ceil_div<std::int64_t>(segment.length, half); ++round) {
      const arrays<Keys, Value>& from = round == 0 ? args.in : args.out;
      for (std::int64_t first = round % 2 * half; first < segment.length; first += tile_items) {
        tile_type tile(shared.tile, clamp_count(segment.length - first, tile_items));
        args.load(tile, from, segment.begin, first);
#pragma unroll 1
        for (int nth = 0; nth < args.order.digits; ++nth) tile.pass(Arch{}, args.order.digit(nth));
        tile.store(args.out.keys, args.out.values, segment.begin + first);
        __syncthreads();
      }
    }
  }
};

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
