// DeviceSelect by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/stock_route.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_select.cuh>
#endif

#include <cub/device/device_select.cuh>

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Policies>
struct select_forms {
  template <class In, class Out, class CountOut, class Test>
  static cudaError_t If(void* temp, std::size_t& bytes, In in, Out out, CountOut count_out, std::int64_t count,
                        Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::If", temp);
    return cub_detail::own_or_stock<Policies, select_call, In>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<In>, absent, Out, CountOut, Test>(
            cub_detail::unwrap(in), absent{}, out, count_out, static_cast<long long>(count), test, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::If(data, size, in, out, count_out, std::int64_t{items}, test, on);
        });
  }

  template <class In, class Flags, class Out, class CountOut>
  static cudaError_t Flagged(void* temp, std::size_t& bytes, In in, Flags flags, Out out, CountOut count_out,
                             std::int64_t count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::Flagged", temp);
    return cub_detail::own_or_stock<Policies, select_call, In>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<In>, unwrapped_t<Flags>, Out, CountOut, absent>(
            cub_detail::unwrap(in), cub_detail::unwrap(flags), out, count_out, static_cast<long long>(count), absent{},
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::Flagged(data, size, in, flags, out, count_out, std::int64_t{items}, on);
        });
  }

  template <class In, class Flags, class Out, class CountOut, class Test>
  static cudaError_t FlaggedIf(void* temp, std::size_t& bytes, In in, Flags flags, Out out, CountOut count_out,
                               std::int64_t count, Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::FlaggedIf", temp);
    return cub_detail::own_or_stock<Policies, select_call, In>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<In>, unwrapped_t<Flags>, Out, CountOut, Test>(
            cub_detail::unwrap(in), cub_detail::unwrap(flags), out, count_out, static_cast<long long>(count), test,
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::FlaggedIf(data, size, in, flags, out, count_out, std::int64_t{items}, test, on);
        });
  }

  template <class In, class Out, class CountOut>
  static cudaError_t Unique(void* temp, std::size_t& bytes, In in, Out out, CountOut count_out, std::int64_t count,
                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::Unique", temp);
    return cub_detail::own_or_stock<Policies, select_call, In>(
        temp, bytes, count, stream,
        own_select<deduplicating, unwrapped_t<In>, absent, Out, CountOut, absent>(
            cub_detail::unwrap(in), absent{}, out, count_out, static_cast<long long>(count), absent{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::Unique(data, size, in, out, count_out, std::int64_t{items}, on);
        });
  }

  // In place.

  template <class Data, class CountOut, class Test>
  static cudaError_t If(void* temp, std::size_t& bytes, Data both, CountOut count_out, std::int64_t count, Test test,
                        cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::If", temp);
    return cub_detail::own_or_stock<Policies, select_call, Data>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<Data>, absent, Data, CountOut, Test>(
            cub_detail::unwrap(both), absent{}, both, count_out, static_cast<long long>(count), test, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::If(data, size, both, count_out, std::int64_t{items}, test, on);
        });
  }

  template <class Data, class Flags, class CountOut>
  static cudaError_t Flagged(void* temp, std::size_t& bytes, Data both, Flags flags, CountOut count_out,
                             std::int64_t count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::Flagged", temp);
    return cub_detail::own_or_stock<Policies, select_call, Data>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<Data>, unwrapped_t<Flags>, Data, CountOut, absent>(
            cub_detail::unwrap(both), cub_detail::unwrap(flags), both, count_out, static_cast<long long>(count),
            absent{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::Flagged(data, size, both, flags, count_out, std::int64_t{items}, on);
        });
  }

  template <class Data, class Flags, class CountOut, class Test>
  static cudaError_t FlaggedIf(void* temp, std::size_t& bytes, Data both, Flags flags, CountOut count_out,
                               std::int64_t count, Test test, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceSelect::FlaggedIf", temp);
    return cub_detail::own_or_stock<Policies, select_call, Data>(
        temp, bytes, count, stream,
        own_select<keeping, unwrapped_t<Data>, unwrapped_t<Flags>, Data, CountOut, Test>(
            cub_detail::unwrap(both), cub_detail::unwrap(flags), both, count_out, static_cast<long long>(count), test,
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceSelect::FlaggedIf(data, size, both, flags, count_out, std::int64_t{items}, test, on);
        });
  }
};

template <class Policies>
struct device_select : cub::DeviceSelect, select_forms<Policies> {
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, If)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, Flagged)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, FlaggedIf)
  ARCHPOLICY_DETAIL_PASS_ON_REST(select_forms, cub::DeviceSelect, Unique)
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
