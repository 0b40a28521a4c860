// The names under which tunings file their rows for a type.
#pragma once

#include <archpolicy/core/traits.hpp>

// Declared here so that a user of other types does not pay for their headers.
struct __half;
struct __nv_bfloat16;

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

template <class T>
ARCHPOLICY_DETAIL_CONSTEXPR const char* class_of() {
  if (std::is_same_v<T, __half>) return "f16";
  if (std::is_same_v<T, __nv_bfloat16>) return "bf16";
  if (std::is_same_v<T, float>) return "f32";
  if (std::is_same_v<T, double>) return "f64";
  if (!std::is_integral_v<T> || std::is_same_v<T, bool> || sizeof(T) > 8) return nullptr;
  return sizeof(T) == 1 ? "i8" : sizeof(T) == 2 ? "i16" : sizeof(T) == 4 ? "i32" : "i64";
}

}  // namespace detail

/// For a family's `type_class`: "i8" to "i64" whatever the sign, "f16", "bf16", "f32", "f64", or else null.
template <class T>
ARCHPOLICY_DETAIL_CONSTEXPR const char* type_class_of() {
  return detail::class_of<T>();
}

/// A type class of several parts and at most 31 characters, such as "f32+i32". Keep it in a static constexpr variable.
class joined_class {
 public:
  ARCHPOLICY_DETAIL_CONSTEXPR joined_class(std::initializer_list<const char*> parts) {
    int size = 0;
    for (const char* part : parts) {
      exists_ = exists_ && part != nullptr;
      while (exists_ && *part != '\0') chars_[size++] = *part++;
    }
    chars_[size] = '\0';
  }

  /// The text, or null if a part was null or `wanted` is false.
  ARCHPOLICY_DETAIL_CONSTEXPR const char* only_if(bool wanted) const { return wanted && exists_ ? chars_ : nullptr; }

 private:
  char chars_[32] = {};
  bool exists_ = true;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
