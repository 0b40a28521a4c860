// A choice of path and policy, as a line of text.
#pragma once

#include <archpolicy/dispatch/print_policy.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/policy/choice.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

template <class Family>
inline constexpr const char* path_name = is_given(name_or_default<Family>) ? name_or_default<Family> : "default";

inline text& append_target(text& line, target t) {
  line.append(t.name().c_str());
  return t.known() ? line : line.append(" (unknown to the table)");
}

// Adds "NVIDIA H200 (sm_90): image sm_90a".
inline text& append_image(text& line, const device& gpu, target code) {
  append_target(line.append("%s (", gpu.name), target{gpu.sm});
  return append_target(line.append("): image "), code);
}

// `card` is the model that runs the policy, or null if none does.
inline text& append_provenance(text& line, const provenance& from, const char* card) {
  if (from.is_forced) {
    line.append(", forced");
  } else if (from.measured_on == nullptr) {
    line.append(", derived");
  } else if (card != nullptr && std::strcmp(card, from.measured_on) == 0) {
    line.append(", measured");
  } else {
    line.append(", derived (tuned on %s)", from.measured_on);
  }
  return from.passed_over_row ? line.append(" (the family's accepts refuses a stored row)") : line;
}

inline text& append_choice(text& line, const char* path, const text& policy, const provenance& from, const char* card) {
  return append_provenance(line.append(", path %s, policy %s", path, policy.c_str()), from, card);
}

template <class Policy>
text& append_choice(text& line, const char* path, const choice<Policy>& chosen, const char* card) {
  text policy;
  policy_printer<text>::print(policy, chosen.policy);
  return append_choice(line, path, policy, chosen.from, card);
}

}  // namespace detail

/// What a target would get, with no GPU at hand: the first of the families that supports it, and its policy.
template <class Family, class... Others>
static text explain(target t) {
  text line;
  if (detail::supports<Family>(t)) {
    detail::append_choice(detail::append_target(line, t), detail::path_name<Family>, detail::choose<Family>(t),
                          nullptr);
  } else if constexpr (sizeof...(Others) > 0) {
    line = archpolicy::explain<Others...>(t);
  } else {
    detail::append_target(line, t).append(", no path");
  }
  return line;
}

/// The line of `plan.explain()`, for a family whose kernel another library launches.
template <class Family>
static text explain_loaded() {
  device gpu;
  target code{};
  status found = current_device(gpu);
  if (found.ok()) found = loaded_target(code);
  if (!found.ok()) return text(found.message());
  text line;
  return detail::append_choice(detail::append_image(line, gpu, code), detail::path_name<Family>,
                               detail::choose<Family>(code), gpu.name);
}

ARCHPOLICY_DETAIL_END_NAMESPACE
