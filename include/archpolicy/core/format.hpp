// printf's formats, with each argument printed by its real type. A template hides its arguments from the compiler's
// format check, and printf would then cut a 64-bit size that is given to "%d", or follow an integer that is given to
// "%s".
#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

class format_argument {
 public:
  template <class T>
  format_argument(T value) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      using pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
      constexpr bool is_string = std::is_same_v<pointee, char> || std::is_same_v<pointee, signed char> ||
                                 std::is_same_v<pointee, unsigned char>;
      conversions_ = is_string || std::is_same_v<pointee, wchar_t> ? "sp" : "p";
      length_ = std::is_same_v<pointee, wchar_t> ? "l" : "";
      pointer_ = (const void*)value;  // No one named cast takes null, volatile and function pointers.
    } else if constexpr (std::is_floating_point_v<T>) {
      conversions_ = "gGfFeEaA";
      length_ = "L";
      real_ = value;
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      // Types narrower than int are promoted, as in a call of printf.
      conversions_ = std::is_unsigned_v<T> && sizeof(T) >= sizeof(long long) ? "uxXoc" : "diuxXoc";
      integer_ = static_cast<long long>(value);
      is_int_ = sizeof(T) <= sizeof(int);
    } else {
      static_assert(sizeof(T) == 0, "archpolicy: a message takes numbers, pointers and C strings. Pass c_str()");
    }
  }

  int as_int() const { return static_cast<int>(integer_); }

  // `start` is the conversion up to its length modifier. One that does not suit the type gives way to the type's own.
  int print(char* to, std::size_t room, const char* start, char conversion) const {
    if (std::strchr(conversions_, conversion) == nullptr) conversion = conversions_[0];
    char format[64];
    std::snprintf(format, sizeof(format), "%.56s%s%c", start, conversion == 'c' || conversion == 'p' ? "" : length_,
                  conversion);
    if (conversion == 's' || conversion == 'p') return std::snprintf(to, room, format, pointer_);
    if (conversions_[0] == 'g') return std::snprintf(to, room, format, real_);
    if (conversion == 'c') return std::snprintf(to, room, format, as_int());
    const bool wraps_as_int = is_int_ && conversion != 'd' && conversion != 'i';
    return std::snprintf(to, room, format, wraps_as_int ? static_cast<unsigned>(integer_) : integer_);
  }

 private:
  const char* conversions_;  // Those that suit the type. The first is its own.
  const char* length_ = "ll";
  const void* pointer_ = nullptr;
  long double real_ = 0;
  long long integer_ = 0;
  bool is_int_ = false;
};

// Writes at most `capacity` characters and a terminator, and returns how many. A conversion with no argument prints
// "?".
ARCHPOLICY_DETAIL_COLD inline std::size_t format_into(char* to, std::size_t capacity, const char* format,
                                                      const format_argument* arguments, std::size_t count) {
  std::size_t next = 0;
  const auto take_argument = [&]() -> format_argument {
    const std::size_t digits = std::strspn(format, "0123456789");
    if (digits > 0 && format[digits] == '$') {
      next = std::strtoul(format, nullptr, 10) - 1;
      format += digits + 1;
    }
    return next < count ? arguments[next++] : "?";
  };

  std::size_t size = 0;
  while (*format != '\0' && size < capacity) {
    if (*format != '%' || format[1] == '%') {
      to[size++] = *format;
      format += *format == '%' ? 2 : 1;
      continue;
    }
    // A position, as in "%2$d", comes before the flags. Otherwise the value comes after the arguments of any "*".
    const bool has_position = format[1 + std::strspn(format + 1, "0123456789")] == '$';
    ++format;
    format_argument value = has_position ? take_argument() : "?";
    char start[64] = "%";
    for (int used = 1; *format != '\0' && std::strchr("-+ #'.*0123456789", *format) != nullptr && used < 40;) {
      if (*format++ != '*') {
        start[used++] = format[-1];
      } else if (const int number = take_argument().as_int(); number >= 0 || start[used - 1] != '.') {
        used += std::snprintf(start + used, sizeof(start) - used, "%d", number);
      } else {
        start[--used] = '\0';  // A negative precision is none.
      }
    }
    format += std::strspn(format, "hljztL");
    if (*format == '\0') break;
    const char conversion = *format++;
    if (!has_position) value = next < count ? arguments[next++] : "?";
    if (value.print(to + size, capacity - size + 1, start, conversion) > 0) size += std::strlen(to + size);
  }
  to[size] = '\0';
  return size;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
