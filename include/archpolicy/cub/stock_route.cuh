// The calls for which CUB's route is the stock call.
#pragma once

#include <archpolicy/cub/classes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

struct select_call {
  static constexpr const char* name = "cub_select";
  static constexpr const char* route_name = "select_route";
};
struct by_key_call {
  static constexpr const char* name = "cub_by_key";
  static constexpr const char* route_name = "by_key_route";
};
struct segments_call {
  static constexpr const char* name = "cub_segments";
  static constexpr const char* route_name = "segments_route";
  static constexpr bool balances = true;
};
struct fixed_segments_call {
  static constexpr const char* name = "cub_fixed_segments";
  static constexpr const char* route_name = "fixed_segments_route";
};

// The kinds of select.
struct keeping {};
struct partitioning {};
struct deduplicating {};

// Whether `Call` takes these arguments, as they are or with a stream for the last. A literal 0 for the stream is an
// integer once it has been forwarded.
template <class Call, class Earlier, class... Rest>
inline constexpr bool takes_arguments = false;
template <class Call, class... Earlier, class Next, class... Rest>
inline constexpr bool takes_arguments<Call, void(Earlier...), Next, Rest...> =
    sizeof...(Rest) > 0 ? takes_arguments<Call, void(Earlier..., Next&&), Rest...>
                        : std::is_invocable_v<Call, Earlier..., Next> ||
                              (std::is_integral_v<Next> && std::is_invocable_v<Call, Earlier..., cudaStream_t>);

namespace {

template <class Policies, class Call, class In>
using stock_family_for = stock_family<Policies, Call, value_t<In>, std::is_pointer_v<unwrapped_t<In>>>;

// `stock(temp, bytes, count, stream)` is CUB's call. It is generic in `temp`, so that only a file that takes that route
// compiles it.
template <class Policies, class Call, class In, class Own, class Stock>
cudaError_t own_or_stock(void* temp, std::size_t& bytes, long long count, cudaStream_t stream, const Own& own,
                         Stock stock) {
  return cub_detail::dispatch_call<stock_family_for<Policies, Call, In>>(
      given_scratch{temp, bytes}, count, stream, own,
      [&](auto family, auto, void* data, std::size_t& size, long long items, cudaStream_t on) {
        return stock(std::enable_if_t<sizeof(family) != 0, void*>{data}, size, items, on);
      });
}

// As in CUB, a negative count of segments is none.
constexpr long long at_least_none(long long count) { return count < 0 ? 0 : count; }

// Where CUB's signatures differ between versions, ours cannot hide them one by one. So a class hides them all by those
// of `FORMS`, and this passes on to `STOCK` each call that those do not take.
#define ARCHPOLICY_DETAIL_PASS_ON_REST(FORMS, STOCK, NAME)                                                 \
  using FORMS<Policies>::NAME;                                                                             \
  struct own_##NAME {                                                                                      \
    template <class... Args>                                                                               \
    auto operator()(Args&&... args) const -> decltype(FORMS<Policies>::NAME(std::forward<Args>(args)...)); \
  };                                                                                                       \
  template <class... Args, std::enable_if_t<!takes_arguments<own_##NAME, void(), Args...>, int> = 0>       \
  static auto NAME(Args&&... args)->decltype(STOCK::NAME(std::forward<Args>(args)...)) {                   \
    return STOCK::NAME(std::forward<Args>(args)...);                                                       \
  }

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
