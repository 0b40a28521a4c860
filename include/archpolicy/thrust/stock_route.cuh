// The algorithms for which the other route is Thrust's own.
#pragma once

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::absent;
using cub_detail::unwrapped_t;

// Calls `ours(arch)` or `stock(policy)`, which are generic so that only a file that takes a route compiles it.
template <class Call, class In, class Own, class P, class M, bool W, class Ours, class Stock>
void own_or_stock(policy<P, M, W>& exec, long long count, Ours ours, Stock stock) {
  const cudaError_t probed = cub_detail::take_route<cub_detail::stock_family_for<P, Call, In>, Own>(
      count, false, [&](auto arch) { return ours(arch), cudaSuccess; },
      [&](auto family, auto) {
        return stock(static_cast<std::enable_if_t<sizeof(family) != 0, policy<P, M, W>&>>(exec)), cudaSuccess;
      });
  thrust_detail::throw_on(probed, "archpolicy::par: cannot find the loaded image");
}

// For an algorithm whose output has a length that the device finds. `own(count_out)` makes our call, and
// `stock(policy)` makes Thrust's and returns that length. As in Thrust, a range that ends before it begins is empty.
template <class Call, class In, class P, class M, bool W, class Own, class Stock>
long long length_of_output(policy<P, M, W>& exec, long long count, Own own, Stock stock) {
  long long length = 0;
  if (count <= 0) return length;
  thrust_detail::own_or_stock<Call, In, decltype(own(&length))>(
      exec, count,
      [&](auto arch) {
        exec.fetch(length, [&](auto* temp, long long* out) { return cub_detail::run_own(temp, own(out), arch); });
      },
      [&](auto& same) { length = stock(same); });
  return length;
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
