// CUB's selects as jobs of our kernels. own_kernels.cuh says what the struct has.
#pragma once

#include <archpolicy/cub/own_call.cuh>
#include <archpolicy/cub/stock_route.cuh>
#include <archpolicy/select/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// Without a `Test`, a flag is converted to bool, and items are compared by `==`.
template <class Kind, class In, class Flags, class Out, class CountOut, class Test>
struct select_arguments : own_call<In, value_t<In>> {
  static constexpr bool has_flags = !std::is_same_v<Flags, absent>;
  using tested = std::conditional_t<has_flags, Flags, In>;
  static constexpr const char* refusal = either_refusal<own_call<In, value_t<In>>, own_call<tested, value_t<tested>>>;

  // On long inputs, CUB's kernel is the faster at picking computed items, such as indices, by their flags.
  static constexpr route ahead = has_flags && !std::is_pointer_v<In> ? own_below<In>(2048) : route{always_own};

  In in;
  Flags flags;
  Out out;
  CountOut count_out;
  long long count;
  Test test;
  cudaStream_t stream;

  auto job() const {
    using detail::select::kind;
    constexpr kind what = std::is_same_v<Kind, keeping>        ? kind::keep
                          : std::is_same_v<Kind, partitioning> ? kind::partition
                                                               : kind::unique;
    using usual_test = std::conditional_t<what == kind::unique, detail::is_equal, detail::select::is_set>;
    return detail::select::make_selector<what>(in, cub_detail::given_or<detail::ones>(flags), out, count_out, count,
                                               cub_detail::given_or<usual_test>(test));
  }
};

template <class... Types>
using own_select = own_job<select_arguments<Types...>, detail::select::chooser>;

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
