// The algorithms for which the other route is Thrust's own.
#pragma once

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::absent;

// Loads the kernels of `stock(policy)`. Under this policy Thrust gets no real memory, and is stopped where it would
// wait for its stream.
template <class Policy, class Stock>
void rehearse(Policy exec, Stock& stock) {
  cub_detail::rehearse([&](cudaStream_t stream) {
    exec.stream = stream;
    exec.is_rehearsal = true;
    try {
      stock(exec);
    } catch (const end_of_rehearsal&) {
    } catch (const thrust::system_error&) {
    }
  });
}

// Calls `on_native(arch)` or `stock(policy)`, which are generic so that only a file that takes a route compiles it. The
// first call in a context loads the other route's kernels too, as `load_kernel` explains.
template <class Family, class Call, class Policy, class OnNative, class Stock>
void run_or_thrust(Policy& exec, const Call& call, OnNative on_native, Stock stock) {
  if (static detail::per_context loading; !loading.is_done() && cub_detail::may_rehearse()) {
    bool may_be_native = false;
    std::size_t bytes = 0;
    cub_detail::take_route<Family, Call>(
        call.count, true,
        [&](auto arch) { return may_be_native = true, cub_detail::run_native(call, arch, nullptr, bytes); },
        [&](auto family, auto) {
          if (may_be_native) thrust_detail::rehearse<std::enable_if_t<sizeof(family) != 0, Policy>>(exec, stock);
          return cudaSuccess;
        });
    loading.set_done();
  }
  const cudaError_t probed = cub_detail::take_route<Family, Call>(
      call.count, false, [&](auto arch) { return on_native(arch), cudaSuccess; },
      [&](auto family, auto) {
        return stock(static_cast<std::enable_if_t<sizeof(family) != 0, Policy&>>(exec)), cudaSuccess;
      });
  thrust_detail::throw_on(probed, "archpolicy::par: cannot find the loaded image");
}

// The same for a call that writes a `T` through `to`, which is one of its members. `stock(policy)` returns that.
template <class Family, class Policy, class Call, class T, class Stock>
T fetch_or_thrust(Policy& exec, Call& call, T*& to, Stock stock) {
  T result{};
  thrust_detail::run_or_thrust<Family>(
      exec, call,
      [&](auto arch) {
        exec.fetch(result, [&](exact_scratch temp, T* out) {
          return to = out, cub_detail::run_native(call, arch, temp.data, temp.bytes);
        });
      },
      [&](auto& same) { result = stock(same); });
  return result;
}

// The length of an output, which the device finds. As in Thrust, a range that ends before it begins is empty.
template <class P, class M, bool W, class Call, class Stock>
long long length_of_output(policy<P, M, W>& exec, Call call, Stock stock) {
  if (call.count <= 0) return 0;
  return thrust_detail::fetch_or_thrust<cub_detail::stock_family_for<P, Call>>(exec, call, call.count_out, stock);
}

constexpr long long* no_count = nullptr;

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
