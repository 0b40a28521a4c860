// The sum of numbers, in an order that follows from the shape, the alignment, the policy and the device.
#pragma once

#include <archpolicy/reduce/share.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::reduce {

template <class In, class Out, class Transform, class Result>
struct sum_reducer {
  using partial = accumulator_of<Result, plus>;
  static constexpr bool has_identity = true;
  static constexpr const char* kind = std::is_same_v<Transform, unchanged> ? "" : nullptr;
  static constexpr bool is_plain =
      std::is_pointer_v<In> && has_order_key<item_of<In>> && std::is_same_v<Transform, unchanged>;
  static constexpr int registers = !is_plain ? 64 : sizeof(partial) <= 4 && sizeof(item_of<In>) != 2 ? 32 : 40;
  static constexpr auto lane_items = sweep<In>::lane_items;
  static constexpr auto divide = sweep<In>::divide;

  In in;
  Out out;
  plus combine;
  Transform transform;
  partial init;

  template <int Vectors, class Arch>
  __device__ partial total(Arch arch, In row, std::int64_t length, share local) const {
    partial sum = 0;
    sweep<In>::template visit<Vectors>(
        row, length, local,
        [&](const auto& items, std::int64_t) { sum += detail::pack_total<Result>(arch, items, combine, transform); },
        [&](const auto& item, std::int64_t) {
          sum += detail::to_accumulator<Result, plus>(Transform(transform)(item));
        });
    return archpolicy::warp_reduce(arch, sum, combine, warp_size, local.width);
  }

  __device__ void finish(const batch& shape, std::int64_t row, partial sum) const {
    Out results = out;
    results[row] = detail::convert<Result>(shape.length == 0 ? init : init + sum);
  }
};

}  // namespace detail::reduce
ARCHPOLICY_DETAIL_END_NAMESPACE
