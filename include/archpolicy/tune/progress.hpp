// The tuner's report: a bar while it works, if that goes to a terminal, and lines that stay.
#pragma once

#include <unistd.h>

#include <archpolicy/core/compiler.hpp>

#include <cstddef>
#include <cstdio>
#include <string>
#include <utility>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

class progress {
 public:
  // `out` may be null.
  progress(std::FILE* out, std::string label)
      : out_(out), label_(std::move(label)), shows_bar_(out != nullptr && isatty(fileno(out)) != 0) {}
  progress(const progress&) = delete;
  progress& operator=(const progress&) = delete;
  ~progress() { draw(""); }

  void show(std::size_t done, std::size_t total) const {
    constexpr std::size_t width = 30;
    const std::size_t filled = width * done / total;
    draw(label_ + " [" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
         std::to_string(100 * done / total) + "%");
  }

  void say(const std::string& line) const {
    draw("");
    write(label_ + ": " + line + "\n");
  }

 private:
  void draw(const std::string& bar) const {
    if (shows_bar_) write("\r\033[K" + bar);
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
