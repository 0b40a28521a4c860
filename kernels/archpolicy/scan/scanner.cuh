// A scan's arguments, and its work on one pack of consecutive items.
#pragma once

#include <archpolicy/reduce/path.cuh>

namespace archpolicy::kernels_detail {

// An operator has no known identity, so a total may be of nothing.
template <class T>
struct running {
  T value;
  bool exists;
};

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

  // A sum of numbers does have an identity, so its totals always exist. It is -0, since +0 would turn -0 into +0.
  static constexpr bool is_sum = is_number_sum<Result, Op> && has_order_key<item>;

  __host__ __device__ static running<partial> nothing() {
    if constexpr (is_sum) {
      return {to_accumulator<Result, Op>(-0.0f), true};
    } else {
      return {};
    }
  }

  In in;
  Out out;
  Op combine;
  running<partial> init;
  bool is_exclusive;

  // Packs lie at aligned addresses of the input, so a row's first pack has this many empty places before its items.
  __host__ __device__ int lead([[maybe_unused]] std::int64_t row_start) const {
    if constexpr (std::is_pointer_v<In>) {
      return static_cast<int>((reinterpret_cast<std::uintptr_t>(in) / sizeof(item) + row_start) % pack_size);
    } else {
      return 0;
    }
  }

  // The packs of the row that has the most.
  std::int64_t packs(const batch& shape) const {
    const bool leads_differ = std::is_pointer_v<In> && shape.rows > 1 && shape.stride % pack_size != 0;
    return ceil_div<std::int64_t>(shape.length + (leads_differ ? pack_size - 1 : lead(0)), pack_size);
  }

  // The same at the worst alignment. Path and scratch follow this one, since a query need not have the pointer.
  static std::int64_t most_packs(const batch& shape) {
    return ceil_div<std::int64_t>(shape.length + pack_size - 1, pack_size);
  }

  __device__ void append(running<partial>& sum, const partial& value) const {
    Op op = combine;
    if (is_sum || sum.exists) {
      sum.value = op(sum.value, value);
    } else {
      sum = {value, true};
    }
  }

  template <class Arch>
  __device__ partial total(Arch arch, const items& own) const {
    return pack_total<Result>(arch, own, combine, unchanged{});
  }

  template <class Arch>
  __device__ results scan_whole(Arch, partial& sum, const items& own) const {
    results scanned;
    if constexpr (suits_dp4a<Arch, item, pack_size> && is_number_sum<Result, Op> && is_integer<Result>) {
      const auto words = bits_as<pack<std::uint32_t, pack_size / 4>>(own);
      const std::uint32_t ones = is_exclusive ? 0x00010101 : 0x01010101;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        scanned[i] = static_cast<Result>(add_bytes<item>(sum, words[i / 4], ones >> 8 * (3 - i % 4)));
        if (i % 4 == 3) sum = add_bytes<item>(sum, words[i / 4], 0x01010101);
      }
    } else {
      Op op = combine;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        const partial before = sum;
        sum = op(sum, to_accumulator<Result, Op>(own[i]));
        scanned[i] = convert<Result>(is_exclusive ? before : sum);
      }
    }
    return scanned;
  }

  // In each of these, the pack has items from place `begin` to `end`, which may lie outside it. Its place 0 is, or
  // would be, the item with index `first`.

  __device__ carried<item, pack_size> load(std::int64_t first, int begin, int end) const {
    if constexpr (std::is_pointer_v<In>) {
      if (begin <= 0 && end >= pack_size) return bits_as<carried<item, pack_size>>(load_pack<pack_size>(in + first));
    }
    In from = in;
    items own{};
#pragma unroll
    for (int i = 0; i < pack_size; ++i) {
      if (i >= begin && i < end) own[i] = from[first + i];
    }
    return bits_as<carried<item, pack_size>>(own);
  }

  __device__ void store(std::int64_t first, const results& own, int begin, int end) const {
    if constexpr (std::is_pointer_v<Out>) {
      const bool is_aligned = reinterpret_cast<std::uintptr_t>(out + first) % sizeof(own) == 0;
      if (pack_size > 1 && begin <= 0 && end >= pack_size && is_aligned) return store_pack(out + first, own);
    }
    Out to = out;
#pragma unroll
    for (int i = 0; i < pack_size; ++i) {
      if (i >= begin && i < end) to[first + i] = own[i];
    }
  }

  template <class Arch>
  __device__ void add(Arch arch, running<partial>& sum, const items& own, int begin, int end) const {
    if constexpr (is_sum) {
      append(sum, total(arch, padded(own, begin, end)));
    } else {
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        if (i >= begin && i < end) append(sum, to_accumulator<Result, Op>(own[i]));
      }
    }
  }

  template <class Arch>
  __device__ results scan([[maybe_unused]] Arch arch, running<partial>& sum, const items& own, int begin,
                          int end) const {
    if constexpr (is_sum) {
      return scan_whole(arch, sum.value, padded(own, begin, end));
    } else {
      results scanned{};
#pragma unroll
      for (int i = 0; i < pack_size; ++i) {
        if (i < begin || i >= end) continue;
        const partial before = sum.value;
        append(sum, to_accumulator<Result, Op>(own[i]));
        scanned[i] = convert<Result>(is_exclusive ? before : sum.value);
      }
      return scanned;
    }
  }

 private:
  __device__ static items padded(const items& own, int begin, int end) {
    auto words = bits_as<carried<item, pack_size>>(own);
    if (begin > 0 || end < pack_size) {
      items kept;
#pragma unroll
      for (int i = 0; i < pack_size; ++i) kept[i] = i >= begin && i < end ? own[i] : convert<item>(-0.0f);
      words = bits_as<carried<item, pack_size>>(kept);
    }
    return bits_as<items>(words);
  }
};

// The base of the scan families.
template <class In, class Out, class Op, class Result>
struct scan_family {
  using scanner = kernels_detail::scanner<input_of<In>, Out, Op, Result>;

  static constexpr const char* type_class =
      takes_rows<In, Out, Result> && scanner::is_sum ? type_class_of<Result>() : nullptr;
  static constexpr bool ignores_suffix = true;
};

}  // namespace archpolicy::kernels_detail
