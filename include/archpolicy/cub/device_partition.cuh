// DevicePartition by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/select.cuh>
#endif

#include <cub/device/device_partition.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct partition_forms {
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class CountOut, class Test, class Count,
            std::enable_if_t<std::is_integral_v<Count>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t If(void* temp, std::size_t& bytes, In in, Out out, CountOut count_out,
                                             Count count, Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DevicePartition::If,
                            cub_detail::make_select<partition_tag>(in, absent{}, out, count_out, count, test, stream),
                            in, out, count_out, static_cast<Count>(items), test);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Flags, class Out, class CountOut, class Count,
            std::enable_if_t<std::is_integral_v<Count>, int> = 0>
  CUB_RUNTIME_FUNCTION static cudaError_t Flagged(void* temp, std::size_t& bytes, In in, Flags flags, Out out,
                                                  CountOut count_out, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DevicePartition::Flagged,
                            cub_detail::make_select<partition_tag>(in, flags, out, count_out, count, absent{}, stream),
                            in, flags, out, count_out, static_cast<Count>(items));
  }

  // The three-way form is CUB's own.
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class First, class Second, class Rest, class CountsOut, class FirstTest, class SecondTest,
            class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t If(void* temp, std::size_t& bytes, In in, First first, Second second,
                                             Rest rest, CountsOut counts_out, Count count, FirstTest first_test,
                                             SecondTest second_test, cudaStream_t stream = nullptr) {
    return cub::DevicePartition::If(temp, bytes, in, first, second, rest, counts_out, count, first_test, second_test,
                                    stream);
  }
};

template <class Policies>
struct device_partition : cub::DevicePartition, partition_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(partition_forms, cub::DevicePartition, If)
  ARCHPOLICY_DETAIL_PASS_ON_REST(partition_forms, cub::DevicePartition, Flagged)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DevicePartition);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
