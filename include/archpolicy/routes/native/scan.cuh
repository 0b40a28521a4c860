// The adapter of the scans.
#pragma once

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/scan/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Init>
constexpr bool is_future = false;
template <class T, class Pointer>
constexpr bool is_future<cub::FutureValue<T, Pointer>> = true;

template <bool Inclusive, class Accum, class In, class Out, class Op, class Init>
struct native<scan_call<Inclusive, Accum, In, Out, Op, Init>> : adapter {
  using call_type = scan_call<Inclusive, Accum, In, Out, Op, Init>;
  using result = result_for<Op, value_t<In>, Accum, Out>;
  using kind = operator_for<Op, Accum>;

  static constexpr const char* refusal =
      is_future<Init> ? "archpolicy's scan takes no FutureValue" : refusal_of_types<In, Accum>;
  static constexpr const char* name = "scan";

  // A direct scan is between pointers to items of one size. It is a sum, or is of items that CUB scans slowly.
  static constexpr std::size_t widest =
      detail::max_of(detail::max_of(sizeof(value_t<In>), sizeof(result)), sizeof(stored_t<Out, result>));
  static constexpr bool is_direct = std::is_pointer_v<In> && std::is_same_v<Out, result*> &&
                                    sizeof(value_t<In>) == widest &&
                                    (adds_numbers<Op, Accum> || widest > 8 || widest < 4);
  static constexpr const char* direct_class = widest < 4    ? "narrow direct"
                                              : widest == 4 ? "direct"
                                              : widest <= 8 ? "wide direct"
                                                            : "large direct";
  static constexpr const char* call_class = is_direct               ? direct_class
                                            : widest > 4            ? "wide"
                                            : std::is_pointer_v<In> ? "pointer"
                                                                    : "iterator";

  template <class Lazy>
  using chooser = detail::one_row_chooser<
      detail::scan::chooser<std::enable_if_t<sizeof(Lazy) != 0, detail::input_of<In>>, Out, kind, result>>;

  template <class Lazy>
  static std::size_t scratch_up_to(const call_type&, target code, long long length) {
    return chooser<Lazy>::scratch_up_to(code, length) + detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const call_type& call, void* temp, std::size_t& bytes) {
    using scanner = typename chooser<Lazy>::scanner;
    if (status valid = detail::check_shape("scan", call.count); !valid.ok()) return valid;
    if (call.count == 0) return status::success("no items");
    scanner job{call.in, call.out, {cub_detail::operator_of<Accum>(call.op)}, no_init<scanner>(), false};
    if constexpr (!std::is_same_v<Init, cub::NullType>) {
      job.init = {detail::to_accumulator<result, kind>(detail::convert<Accum>(call.init)), true};
      job.is_exclusive = !Inclusive;
    }
    detail::scratch memory(temp, bytes);
    // CUB forbids an overlap and does not check for one. Its kernel, as our ring does, writes a tile only after all
    // before it have been read, so programs get away with an output that starts ahead of the input.
    const batch shape(call.count);
    if (detail::scan::overlap(job.in, job.out, shape))
      return detail::run_path<typename chooser<Lazy>::ring>(shape, job, {memory, call.stream});
    return detail::run_chosen<chooser<Lazy>>(shape, job, {memory, call.stream});
  }

 private:
  template <class Scanner>
  static auto no_init() {
    if constexpr (Scanner::is_sum) {
      return Scanner::nothing();
    } else {
      return detail::no_total<typename Scanner::partial>();
    }
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
