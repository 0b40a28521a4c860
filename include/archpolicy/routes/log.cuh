// What an adopted program prints under ARCHPOLICY_LOG=1.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <archpolicy/routes/explain.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// It lives as long as a call, and then prints its route, unless a call of that name has taken that route before.
class logged_call {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME logged_call(const char* name, bool is_query) {
    static const bool is_on = is_asked_for();
    if (is_on && !is_query) name_ = name, this_threads_call = {};
  }
  logged_call(const logged_call&) = delete;
  logged_call& operator=(const logged_call&) = delete;
  ARCHPOLICY_DETAIL_OWN_RUNTIME ~logged_call() {
    if (name_ != nullptr) print(name_);
  }

 private:
  ARCHPOLICY_DETAIL_COLD static bool is_asked_for() {
    const char* const value = std::getenv("ARCHPOLICY_LOG");
    return value != nullptr && value[0] != '\0' && std::string_view(value) != "0";
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static void print(const char* name) {
    const text line = this_threads_call.explain != nullptr
                          ? tuned::explain()
                          : text("route stock: this form has no kernel of archpolicy's, or the range is empty");
    const std::string_view whole = line.c_str();
    const std::string_view route = whole.substr(whole.rfind("; route ") + 1);
    const std::hash<std::string_view> hash;
    static detail::device_cache<bool> printed;
    const bool* unused = nullptr;
    printed.find(static_cast<long long>(31 * hash(name) + hash(route)), unused, [&](bool&) {
      std::fprintf(stderr, "archpolicy: %s: %s\n", name, line.c_str());
      return status();
    });
  }

  const char* name_ = nullptr;
};

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
