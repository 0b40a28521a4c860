// The algorithms for which the other route is Thrust's own.
#pragma once

#include <archpolicy/thrust/policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {
namespace {

using cub_detail::absent;
using cub_detail::unwrapped_t;

template <class Own, class Arch>
cudaError_t run_own(exact_scratch temp, const Own& own, Arch arch) {
  return cub_detail::note_own_call(own.run(arch, temp.data, temp.bytes));
}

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

// Calls `ours(arch)` or `stock(policy)`, which are generic so that only a file that takes a route compiles it. `own` is
// our call. The first call in a context loads the other route's kernels too, as `load_kernel` explains.
template <class Family, class Own, class Policy, class Ours, class Stock>
void own_or_stock(Policy& exec, long long count, const Own& own, Ours ours, Stock stock) {
  if (static detail::per_context loading; !loading.is_done() && cub_detail::may_rehearse()) {
    bool may_be_own = false;
    std::size_t bytes = 0;
    cub_detail::take_route<Family, Own>(
        count, true, [&](auto arch) { return may_be_own = true, own.run(arch, nullptr, bytes).code(); },
        [&](auto family, auto) {
          if (may_be_own) thrust_detail::rehearse<std::enable_if_t<sizeof(family) != 0, Policy>>(exec, stock);
          return cudaSuccess;
        });
    loading.set_done();
  }
  const cudaError_t probed = cub_detail::take_route<Family, Own>(
      count, false, [&](auto arch) { return ours(arch), cudaSuccess; },
      [&](auto family, auto) {
        return stock(static_cast<std::enable_if_t<sizeof(family) != 0, Policy&>>(exec)), cudaSuccess;
      });
  thrust_detail::throw_on(probed, "archpolicy::par: cannot find the loaded image");
}

// For an algorithm whose output has a length that the device finds. `own(count_out)` makes our call, and
// `stock(policy)` makes Thrust's and returns that length. As in Thrust, a range that ends before it begins is empty.
template <class Call, class In, class P, class M, bool W, class Own, class Stock>
long long length_of_output(policy<P, M, W>& exec, long long count, Own own, Stock stock) {
  long long length = 0;
  if (count <= 0) return length;
  thrust_detail::own_or_stock<cub_detail::stock_family_for<P, Call, In>>(
      exec, count, own(nullptr),
      [&](auto arch) {
        exec.fetch(length,
                   [&](exact_scratch temp, long long* out) { return thrust_detail::run_own(temp, own(out), arch); });
      },
      [&](auto& same) { length = stock(same); });
  return length;
}

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
