// DeviceScan by either route.
#pragma once

#include <archpolicy/core/push_macros.hpp>

#include <archpolicy/cub/stock_route.cuh>
#include <archpolicy/cub/versions/scan.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/cub/own_by_key.cuh>
#include <archpolicy/cub/own_scan.cuh>
#endif

#include <archpolicy/core/pop_macros.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// `init` is a value, a `cub::FutureValue`, or `cub::NullType` for none.
template <class Family, class Accum, bool Inclusive, class Scratch, class In, class Out, class Op, class Init,
          class Count>
cudaError_t run_scan(Scratch temp, In in, Out out, Op op, Init init, Count count, cudaStream_t stream) {
  const own_scan<Inclusive, Accum, In, Out, Op, Init> own(in, out, count, op, init, stream);
  return cub_detail::dispatch_call<Family>(
      temp, count, stream, own,
      [&](auto family, auto tile, void* data, std::size_t& bytes, long long items, cudaStream_t on) {
        // A kernel has one accumulator in all its images. Those without a policy keep CUB's, in a kernel of their own.
        constexpr bool apart = Family::narrows && decltype(tile)::is_stock;
        using kernel_family =
            std::conditional_t<apart, scan_family<no_policies, Accum, Accum, false>, decltype(family)>;
        using accum = std::conditional_t<apart, Accum, typename Family::tile_accum>;
        return cub_detail::launch_scan<kernel_family, decltype(tile), accum, Inclusive>(
            data, bytes, in, out, op, init, static_cast<offset_t<Count>>(items), on);
      });
}

template <class Policies, class Accum, bool Inclusive = false, class Scratch, class In, class Out, class Op, class Init,
          class Count>
cudaError_t scan_as(Scratch temp, In in, Out out, Op op, Init init, Count count, cudaStream_t stream) {
  using item = value_t<In>;
  constexpr bool plain =
      std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<unwrapped_t<Out>, item*> && is_sum<Op, Accum>;
  return cub_detail::run_scan<scan_family<Policies, item, Accum, plain>, Accum, Inclusive>(
      temp, cub_detail::unwrap(in), cub_detail::unwrap(out), op, init, count, stream);
}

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

  template <class In, class Out, class Op, class Count>
  static cudaError_t InclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op, Count count,
                                   cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::InclusiveScan", temp);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, op, cub::NullType{}, count, stream);
  }

  template <class In, class Out, class Op, class T, class Count>
  static cudaError_t InclusiveScanInit(void* temp, std::size_t& bytes, In in, Out out, Op op, T init, Count count,
                                       cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::InclusiveScanInit", temp);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>, true>(given_scratch{temp, bytes}, in, out,
                                                                                  op, init, count, stream);
  }

  template <class In, class Out, class Op, class T, class Count>
  static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op, T init, Count count,
                                   cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::ExclusiveScan", temp);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>>(given_scratch{temp, bytes}, in, out, op,
                                                                            init, count, stream);
  }

  template <class In, class Out, class Op, class T, class Pointer = T*, class Count = int>
  static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, In in, Out out, Op op,
                                   cub::FutureValue<T, Pointer> init, Count count, cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::ExclusiveScan", temp);
    return cub_detail::scan_as<Policies, accumulator_t<Op, value_t<In>, T>>(given_scratch{temp, bytes}, in, out, op,
                                                                            init, count, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t InclusiveSum(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                  cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::InclusiveSum", temp);
    return cub_detail::scan_as<Policies, accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, ::cuda::std::plus<>{}, cub::NullType{}, count, stream);
  }

  template <class In, class Out, class Count>
  static cudaError_t ExclusiveSum(void* temp, std::size_t& bytes, In in, Out out, Count count,
                                  cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::ExclusiveSum", temp);
    return cub_detail::scan_as<Policies, accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>>(
        given_scratch{temp, bytes}, in, out, ::cuda::std::plus<>{}, value_t<In>{}, count, stream);
  }

  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>, class Count = std::uint32_t>
  static cudaError_t InclusiveSumByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out, Count count,
                                       Equal equal = Equal(), cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::InclusiveSumByKey", temp);
    using own = own_scan_by_key<accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>, unwrapped_t<Keys>,
                                unwrapped_t<In>, Out, Equal, ::cuda::std::plus<>, absent>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), cub_detail::unwrap(in), out, static_cast<long long>(count), equal,
            ::cuda::std::plus<>{}, absent{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceScan::InclusiveSumByKey(data, size, keys, in, out, static_cast<Count>(items), equal, on);
        });
  }

  template <class Keys, class In, class Out, class Op, class Equal = ::cuda::std::equal_to<>,
            class Count = std::uint32_t>
  static cudaError_t InclusiveScanByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out, Op op, Count count,
                                        Equal equal = Equal(), cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::InclusiveScanByKey", temp);
    using own = own_scan_by_key<accumulator_t<Op, value_t<In>, value_t<In>>, unwrapped_t<Keys>, unwrapped_t<In>, Out,
                                Equal, Op, absent>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), cub_detail::unwrap(in), out, static_cast<long long>(count), equal, op, absent{},
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceScan::InclusiveScanByKey(data, size, keys, in, out, op, static_cast<Count>(items), equal,
                                                     on);
        });
  }

  template <class Keys, class In, class Out, class Equal = ::cuda::std::equal_to<>, class Count = std::uint32_t>
  static cudaError_t ExclusiveSumByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out, Count count,
                                       Equal equal = Equal(), cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::ExclusiveSumByKey", temp);
    using own = own_scan_by_key<accumulator_t<::cuda::std::plus<>, value_t<In>, value_t<In>>, unwrapped_t<Keys>,
                                unwrapped_t<In>, Out, Equal, ::cuda::std::plus<>, value_t<In>>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), cub_detail::unwrap(in), out, static_cast<long long>(count), equal,
            ::cuda::std::plus<>{}, value_t<In>{}, stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceScan::ExclusiveSumByKey(data, size, keys, in, out, static_cast<Count>(items), equal, on);
        });
  }

  template <class Keys, class In, class Out, class Op, class T, class Equal = ::cuda::std::equal_to<>,
            class Count = std::uint32_t>
  static cudaError_t ExclusiveScanByKey(void* temp, std::size_t& bytes, Keys keys, In in, Out out, Op op, T init,
                                        Count count, Equal equal = Equal(), cudaStream_t stream = nullptr) {
    ARCHPOLICY_DETAIL_RANGE("cub::DeviceScan::ExclusiveScanByKey", temp);
    using own =
        own_scan_by_key<accumulator_t<Op, value_t<In>, T>, unwrapped_t<Keys>, unwrapped_t<In>, Out, Equal, Op, T>;
    return cub_detail::own_or_stock<Policies, by_key_call, Keys>(
        temp, bytes, count, stream,
        own(cub_detail::unwrap(keys), cub_detail::unwrap(in), out, static_cast<long long>(count), equal, op, init,
            stream),
        [&](auto data, std::size_t& size, long long items, cudaStream_t on) {
          return cub::DeviceScan::ExclusiveScanByKey(data, size, keys, in, out, op, init, static_cast<Count>(items),
                                                     equal, on);
        });
  }

  // In place.

  template <class Data, class Op, class Count>
  static cudaError_t InclusiveScan(void* temp, std::size_t& bytes, Data data, Op op, Count count,
                                   cudaStream_t stream = nullptr) {
    return InclusiveScan(temp, bytes, data, data, op, count, stream);
  }

  template <class Data, class Op, class T, class Count>
  static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, Data data, Op op, T init, Count count,
                                   cudaStream_t stream = nullptr) {
    return ExclusiveScan(temp, bytes, data, data, op, init, count, stream);
  }

  template <class Data, class Op, class T, class Pointer = T*, class Count = int>
  static cudaError_t ExclusiveScan(void* temp, std::size_t& bytes, Data data, Op op, cub::FutureValue<T, Pointer> init,
                                   Count count, cudaStream_t stream = nullptr) {
    return ExclusiveScan(temp, bytes, data, data, op, init, count, stream);
  }

  template <class Data, class Count>
  static cudaError_t InclusiveSum(void* temp, std::size_t& bytes, Data data, Count count,
                                  cudaStream_t stream = nullptr) {
    return InclusiveSum(temp, bytes, data, data, count, stream);
  }

  template <class Data, class Count>
  static cudaError_t ExclusiveSum(void* temp, std::size_t& bytes, Data data, Count count,
                                  cudaStream_t stream = nullptr) {
    return ExclusiveSum(temp, bytes, data, data, count, stream);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
