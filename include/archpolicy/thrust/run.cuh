// The algorithms for which the other route is Thrust's own.
#pragma once

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::absent;

// Calls `on_native(lazy)` or `stock(policy)`, which are generic so that only a file that takes a route compiles it.
template <class Family, class Call, class Policy, class OnNative, class Stock>
void run_or_thrust(Policy& exec, const Call& call, OnNative on_native, Stock stock) {
  cub_detail::load_routes();
  const cudaError_t probed = cub_detail::take_route<Family, Call>(
      cub_detail::route_length(call), call.stream, [&](auto lazy) { return on_native(lazy), cudaSuccess; },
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
      exec, cub_detail::fetched<Call>{call},
      [&](auto lazy) {
        exec.fetch(result, [&](exact_scratch temp, T* out) {
          return to = out, cub_detail::run_native<decltype(lazy)>(call, temp.data, temp.bytes);
        });
      },
      [&](auto& same) { result = stock(same); });
  return result;
}

// The length of an output, which the device finds. As in Thrust, a range that ends before it begins is empty.
template <class P, class M, class Call, class Stock>
long long length_of_output(policy<P, M>& exec, Call call, Stock stock) {
  if (call.count <= 0) return 0;
  return thrust_detail::fetch_or_thrust<cub_detail::stock_family_for<P, Call>>(exec, call, call.count_out, stock);
}

constexpr long long* no_count = nullptr;

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
