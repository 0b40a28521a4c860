// The adapter of select, partition and unique.
#pragma once

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/select/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Kind, class In, class Flags, class Out, class CountOut, class Test>
struct native<select_call<Kind, In, Flags, Out, CountOut, Test>>
    : job_adapter<select_call<Kind, In, Flags, Out, CountOut, Test>, detail::select::chooser> {
  static constexpr bool has_flags = !std::is_same_v<Flags, absent>;
  using tested = std::conditional_t<has_flags, Flags, In>;
  static constexpr const char* refusal =
      first_refusal(refusal_of_types<In, value_t<In>>, refusal_of_types<tested, value_t<tested>>);
  static constexpr const char* name = "select";
  static constexpr const char* call_class = !std::is_same_v<Test, absent> && !std::is_same_v<Kind, unique_tag>
                                                ? "by predicate"
                                            : has_flags && !std::is_pointer_v<In> ? "iterator by flags"
                                                                                  : "plain";

  static auto job(const select_call<Kind, In, Flags, Out, CountOut, Test>& call) {
    using detail::select::kind;
    constexpr kind what = std::is_same_v<Kind, select_tag>      ? kind::keep
                          : std::is_same_v<Kind, partition_tag> ? kind::partition
                                                                : kind::unique;
    using usual_test = std::conditional_t<what == kind::unique, detail::is_equal, detail::select::is_set>;
    return detail::select::make_selector<what>(call.in, cub_detail::given_or<detail::ones>(call.flags), call.out,
                                               call.count_out, call.count, cub_detail::given_or<usual_test>(call.test));
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
