// A scan's arguments, and its work on one pack of consecutive items.
#pragma once

#include <archpolicy/common/device/numbers.cuh>
#include <archpolicy/common/device/optional_total.cuh>
#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/primitives/block.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// It is the job of every scan path.
template <class In, class Out, class Op, class Result>
struct scanner {
  using item = item_of<In>;
  using result = Result;
  using partial = accumulator_of<Result, Op>;
  static_assert(sizeof(item) <= 128 && sizeof(Result) <= 128, "archpolicy: scan takes items of at most 128 bytes");
  static_assert(std::is_default_constructible_v<item> && std::is_default_constructible_v<Result>,
                "archpolicy: give the type that is scanned a default constructor");

  // A pack of the wider type is one vector.
  static constexpr int widest = sizeof(item) > sizeof(Result) ? sizeof(item) : sizeof(Result);
  static constexpr int pack_size = fills_vectors<item> && fills_vectors<Result> ? vector_bytes / widest : 1;
  using items = pack<item, pack_size>;
  using results = pack<Result, pack_size>;

  // Any output but these two takes its results one at a time. CUB's calls may store them as another type.
  static constexpr bool writes_pointer = std::is_same_v<Out, Result*>;
  static constexpr bool writes_other_numbers =
      std::is_pointer_v<Out> && std::is_arithmetic_v<std::remove_pointer_t<Out>> &&
      !std::is_volatile_v<std::remove_pointer_t<Out>> && std::is_arithmetic_v<Result>;

  // A sum of numbers does have an identity, so its totals always exist. It is -0, since +0 would turn -0 into +0.
  static constexpr bool is_sum = is_number_sum<Result, Op> && has_order_key<item>;

  __host__ __device__ static optional_total<partial> nothing() {
    if constexpr (is_sum) {
      return {detail::to_accumulator<Result, Op>(-0.0f), true};
    } else {
      return {};
    }
  }

  In in;
  Out out;
  appender<Op, is_sum> append;
  optional_total<partial> init;
  bool is_exclusive;

  // Packs lie at aligned addresses of the input, so a row's first pack has this many empty slots before its items.
  __host__ __device__ int unaligned_head([[maybe_unused]] std::int64_t row_start) const {
    if constexpr (std::is_pointer_v<In>) {
      return static_cast<int>((reinterpret_cast<std::uintptr_t>(in) / sizeof(item) + row_start) % pack_size);
    } else {
      return 0;
    }
  }

  // Returns the packs of the row that has the most.
  std::int64_t packs(const batch& shape) const {
    const bool heads_differ = std::is_pointer_v<In> && shape.rows > 1 && shape.stride % pack_size != 0;
    return ceil_div<std::int64_t>(shape.length + (heads_differ ? pack_size - 1 : unaligned_head(0)), pack_size);
  }

  // Returns the same at the worst alignment. Path and scratch follow this one, since a query need not have the pointer.
  static std::int64_t max_packs(const batch& shape) {
    return ceil_div<std::int64_t>(shape.length + pack_size - 1, pack_size);
  }

  template <class Arch>
  __device__ partial total(Arch arch, const items& local) const {
    return detail::pack_total<Result>(arch, local, append.combine, unchanged{});
  }

  template <class Arch>
  __device__ results scan_whole(Arch, partial& sum, const items& local) const {
    results scanned;
    if constexpr (suits_dp4a<Arch, item, pack_size> && is_number_sum<Result, Op> && is_integer<Result>) {
      const auto words = detail::bits_as<pack<std::uint32_t, pack_size / 4>>(local);
      // Each result is a dot product with ones in the bytes up to its item, or before it.
      const std::uint32_t ones = is_exclusive ? 0x00010101 : 0x01010101;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        scanned[i] = static_cast<Result>(dot_bytes<item>(sum, words[i / 4], ones >> 8 * (3 - i % 4)));
        if (i % 4 == 3) sum = dot_bytes<item>(sum, words[i / 4], 0x01010101);
      }
    } else {
      Op op = append.combine;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        const partial before = sum;
        sum = op(sum, detail::to_accumulator<Result, Op>(local[i]));
        scanned[i] = detail::convert<Result>(detail::either(is_exclusive, before, sum));
      }
    }
    return scanned;
  }

  // In each of these, the pack has items from offset `begin` to `end`, which may lie outside it. Its offset 0 is, or
  // would be, the item with index `first`.

  __device__ packed<item, pack_size> load(std::int64_t first, int begin, int end) const {
    if constexpr (std::is_pointer_v<In>) {
      if (begin <= 0 && end >= pack_size)
        return detail::bits_as<packed<item, pack_size>>(detail::load_widest<pack_size>(in + first));
    }
    In from = in;
    items local{};
    if (!std::is_pointer_v<In> && end >= pack_size) {
      // Without a branch between them, the loads overlap.
#pragma unroll
      for (int i = 0; i < pack_size; ++i) local[i] = from[first + i];
      return detail::bits_as<packed<item, pack_size>>(local);
    }
#pragma unroll
    for (int i = 0; i < pack_size; ++i) {
      if (i >= begin && i < end) local[i] = from[first + i];
    }
    return detail::bits_as<packed<item, pack_size>>(local);
  }

  __device__ void store(std::int64_t first, const results& local, int begin, int end) const {
    if constexpr (writes_pointer) {
      const bool is_aligned = pack_size == 1 || reinterpret_cast<std::uintptr_t>(out + first) % sizeof(local) == 0;
      if (begin <= 0 && end >= pack_size && is_aligned) return detail::store_widest(out + first, local);
    } else if constexpr (writes_other_numbers) {
      if (begin <= 0 && end >= pack_size &&
          reinterpret_cast<std::uintptr_t>(out + first) % min_of<int>(pack_size * sizeof(*out), vector_bytes) == 0) {
        pack<std::remove_pointer_t<Out>, pack_size> converted;
#pragma unroll
        for (int i = 0; i < pack_size; ++i) converted[i] = local[i];
        return archpolicy::store_pack(out + first, converted);
      }
    }
    Out to = out;
#pragma unroll
    for (int i = 0; i < pack_size; ++i) {
      if (i >= begin && i < end) to[first + i] = local[i];
    }
  }

  template <class Arch>
  __device__ void add(Arch arch, optional_total<partial>& sum, const items& local, int begin, int end) const {
    if constexpr (is_sum) {
      append(sum, total(arch, padded(local, begin, end)));
    } else {
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        if (i >= begin && i < end) append(sum, detail::to_accumulator<Result, Op>(local[i]));
      }
    }
  }

  template <class Arch>
  __device__ results scan([[maybe_unused]] Arch arch, optional_total<partial>& sum, const items& local, int begin,
                          int end) const {
    if constexpr (is_sum) {
      return scan_whole(arch, sum.value, padded(local, begin, end));
    } else {
      results scanned{};
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        if (i < begin || i >= end) continue;
        const partial before = sum.value;
        append(sum, detail::to_accumulator<Result, Op>(local[i]));
        scanned[i] = detail::convert<Result>(detail::either(is_exclusive, before, sum.value));
      }
      return scanned;
    }
  }

 private:
  __device__ static items padded(const items& local, int begin, int end) {
    auto words = detail::bits_as<packed<item, pack_size>>(local);
    if (begin > 0 || end < pack_size) {
      items kept;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) kept[i] = i >= begin && i < end ? local[i] : detail::convert<item>(-0.0f);
      words = detail::bits_as<packed<item, pack_size>>(kept);
    }
    return detail::bits_as<items>(words);
  }
};

// The policy of the chooser. Bytes are those of one row, in the wider of the input's and the output's type.
struct thresholds {
  int lane_bytes;             // A lane takes rows of up to this size that are not whole vectors,
  int lane_rows_per_sm;       // if there are this many.
  int warp_bytes;             // A warp takes rows of this size, however few they are.
  int warp_bytes_per_row;     // It also takes rows of this size times rows / SMs,
  int warp_max_bytes;         // but none above this size.
  int two_launch_l2_percent;  // The input is read twice only if all of it is at most this much of L2.
  ARCHPOLICY_FIELDS(lane_bytes, lane_rows_per_sm, warp_bytes, warp_bytes_per_row, warp_max_bytes,
                    two_launch_l2_percent);
};

// The base of the scan paths.
template <class In, class Out, class Op, class Result>
struct scan_family : path_family {
  using scanner = scan::scanner<input_of<In>, Out, Op, Result>;

  static constexpr const char* type_class =
      is_tuned_call<In, Out, Result> && scanner::is_sum ? type_class_of<Result>() : nullptr;
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
