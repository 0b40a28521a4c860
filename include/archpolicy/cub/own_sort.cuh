// CUB's radix sort as a job of our kernels. own_kernels.cuh says what the struct has.
#pragma once

#include <archpolicy/cub/own_sort_call.cuh>
#include <archpolicy/sort/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value>
struct own_sort : own_sort_call<Key, Value> {
  using base = own_sort_call<Key, Value>;
  using base::base;

  // On long arrays memory is the limit, and ours keeps up only where an SM holds two large tiles. Even there CUB is
  // ahead on pairs, unless their keys are 64-bit integers: on those the two are level until a digit is skipped. It is
  // also ahead on doubles that make only a few waves of our tiles.
  static constexpr route ahead_on(target t) {
    using radix = detail::sort::sort_radix<typename base::keys, typename base::word>;
    constexpr int mi_keys = 1024 * sizeof(Key);
    constexpr bool has_wide_integers = std::is_integral_v<Key> && sizeof(Key) == 8;
    if (radix::select(t).min_blocks < 2 || (base::has_values && !has_wide_integers)) {
      return {{5 * mi_keys / 2, route_policy::never}};
    }
    return {std::is_same_v<Key, double> ? route_policy{3 * mi_keys, 16 * mi_keys} : always_own};
  }

  // One row never takes the paths for many, so those kernels are left out.
  template <class Arch>
  using chooser = detail::without_first_path<detail::without_first_path<
      detail::sort::chooser<std::enable_if_t<sizeof(Arch) != 0, typename base::keys>, typename base::word>>>;

  template <class Arch>
  std::size_t scratch_up_to(Arch, long long length) const {
    // Without a device, the call itself fails before it needs any.
    device gpu;
    if (!archpolicy::current_device(gpu).ok()) return 0;
    return chooser<Arch>::scratch_up_to(gpu, Arch::target, this->widest_problem(length)) + detail::scratch_alignment;
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    const sort_arguments<Key, Value>& call = this->call;
    if (status valid = detail::check_shape("sort", call.count); !valid.ok()) return valid;
    if (call.count == 0) return status::success("no items");
    // In a `DoubleBuffer`, each pass changes sides. So does the one launch that sorts a short array.
    const bool changes_sides =
        call.may_overwrite && (this->order().digits % 2 != 0 || call.count <= chooser<Arch>::ranks::most_chunk);
    const auto job = this->job(changes_sides);
    detail::scratch memory(temp, bytes);
    const status outcome =
        detail::run_chosen<chooser<Arch>>(detail::sort::problem_of(call.count, job, false), job, {memory, call.stream});
    if (outcome.ok() && changes_sides && !memory.is_query()) {
      call.keys.selector ^= 1;
      call.values.selector ^= 1;
    }
    return outcome;
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
