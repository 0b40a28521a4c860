// DeviceRunLengthEncode by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/by_key.cuh>
#endif

#include <cub/device/device_run_length_encode.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct run_length_encode_forms {
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class KeysOut, class Out, class CountOut, class Count,
            std::enable_if_t<std::is_integral_v<Count>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Encode(void* temp, std::size_t& bytes, Keys keys, KeysOut keys_out, Out out,
                                                 CountOut count_out, Count count, cudaStream_t stream = nullptr) {
    using length = stored_t<Out, std::conditional_t<sizeof(Count) <= 4, int, long long>>;
    const auto call =
        cub_detail::make_reduce_by_key<stored_t<KeysOut, value_t<Keys>>, accumulator_t<sum_op, length, length>>(
            keys, absent{}, keys_out, out, count_out, count, absent{}, sum_op{}, stream);
    ARCHPOLICY_DETAIL_ROUTE(DeviceRunLengthEncode::Encode, call, keys, keys_out, out, count_out,
                            static_cast<Count>(items));
  }
};

template <class Policies>
struct device_run_length_encode : cub::DeviceRunLengthEncode, run_length_encode_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(run_length_encode_forms, cub::DeviceRunLengthEncode, Encode)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceRunLengthEncode);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
