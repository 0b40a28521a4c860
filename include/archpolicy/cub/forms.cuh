// What the signatures of CUB's classes are written with.
#pragma once

#include <archpolicy/cub/classes.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// Whether `Call` takes these arguments, as they are or with a stream for the last. A literal 0 for the stream is an
// integer once it has been forwarded.
template <class Call, class Earlier, class... Rest>
inline constexpr bool takes_arguments = false;
template <class Call, class... Earlier, class Next, class... Rest>
inline constexpr bool takes_arguments<Call, void(Earlier...), Next, Rest...> =
    sizeof...(Rest) > 0 ? takes_arguments<Call, void(Earlier..., Next&&), Rest...>
                        : std::is_invocable_v<Call, Earlier..., Next> ||
                              (std::is_integral_v<Next> && std::is_invocable_v<Call, Earlier..., cudaStream_t>);

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE

// The body of a signature whose other route is the stock call `cub::NAME`. `CALL` is a call of calls.cuh. The rest are
// the stock call's arguments between the scratch and `stream`, in which `items` stands for the count.
#define ARCHPOLICY_DETAIL_ROUTE(NAME, CALL, ...)                                                                  \
  ARCHPOLICY_DETAIL_RANGE("cub::" #NAME, temp);                                                                   \
  return cub_detail::run_or_stock<Policies>(temp, bytes, CALL,                                                    \
                                            [&](auto data, std::size_t& size, [[maybe_unused]] long long items) { \
                                              return cub::NAME(data, size, __VA_ARGS__, stream);                  \
                                            })

// Where CUB's signatures differ between versions, ours cannot hide them one by one. So a class hides them all by those
// of `FORMS`, and this passes on to `STOCK` each call that those do not take.
#define ARCHPOLICY_DETAIL_PASS_ON_REST(FORMS, STOCK, NAME)                                                 \
  using FORMS<Policies>::NAME;                                                                             \
  struct our_##NAME {                                                                                      \
    template <class... Args>                                                                               \
    auto operator()(Args&&... args) const -> decltype(FORMS<Policies>::NAME(std::forward<Args>(args)...)); \
  };                                                                                                       \
  template <class... Args, std::enable_if_t<!takes_arguments<our_##NAME, void(), Args...>, int> = 0>       \
  static auto NAME(Args&&... args)->decltype(STOCK::NAME(std::forward<Args>(args)...)) {                   \
    return STOCK::NAME(std::forward<Args>(args)...);                                                       \
  }
