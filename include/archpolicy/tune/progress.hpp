// The tuner's report: a bar while it works, if that goes to a terminal, and lines that stay.
#pragma once

#include <archpolicy/core/compiler.hpp>

#if ARCHPOLICY_DETAIL_WINDOWS
#include <io.h>
#else
#include <unistd.h>
#endif

#include <cstddef>
#include <cstdio>
#include <string>
#include <utility>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline bool is_terminal(std::FILE* file) {
#if ARCHPOLICY_DETAIL_WINDOWS
  return _isatty(_fileno(file)) != 0;
#else
  return isatty(fileno(file)) != 0;
#endif
}

class progress {
 public:
  // `out` may be null.
  progress(std::FILE* out, std::string label)
      : out_(out), label_(std::move(label)), shows_bar_(out != nullptr && is_terminal(out)) {}
  progress(const progress&) = delete;
  progress& operator=(const progress&) = delete;
  ~progress() { draw(""); }

  void show(std::size_t done, std::size_t total) const {
    const std::size_t filled = width * done / total;
    draw(label_ + " [" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
         std::to_string(100 * done / total) + "%");
  }

  void say(const std::string& line) const {
    draw("");
    write(label_ + ": " + line + "\n");
  }

 private:
  static constexpr std::size_t width = 30;

  // It overwrites the last bar with spaces, since a Windows console takes no escape sequences unless it is told to.
  void draw(const std::string& bar) const {
    if (!shows_bar_) return;
    write("\r" + (bar.empty() ? std::string(label_.size() + width + sizeof(" [] 100%"), ' ') + "\r" : bar));
  }

  void write(const std::string& text) const {
    if (out_ == nullptr) return;
    static_cast<void>(std::fputs(text.c_str(), out_));
    static_cast<void>(std::fflush(out_));
  }

  std::FILE* out_;
  std::string label_;
  bool shows_bar_;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
