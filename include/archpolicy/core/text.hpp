// A line of text in a fixed buffer. <string> alone would add half the compile time of an empty .cu file.
#pragma once

#include <cstdarg>
#include <cstdio>
#include <cstring>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// One line of at most `capacity` characters. What does not fit is cut.
class ARCHPOLICY_DETAIL_RELEASE_TAG text {
 public:
  static constexpr int capacity = 511;

  // Only the characters in use are set or copied, so an empty line costs next to nothing.
  text() { chars_[0] = '\0'; }
  explicit text(const char* line) : text() { append(line); }
  text(const text& other) : text() {
    if (!other.empty()) append(other.chars_);
  }
  text& operator=(const text& other) {
    if (this == &other) return *this;
    size_ = other.size_;
    if (size_ > 0) std::memcpy(chars_, other.chars_, size_);
    chars_[size_] = '\0';
    return *this;
  }

  const char* c_str() const { return chars_; }
  bool empty() const { return size_ == 0; }

  /// Adds `more` as it is.
  ARCHPOLICY_DETAIL_NOINLINE text& append(const char* more) {
    const std::size_t length = std::strlen(more);
    const std::size_t taken = length < capacity - size_ ? length : capacity - size_;
    std::memcpy(chars_ + size_, more, taken);
    chars_[size_ += taken] = '\0';
    return *this;
  }

  /// Adds what `printf` would print. It is a template so that a call with no arguments takes the overload above.
  template <class = void>
  ARCHPOLICY_DETAIL_PRINTF(2, 3)
  text& append(const char* format, ...) {
    std::va_list arguments;
    va_start(arguments, format);
    vappend(format, arguments);
    va_end(arguments);
    return *this;
  }

  /// Adds what `vprintf` would print.
  ARCHPOLICY_DETAIL_PRINTF(2, 0) text& vappend(const char* format, std::va_list arguments) {
    char more[capacity + 1];
    return append(std::vsnprintf(more, sizeof(more), format, arguments) < 0 ? format : more);
  }

 private:
  std::size_t size_ = 0;
  char chars_[capacity + 1];
};

ARCHPOLICY_DETAIL_END_NAMESPACE
