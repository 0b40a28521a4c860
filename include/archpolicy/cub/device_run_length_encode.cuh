// DeviceRunLengthEncode by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/stock_route.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_by_key.cuh>
#endif

#include <cub/device/device_run_length_encode.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct run_length_encode_forms {
  template <class Keys, class KeysOut, class Out, class CountOut, class Count,
            std::enable_if_t<std::is_integral_v<Count>, int> = 0>
  static cudaError_t Encode(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out, Out out, CountOut count_out,
                            Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceRunLengthEncode::Encode", temp);
    using sum = ::cuda::std::plus<>;
    using length = stored_t<Out, std::conditional_t<sizeof(Count) <= 4, int, long long>>;
    using own = own_reduce_by_key<stored_t<KeysOut, value_t<Keys>>, accumulator_t<sum, length, length>,
                                  unwrapped_t<Keys>, absent, KeysOut, Out, CountOut, absent, sum>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), absent{}, keys_out, out, count_out, static_cast<long long>(count), absent{},
            sum{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceRunLengthEncode::Encode(data, size, keys, keys_out, out, count_out,
                                                    static_cast<Count>(items), on);
        });
  }
};

template <class Policies>
struct device_run_length_encode : cub::DeviceRunLengthEncode, run_length_encode_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(run_length_encode_forms, cub::DeviceRunLengthEncode, Encode)
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
