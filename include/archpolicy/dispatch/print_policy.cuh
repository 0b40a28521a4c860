// The one printer of policies, for explanations and for stored rows.
#pragma once

#include <archpolicy/core/text.hpp>
#include <archpolicy/policy/contract.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// An explanation has "{threads=128, prefetch=true}". A stored row has "threads=128 prefetch=1".
enum class policy_style { explanation, row };

// `Line` is a `text` or a std::string.
template <class Line>
class policy_printer {
 public:
  template <class Policy>
  static void print(Line& line, const Policy& policy, policy_style style = policy_style::explanation) {
    add_brace(line, "{", style);
    if constexpr (member_count<Policy> != 0) {
      detail::with_members(policy, policy_printer(line, fields_or_default<Policy>, style));
    } else if constexpr (has_threads<Policy>) {
      line.append(text().append("threads=%d, ...", static_cast<int>(policy.threads)).c_str());
    } else {
      line.append("?");
    }
    add_brace(line, "}", style);
  }

  template <class... Members>
  void operator()(const Members&... members) {
    (add(members), ...);
  }

 private:
  policy_printer(Line& line, const char* names, policy_style style) : line_(line), names_(names), style_(style) {}

  ARCHPOLICY_DETAIL_COLD static void add_brace(Line& line, const char* brace, policy_style style) {
    if (style == policy_style::explanation) line.append(brace);
  }

  template <class Member>
  void add(const Member& member) {
    if constexpr (std::is_array_v<Member>) {
      for (const auto& element : member) add(element);
    } else if constexpr (std::is_same_v<Member, bool>) {
      add_field(style_ == policy_style::row ? (member ? "1" : "0") : (member ? "true" : "false"));
    } else if constexpr (is_integer_field<Member>) {
      add_field(text().append("%lld", static_cast<long long>(member)).c_str());
    } else if constexpr (std::is_floating_point_v<Member>) {
      add_field(text().append("%g", static_cast<double>(member)).c_str());
    } else if constexpr (std::is_class_v<Member>) {
      add_field("");
      print(line_, member);
    } else {
      add_field("?");
    }
  }

  ARCHPOLICY_DETAIL_COLD void add_field(const char* value) {
    text field(is_first_ ? "" : style_ == policy_style::row ? " " : ", ");
    is_first_ = false;
    if (const word name = next_word(names_); !name.empty()) field.append("%.*s=", name.size(), name.begin);
    line_.append(field.append(value).c_str());
  }

  Line& line_;
  const char* names_;
  policy_style style_;
  bool is_first_ = true;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
