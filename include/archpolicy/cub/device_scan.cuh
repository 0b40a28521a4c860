// DeviceScan by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/forms.cuh>
#include <archpolicy/routes/scan.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/by_key.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// Each signature is CUB's to the letter, so that it hides that one overload and leaves the others callable.
template <class Policies>
struct device_scan : cub::DeviceScan {
  using cub::DeviceScan::ExclusiveScan;
  using cub::DeviceScan::ExclusiveScanByKey;
  using cub::DeviceScan::ExclusiveSum;
  using cub::DeviceScan::ExclusiveSumByKey;
  using cub::DeviceScan::InclusiveScan;
  using cub::DeviceScan::InclusiveScanByKey;
  using cub::DeviceScan::InclusiveScanInit;
  using cub::DeviceScan::InclusiveSum;
  using cub::DeviceScan::InclusiveSumByKey;

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op,
                                                        Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::InclusiveScan, in, out, op, count);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, op, cub::NullType{}, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class T, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveScanInit(void* temp, std::size_t& bytes, In in, Out out, Op op,
                                                            T init, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::InclusiveScanInit, in, out, op, init, count);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>, true>(given_scratch{temp, bytes}, in, out,
                                                                                  op, init, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class T, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op, T init,
                                                        Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::ExclusiveScan, in, out, op, init, count);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>>(given_scratch{temp, bytes}, in, out, op,
                                                                            init, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Op, class T, class Pointer = T*, class Count = int>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op,
                                                        cub::FutureValue<T, Pointer> init, Count count,
                                                        cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::ExclusiveScan, in, out, op, init, count);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>>(given_scratch{temp, bytes}, in, out, op,
                                                                            init, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSum(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                                       cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::InclusiveSum, in, out, count);
    return cub_detail::scan_as<Policies, accumulator_t<sum_op, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, sum_op{}, cub::NullType{}, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class In, class Out, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveSum(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                                       cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ENTER(DeviceScan::ExclusiveSum, in, out, count);
    return cub_detail::scan_as<Policies, accumulator_t<sum_op, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, sum_op{}, value_t<In>{}, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>, class Count = std::uint32_t>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSumByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out,
                                                            Count count, Equal equal = Equal(),
                                                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceScan::InclusiveSumByKey,
                            by_key(keys, in, out, count, equal, sum_op{}, absent{}, stream), keys, in, out,
                            static_cast<Count>(items), equal);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class In, class Out, class Op, class Equal = ::cuda::std::equal_to<>,
            class Count = std::uint32_t>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveScanByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out,
                                                             Op op, Count count, Equal equal = Equal(),
                                                             cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceScan::InclusiveScanByKey, by_key(keys, in, out, count, equal, op, absent{}, stream),
                            keys, in, out, op, static_cast<Count>(items), equal);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>, class Count = std::uint32_t>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveSumByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out,
                                                            Count count, Equal equal = Equal(),
                                                            cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceScan::ExclusiveSumByKey,
                            by_key(keys, in, out, count, equal, sum_op{}, value_t<In>{}, stream), keys, in, out,
                            static_cast<Count>(items), equal);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Keys, class In, class Out, class Op, class T, class Equal = ::cuda::std::equal_to<>,
            class Count = std::uint32_t>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveScanByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out,
                                                             Op op, T init, Count count, Equal equal = Equal(),
                                                             cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_ROUTE(DeviceScan::ExclusiveScanByKey, by_key(keys, in, out, count, equal, op, init, stream), keys,
                            in, out, op, init, static_cast<Count>(items), equal);
  }

  // In place.

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Op, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveScan(void* temp, std::size_t& bytes, Data data, Op op, Count count,
                                                        cudaStream_t stream = nullptr) {
    return InclusiveScan(temp, bytes, data, data, op, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Op, class T, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, Data data, Op op, T init,
                                                        Count count, cudaStream_t stream = nullptr) {
    return ExclusiveScan(temp, bytes, data, data, op, init, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Op, class T, class Pointer = T*, class Count = int>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, Data data, Op op,
                                                        cub::FutureValue<T, Pointer> init, Count count,
                                                        cudaStream_t stream = nullptr) {
    return ExclusiveScan(temp, bytes, data, data, op, init, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t InclusiveSum(void* temp, std::size_t& bytes, Data data, Count count,
                                                       cudaStream_t stream = nullptr) {
    return InclusiveSum(temp, bytes, data, data, count, stream);
  }

  ARCHPOLICY_DETAIL_UNCHECKED
  template <class Data, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ExclusiveSum(void* temp, std::size_t& bytes, Data data, Count count,
                                                       cudaStream_t stream = nullptr) {
    return ExclusiveSum(temp, bytes, data, data, count, stream);
  }

 private:
  template <class Keys, class In, class Out, class Equal, class Op, class Init>
  static auto by_key(Keys keys, In in, Out out, long long count, Equal equal, Op op, Init init, cudaStream_t stream) {
    return cub_detail::make_scan_by_key<scan_accumulator<In, Op, Init>>(keys, in, out, count, equal, op, init, stream);
  }
};

ARCHPOLICY_DETAIL_ADOPTS_CLASS(DeviceScan);

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
