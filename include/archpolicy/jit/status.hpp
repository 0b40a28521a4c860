// A status that also carries what the compiler, the linker or the driver said.
#pragma once

#include <archpolicy/runtime/status.hpp>

#include <string>
#include <utility>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit {

class status : public archpolicy::status {
 public:
  status() = default;
  status(const archpolicy::status& outcome, std::string log = {}) : archpolicy::status(outcome), log_(std::move(log)) {}

  /// The whole log. After a success, the warnings.
  const std::string& log() const { return log_; }

 private:
  std::string log_;
};

namespace detail {

// The message ends with the log's first error, for callers that pass on an archpolicy::status alone.
inline status failure(cudaError_t code, std::string message, std::string log = {}) {
  const std::size_t error = log.find("error");
  const std::size_t line = error == std::string::npos ? 0 : log.rfind('\n', error) + 1;
  if (!log.empty()) message += ": " + log.substr(line, log.find('\n', line) - line);
  return {archpolicy::status::error(code, "%s", message.c_str()), std::move(log)};
}

}  // namespace detail

}  // namespace jit
ARCHPOLICY_DETAIL_END_NAMESPACE
