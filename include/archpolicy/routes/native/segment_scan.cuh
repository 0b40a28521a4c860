// The adapter of the scans of segments.
#pragma once

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/scan/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <bool Inclusive, class Accum, class In, class Out, class Op, class Init, class Begins, class Ends>
struct native<segments_call<scan_call<Inclusive, Accum, In, Out, Op, Init>, Begins, Ends>>
    : job_adapter<segments_call<scan_call<Inclusive, Accum, In, Out, Op, Init>, Begins, Ends>,
                  detail::scan::scan_segments> {
  static constexpr const char* refusal = refusal_of_types<In, Accum>;
  static constexpr const char* name = "segment_scan";
  static constexpr const char* call_class = segments_class<Accum, In>;

  template <class Call>
  static auto job(const Call& call) {
    using result = result_for<Op, value_t<In>, Accum, Out>;
    auto shape = detail::unwrap_segments(segments(call.count, call.begins, call.ends));
    using scanner =
        detail::scan::segment_scanner<detail::input_of<In>, Out, decltype(shape), operator_for<Op, Accum>, result>;
    return scanner{call.each.in, call.each.out, shape,
                   cub_detail::segmented_scan_of<result, Accum>(call.each.op, call.each.init), !Inclusive};
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
