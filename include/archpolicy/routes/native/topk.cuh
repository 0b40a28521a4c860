// The adapter of top-k. Our kernel finds the positions, and a second one fetches their keys and values.
#pragma once

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/topk/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// CUB ranks a float by its sign and magnitude, so a negative NaN comes first. Our kernel is given those ranks.
template <class Keys, class Key = value_t<Keys>>
struct radix_ranks {
  using bits = detail::bits_of<Key>;

  Keys keys;

  __device__ bits operator()(std::int64_t, std::int64_t at) const {
    constexpr bits sign = bits{1} << (8 * sizeof(Key) - 1);
    const bits key = detail::copy_bits<bits, Key>(Keys(keys)[at]);
    if (detail::is_float<Key>) return (key & sign) != 0 ? ~key : key ^ sign;
    return std::is_signed_v<Key> ? key ^ sign : key;
  }
};

template <class Call>
struct topk_fetch {
  struct policy {
    int threads;
    bool dependent_launch;
  };
  static constexpr const char* name = "topk_fetch";

  __host__ __device__ static constexpr policy select(target t) { return {128, t.has(feature::griddepcontrol)}; }

  template <class Arch>
  __device__ static void run(Arch, Call call, const int* positions) {
    const std::int64_t nth = std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x;
    if (nth >= call.k) return;
    const int at = positions[nth];
    call.keys_out[nth] = static_cast<value_t<decltype(call.keys)>>(call.keys[at]);
    if constexpr (!std::is_same_v<decltype(call.values), absent>)
      call.values_out[nth] = static_cast<value_t<decltype(call.values)>>(call.values[at]);
  }
};

// A cluster might wait beside a resident kernel, where CUB's kernels end.
template <class Source>
struct topk_without_clusters : detail::topk::chooser<Source> {
  using grid_path = detail::topk::topk_grid<Source, int>;
  using paths = detail::path_list<detail::topk::topk_held<Source>, detail::topk::topk_block<Source>, grid_path>;
};

namespace {

template <class Keys, class KeysOut, class Values, class ValuesOut>
struct native<topk_call<Keys, KeysOut, Values, ValuesOut>> : adapter {
  using call_type = topk_call<Keys, KeysOut, Values, ValuesOut>;
  static constexpr const char* refusal =
      detail::has_order_key<value_t<Keys>> ? nullptr : "archpolicy's top-k takes only numbers";
  static constexpr const char* name = "topk";
  static constexpr const char* call_class = std::is_pointer_v<Keys> && sizeof(value_t<Keys>) == 4 ? "4 bytes" : "other";

  template <class Lazy>
  using chooser =
      topk_without_clusters<detail::topk::source_for<radix_ranks<std::enable_if_t<sizeof(Lazy) != 0, Keys>>>>;

  // The other paths need no scratch.
  template <class Lazy>
  static std::size_t scratch_up_to(call_type call, target, long long length) {
    call.count = length;
    std::size_t bytes = 0;
    return run_on<typename chooser<Lazy>::grid_path>(call, nullptr, bytes).ok() ? bytes : 0;
  }

  template <class Lazy>
  static status run(const call_type& call, void* temp, std::size_t& bytes) {
    return run_on<chooser<Lazy>>(call, temp, bytes);
  }

 private:
  // The positions come first in the scratch.
  template <class Route>
  static status run_on(call_type call, void* temp, std::size_t& bytes) {
    call.k = detail::min_of(call.k, call.count);
    if (call.k <= 0) return bytes = temp == nullptr ? 1 : bytes, status::success("no items");
    detail::scratch front(temp, bytes);
    if (status got = front.acquire(call.k * sizeof(int)); !got.ok()) return got;
    int* const positions = reinterpret_cast<int*>(front.data());
    const std::size_t used = call.k * sizeof(int) + detail::scratch_alignment - 1;
    std::size_t rest = bytes - used;
    detail::scratch memory(temp == nullptr ? nullptr : static_cast<char*>(temp) + used, rest);
    topk_options options;
    options.smallest = call.smallest;
    const status found = detail::topk::enqueue<Route>({memory, call.stream}, radix_ranks<Keys>{call.keys}, nullptr,
                                                      positions, call.count, call.k, options);
    if (temp == nullptr) bytes = used + rest;
    if (temp == nullptr || !found.ok()) return found;
    const auto plan = archpolicy::prepare<topk_fetch<std::enable_if_t<sizeof(Route) != 0, call_type>>>();
    if (!plan) return plan.status();
    const status fetched =
        plan.launch(detail::ceil_div<long long>(call.k, plan.policy().threads), call.stream, call, positions);
    return fetched.ok() ? found : fetched;
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
