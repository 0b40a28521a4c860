// A choice of path and policy, as a line of text.
#pragma once

#include <archpolicy/dispatch/choice.cuh>
#include <archpolicy/dispatch/policy_fields.cuh>
#include <archpolicy/dispatch/text.cuh>

namespace archpolicy {

namespace detail {

template <class Family>
constexpr const char* path_name() {
  if constexpr (has_name<Family>) {
    return Family::name;
  } else {
    return "default";
  }
}

template <class Value>
void append_value(text& line, const Value& value) {
  if constexpr (std::is_same_v<Value, bool>) {
    line.append(value ? "true" : "false");
  } else if constexpr (std::is_floating_point_v<Value>) {
    line.append("%g", static_cast<double>(value));
  } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
    line.append("%lld", static_cast<long long>(value));
  } else if constexpr (has_plain_fields<Value>) {
    const char* names = "";
    if constexpr (has_fields<Value>) names = Value::fields;
    const char* separator = "";
    line.append("{");
    for_each_field(value, [&](const auto& field) {
      line.append(std::exchange(separator, ", "));
      names += std::strspn(names, " ,");
      const int length = static_cast<int>(std::strcspn(names, " ,"));
      if (length > 0) line.append("%.*s=", length, std::exchange(names, names + length));
      append_value(line, field);
    });
    line.append("}");
  } else {
    line.append("?");
  }
}

inline void append_target(text& line, target t) {
  line.append(t.name().c_str());
  if (!t.known()) line.append(" (unknown to the table)");
}

// `card` is the model that runs the policy, or null if none does.
template <class Policy>
void append_choice(text& line, const char* path, const choice<Policy>& chosen, const char* card) {
  line.append("path %s, policy ", path);
  append_value(line, chosen.policy);
  if (chosen.forced) {
    line.append(", forced");
  } else if (chosen.measured_on == nullptr) {
    line.append(", derived");
  } else if (card != nullptr && std::strcmp(card, chosen.measured_on) == 0) {
    line.append(", measured");
  } else {
    line.append(", derived (tuned on %s)", chosen.measured_on);
  }
}

}  // namespace detail

/// What a target would get, with no GPU at hand: the first of the families that supports it, and its policy.
template <class Family, class... Others>
static text explain(target t) {
  text line;
  if (detail::supports<Family>(t)) {
    detail::append_target(line, t);
    detail::append_choice(line.append(", "), detail::path_name<Family>(), detail::choose<Family>(t), nullptr);
  } else if constexpr (sizeof...(Others) > 0) {
    line = explain<Others...>(t);
  } else {
    detail::append_target(line, t);
    line.append(", no path");
  }
  return line;
}

}  // namespace archpolicy
