// What `tuned::explain` says of this thread's last call.
#pragma once

#include <archpolicy/routes/route.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace cub_detail {

// A function and not a line, so that a call pays for a few stores.
struct last_call {
  text (*explain)(const char* native_line);
  const char* native_line;  // What our kernel's status said, or why the call fell back.
  bool has_part_of_card = false;
};
inline thread_local last_call this_threads_call{};
inline thread_local text this_threads_failure;

namespace {

inline cudaError_t note_native(const status& outcome) {
  if (!outcome.ok()) this_threads_failure = text(outcome.message());
  this_threads_call.native_line = outcome.ok() ? outcome.explain() : this_threads_failure.c_str();
  return outcome;
}

template <class Family, class Unsized, class Call>
ARCHPOLICY_DETAIL_COLD text explain_call(const char* native_line) {
  text line = native_line != nullptr ? text(native_line) : archpolicy::explain_loaded<Family>();
  device gpu;
  target code{};
  if (!current_device(gpu).ok() || !loaded_target(code).ok()) return line;
  const bool has_part = this_threads_call.has_part_of_card;
  if (has_part) {
    line = {};
    detail::append_image(line, gpu, code).append(": CUB's own tuning");
  } else if (native_line == nullptr && !knows_cccl) {
    line = {};
    detail::append_image(line, gpu, code).append(": CUB's own call, since this CCCL is newer than archpolicy");
  } else if (native_line == nullptr && policy_of<Family>(code).threads == 0) {
    line.append(": CUB's own tuning");
  }
  line.append(native_line != nullptr ? "; route archpolicy: " : "; route CUB: ");
  const route taken = route_of<Family, Unsized, Call>(code);
  if constexpr (!detail::is_given(native<Call>::refusal)) {
    if (taken.source != decided_by::reason) line.append("%s (%s), ", native<Call>::name, native<Call>::call_class);
    const auto with_row = [&](const auto& stored) {
      detail::policy_printer<text>::print(line, stored.policy);
      detail::append_provenance(line, stored.from, gpu.name);
      return line;
    };
    if (taken.source == decided_by::row_of_type) return with_row(detail::choose<route_family<Unsized>>(code));
    if (taken.source == decided_by::row_of_line) return with_row(detail::choose<line_family<native<Call>>>(code));
  }
  return line.append(has_part ? "the stream has only a part of the card" : taken.reason);
}

// For a call that left its route for the fallback.
template <class Unused>
ARCHPOLICY_DETAIL_COLD text explain_fallback(const char* cause) {
  text line;
  device gpu;
  target code{};
  if (current_device(gpu).ok() && loaded_target<Unused>(code).ok()) detail::append_image(line, gpu, code);
  return line.append(": CUB's own tuning; route CUB: %s", cause);
}

}  // namespace
}  // namespace cub_detail

namespace tuned {

/// Explains this thread's last call through `tuned::` or a Thrust policy, on the current device: the loaded image, the
/// path, its policy and whether that was measured, and then the route and what chose it. If the call failed before it
/// launched, it says why.
inline text explain() {
  const cub_detail::last_call& last = cub_detail::this_threads_call;
  return last.explain != nullptr ? last.explain(last.native_line) : text("no tuned call yet");
}

}  // namespace tuned

ARCHPOLICY_DETAIL_END_NAMESPACE
