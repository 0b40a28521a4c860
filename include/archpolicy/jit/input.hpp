// What can be linked.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit {

enum class input_kind { lto_ir, ptx, source };

/// It owns its bytes. The name is for messages.
struct input {
  input_kind kind;
  std::string name;
  std::string bytes;
  std::vector<std::string> flags;  ///< NVRTC's, for source.
};

/// LTO-IR as NVRTC or `nvcc -ltoir` gives it, or a fatbin that holds some (`nvcc -fatbin`, `code=lto_NN`).
inline input lto_ir(std::string name, const void* data, std::size_t size) {
  return {input_kind::lto_ir, std::move(name), std::string(static_cast<const char*>(data), size), {}};
}

inline input ptx(std::string name, std::string text) { return {input_kind::ptx, std::move(name), std::move(text), {}}; }

/// CUDA C++, compiled for the target that the link picks. Give its kernels `extern "C"` names.
inline input source(std::string name, std::string text, std::vector<std::string> flags = {}) {
  return {input_kind::source, std::move(name), std::move(text), std::move(flags)};
}

}  // namespace jit
ARCHPOLICY_DETAIL_END_NAMESPACE
