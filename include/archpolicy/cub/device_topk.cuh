// DeviceTopK by either route, where CCCL has that class.
#pragma once

#include <cuda/version>

#if CCCL_VERSION >= 3002000
#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/topk.cuh>
#endif

#include <cub/device/device_topk.cuh>

#include <climits>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// The body of a signature. The rest are its arrays. Our positions have 32 bits, so a longer input is CUB's.
#define ARCHPOLICY_DETAIL_TOPK(NAME, SMALLEST, VALUES, VALUES_OUT, ...)                       \
  const auto stock = [&](auto data, std::size_t& size, long long items) {                     \
    return cub::DeviceTopK::NAME(data, size, __VA_ARGS__, static_cast<Count>(items), k, env); \
  };                                                                                          \
  if (ARCHPOLICY_DETAIL_IN_DEVICE_CODE || static_cast<unsigned long long>(count) > INT_MAX)   \
    return stock(temp, bytes, count);                                                         \
  ARCHPOLICY_DETAIL_LOG("DeviceTopK::" #NAME);                                                \
  ARCHPOLICY_DETAIL_RANGE("cub::DeviceTopK::" #NAME, temp);                                   \
  return cub_detail::run_or_stock<Policies>(                                                  \
      temp, bytes, call_for(keys, keys_out, VALUES, VALUES_OUT, count, k, SMALLEST, env), stock)

// A key that is a class has a decomposer in the place of `env`.
#define ARCHPOLICY_DETAIL_TOPK_FORMS(KEYS, PAIRS, SMALLEST)                                                  \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                \
  template <class Keys, class KeysOut, class Count, class K, class Env = ::cuda::std::execution::env<>,      \
            std::enable_if_t<has_class<value_t<Keys>> && std::is_integral_v<Count>, int> = 0>                \
  CUB_RUNTIME_FUNCTION static cudaError_t KEYS(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out,  \
                                               Count count, K k, const Env& env = {}) {                      \
    ARCHPOLICY_DETAIL_TOPK(KEYS, SMALLEST, absent{}, absent{}, keys, keys_out);                              \
  }                                                                                                          \
  ARCHPOLICY_DETAIL_UNCHECKED                                                                                \
  template <class Keys, class KeysOut, class Values, class ValuesOut, class Count, class K,                  \
            class Env = ::cuda::std::execution::env<>,                                                       \
            std::enable_if_t<has_class<value_t<Keys>> && std::is_integral_v<Count>, int> = 0>                \
  CUB_RUNTIME_FUNCTION static cudaError_t PAIRS(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out, \
                                                Values values, ValuesOut values_out, Count count, K k,       \
                                                const Env& env = {}) {                                       \
    ARCHPOLICY_DETAIL_TOPK(PAIRS, SMALLEST, values, values_out, keys, keys_out, values, values_out);         \
  }

template <class Policies>
struct topk_forms {
  ARCHPOLICY_DETAIL_TOPK_FORMS(MaxKeys, MaxPairs, false)
  ARCHPOLICY_DETAIL_TOPK_FORMS(MinKeys, MinPairs, true)

 private:
  template <class Keys, class KeysOut, class Values, class ValuesOut, class Env>
  static auto call_for(Keys keys, KeysOut keys_out, Values values, ValuesOut values_out, long long count,
                       unsigned long long k, bool smallest, [[maybe_unused]] const Env& env) {
    cudaStream_t stream = nullptr;
    if constexpr (std::is_invocable_v<decltype(::cuda::get_stream), const Env&>) stream = ::cuda::get_stream(env).get();
    return topk_call<unwrapped_t<Keys>, KeysOut, Values, ValuesOut>{
        {},
        cub_detail::unwrap(keys),
        keys_out,
        values,
        values_out,
        count,
        static_cast<long long>(detail::min_of<unsigned long long>(k, count)),
        smallest,
        stream};
  }
};

#undef ARCHPOLICY_DETAIL_TOPK_FORMS
#undef ARCHPOLICY_DETAIL_TOPK

template <class Policies>
struct device_topk : cub::DeviceTopK, topk_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(topk_forms, cub::DeviceTopK, MaxKeys)
  ARCHPOLICY_DETAIL_PASS_ON_REST(topk_forms, cub::DeviceTopK, MaxPairs)
  ARCHPOLICY_DETAIL_PASS_ON_REST(topk_forms, cub::DeviceTopK, MinKeys)
  ARCHPOLICY_DETAIL_PASS_ON_REST(topk_forms, cub::DeviceTopK, MinPairs)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceTopK);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
#endif
