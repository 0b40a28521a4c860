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

// Under -rdc, CUB's classes can be called from the device. There ours make the stock call. The rest of a signature
// stays in the device's pass as dead code, or that pass would compile no kernels for the host's calls.
#if defined(CUB_RDC_ENABLED) && ARCHPOLICY_DETAIL_PASS_SM != 0
#define ARCHPOLICY_DETAIL_IN_DEVICE_CODE true
#define ARCHPOLICY_DETAIL_STOCK_ON_DEVICE(NAME, ...) \
  if (true) return cub::NAME(temp, bytes, __VA_ARGS__, stream)
#else
#define ARCHPOLICY_DETAIL_IN_DEVICE_CODE false
#define ARCHPOLICY_DETAIL_STOCK_ON_DEVICE(NAME, ...)
#endif

#ifdef ARCHPOLICY_DETAIL_STOCK_CLASSES
#define ARCHPOLICY_DETAIL_LOG(NAME) const logged_call logged("cub::" NAME, temp == nullptr)
#else
#define ARCHPOLICY_DETAIL_LOG(NAME)
#endif

// The start of the body of `cub::NAME`. The rest are its arguments between the scratch and `stream`. CUB names the NVTX
// range of a sort by its class alone, so those have their own.
#define ARCHPOLICY_DETAIL_ENTER_SORT(NAME, ...)         \
  ARCHPOLICY_DETAIL_STOCK_ON_DEVICE(NAME, __VA_ARGS__); \
  ARCHPOLICY_DETAIL_LOG(#NAME)
#define ARCHPOLICY_DETAIL_ENTER(NAME, ...)         \
  ARCHPOLICY_DETAIL_ENTER_SORT(NAME, __VA_ARGS__); \
  ARCHPOLICY_DETAIL_RANGE("cub::" #NAME, temp)

// The body of a signature whose other route is the stock call `cub::NAME`. `CALL` is a call of calls.cuh. The rest are
// the stock call's arguments between the scratch and `stream`, in which `items` stands for the count.
#define ARCHPOLICY_DETAIL_ROUTE(NAME, CALL, ...)                                                                  \
  {                                                                                                               \
    [[maybe_unused]] const long long items = count;                                                               \
    ARCHPOLICY_DETAIL_STOCK_ON_DEVICE(NAME, __VA_ARGS__);                                                         \
  }                                                                                                               \
  ARCHPOLICY_DETAIL_LOG(#NAME);                                                                                   \
  ARCHPOLICY_DETAIL_RANGE("cub::" #NAME, temp);                                                                   \
  return cub_detail::run_or_stock<Policies>(temp, bytes, CALL,                                                    \
                                            [&](auto data, std::size_t& size, [[maybe_unused]] long long items) { \
                                              return cub::NAME(data, size, __VA_ARGS__, stream);                  \
                                            })

// Where CUB's signatures differ between versions, ours cannot hide them one by one. So a class hides them all by those
// of `FORMS`, and this passes on to `STOCK` each call that those do not take.
#define ARCHPOLICY_DETAIL_PASS_ON_REST(FORMS, STOCK, NAME)                                                    \
  using FORMS<Policies>::NAME;                                                                                \
  struct our_##NAME {                                                                                         \
    template <class... Args>                                                                                  \
    auto operator()(Args&&... args) const -> decltype(FORMS<Policies>::NAME(std::forward<Args>(args)...));    \
  };                                                                                                          \
  template <class... Args, std::enable_if_t<!takes_arguments<our_##NAME, void(), Args...>, int> = 0>          \
  CUB_RUNTIME_FUNCTION static auto NAME(Args&&... args)->decltype(STOCK::NAME(std::forward<Args>(args)...)) { \
    return STOCK::NAME(std::forward<Args>(args)...);                                                          \
  }
