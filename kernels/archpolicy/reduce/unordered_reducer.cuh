// A commutative operator, which may take the items in any order. So it reads as a sum does, with no tree to keep.
#pragma once

#include <archpolicy/common/device/optional_total.cuh>
#include <archpolicy/reduce/pack_best.cuh>
#include <archpolicy/reduce/share.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

// `transform(item, index)` gives a `Result`, unless it is `unchanged`. Each item is read once and transformed once.
template <class In, class Out, class Op, class Transform, class Result>
struct unordered_reducer {
  using partial = Result;
  static constexpr bool has_identity = false;
  static constexpr const char* kind = nullptr;
  static constexpr int registers = sizeof(item_of<In>) <= 16 && sizeof(Result) <= 16 ? 64 : 128;
  static constexpr auto lane_items = sweep<In>::lane_items;

  In in;
  Out out;
  Op combine;
  Transform transform;
  optional_total<Result> init;  // Without one, there must be items.

  // The operator has no identity, so each share must get a whole pack, however the row is aligned.
  static partition divide(std::int64_t length, int max_shares, int vectors) {
    const std::int64_t min_packs = (length - (size - 1)) / size;
    return sweep<In>::divide(length, max_of(clamp_count(ceil_div<std::int64_t>(min_packs, warp_size), max_shares), 1),
                             vectors);
  }

  template <int Vectors, class Arch>
  __device__ partial total(Arch arch, In row, std::int64_t length, share local) const {
    const appender<Op> append{combine};
    optional_total<Result> all{};
    const int busy = sweep<In>::template visit<Vectors>(
        row, length, local, [&](const auto& items, std::int64_t first) { append(all, total_of(items, first)); },
        [&](const auto& item, std::int64_t index) { append(all, term(item, index)); });
    return archpolicy::warp_reduce(arch, all.value, combine, busy, local.width);
  }

  __device__ void finish(const batch& shape, std::int64_t row, const partial& total) const {
    optional_total<Result> all = init;
    if (shape.length > 0) appender<Op>{combine}(all, total);
    Out results = out;
    results[row] = all.value;
  }

 private:
  static constexpr int size = sweep<In>::pack_size;

  __device__ Result term(const item_of<In>& item, [[maybe_unused]] std::int64_t index) const {
    if constexpr (std::is_same_v<Transform, unchanged>) {
      return item;
    } else {
      return transform(item, index);
    }
  }

  __device__ Result total_of(const pack<item_of<In>, size>& items, [[maybe_unused]] std::int64_t first) const {
    constexpr bool is_extreme = std::is_same_v<Op, maximum> || std::is_same_v<Op, minimum>;
    if constexpr (is_extreme && is_integer<Result> && std::is_same_v<item_of<In>, Result> &&
                  std::is_same_v<Transform, unchanged>) {
      return static_cast<Result>(reduce::best_of<std::is_same_v<Op, maximum>>(items));
    } else {
      Result sum = term(items[0], first);
#pragma unroll
      for (int i = 1; i < size; ++i) sum = combine(sum, term(items[i], first + i));
      return sum;
    }
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
