// DeviceSelect by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/select.cuh>
#endif

#include <cub/device/device_select.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct select_forms {
  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class CountOut, class Test>
  CUB_RUNTIME_FUNCTION static cudaError_t If(void* temp, std::size_t& bytes, In in, Out out, CountOut count_out,
                                             std::int64_t count, Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::If,
                            cub_detail::make_select<select_tag>(in, absent{}, out, count_out, count, test, stream), in,
                            out, count_out, std::int64_t{items}, test);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Flags, class Out, class CountOut>
  CUB_RUNTIME_FUNCTION static cudaError_t Flagged(void* temp, std::size_t& bytes, In in, Flags flags, Out out,
                                                  CountOut count_out, std::int64_t count,
                                                  cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::Flagged,
                            cub_detail::make_select<select_tag>(in, flags, out, count_out, count, absent{}, stream), in,
                            flags, out, count_out, std::int64_t{items});
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Flags, class Out, class CountOut, class Test>
  CUB_RUNTIME_FUNCTION static cudaError_t FlaggedIf(void* temp, std::size_t& bytes, In in, Flags flags, Out out,
                                                    CountOut count_out, std::int64_t count, Test test,
                                                    cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::FlaggedIf,
                            cub_detail::make_select<select_tag>(in, flags, out, count_out, count, test, stream), in,
                            flags, out, count_out, std::int64_t{items}, test);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class CountOut>
  CUB_RUNTIME_FUNCTION static cudaError_t Unique(void* temp, std::size_t& bytes, In in, Out out, CountOut count_out,
                                                 std::int64_t count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::Unique,
                            cub_detail::make_select<unique_tag>(in, absent{}, out, count_out, count, absent{}, stream),
                            in, out, count_out, std::int64_t{items});
  }

  // In place.

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class CountOut, class Test>
  CUB_RUNTIME_FUNCTION static cudaError_t If(void* temp, std::size_t& bytes, Data both, CountOut count_out,
                                             std::int64_t count, Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::If,
                            cub_detail::make_select<select_tag>(both, absent{}, both, count_out, count, test, stream),
                            both, count_out, std::int64_t{items}, test);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Flags, class CountOut>
  CUB_RUNTIME_FUNCTION static cudaError_t Flagged(void* temp, std::size_t& bytes, Data both, Flags flags,
                                                  CountOut count_out, std::int64_t count,
                                                  cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::Flagged,
                            cub_detail::make_select<select_tag>(both, flags, both, count_out, count, absent{}, stream),
                            both, flags, count_out, std::int64_t{items});
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Flags, class CountOut, class Test>
  CUB_RUNTIME_FUNCTION static cudaError_t FlaggedIf(void* temp, std::size_t& bytes, Data both, Flags flags,
                                                    CountOut count_out, std::int64_t count, Test test,
                                                    cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceSelect::FlaggedIf,
                            cub_detail::make_select<select_tag>(both, flags, both, count_out, count, test, stream),
                            both, flags, count_out, std::int64_t{items}, test);
  }
};

template <class Policies>
struct device_select : cub::DeviceSelect, select_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, If)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, Flagged)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, FlaggedIf)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, Unique)
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceSelect);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
