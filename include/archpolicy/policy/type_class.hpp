// The names under which tunings file their rows for a type.
#pragma once

#include <archpolicy/core/traits.hpp>
#include <archpolicy/core/words.hpp>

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

// Whether `written` is what C++ or PyTorch calls the type whose class is `type_class`.
ARCHPOLICY_DETAIL_CONSTEXPR bool is_other_name_of(const char* type_class, const char* written) {
  constexpr const char* names[] = {"i8 char int8 int8_t uint8_t",    "i16 short int16 int16_t uint16_t",
                                   "i32 int int32 int32_t uint32_t", "i64 long int64 int64_t uint64_t",
                                   "f16 __half half fp16 float16",   "bf16 __nv_bfloat16 nv_bfloat16 bfloat16",
                                   "f32 float fp32 float32",         "f64 double fp64 float64"};
  for (const char* each : names) {
    if (first_word(each) == first_word(type_class)) return position_in(each, first_word(written)) > 0;
  }
  return false;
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
