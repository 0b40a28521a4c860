// A line of text in a fixed buffer. <string> alone would add half the compile time of an empty .cu file.
#pragma once

#include <cstdio>
#include <cstring>

namespace archpolicy {

/// One line of at most `capacity` characters. What does not fit is cut.
class text {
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
  text& append(const char* more) {
    const std::size_t length = std::strlen(more);
    const std::size_t taken = length < capacity - size_ ? length : capacity - size_;
    std::memcpy(chars_ + size_, more, taken);
    chars_[size_ += taken] = '\0';
    return *this;
  }

  /// Adds what `printf` would print.
  template <class First, class... Rest>
  text& append(const char* format, First first, Rest... rest) {
    // Compilers take a result that is not read to mean that cutting is a mistake, and warn.
    if (std::snprintf(chars_ + size_, sizeof(chars_) - size_, format, first, rest...) < 0) chars_[size_] = '\0';
    size_ += std::strlen(chars_ + size_);
    return *this;
  }

 private:
  std::size_t size_ = 0;
  char chars_[capacity + 1];
};

}  // namespace archpolicy
