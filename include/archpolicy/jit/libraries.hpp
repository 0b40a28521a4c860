// nvJitLink and NVRTC, opened on first use so that a program starts without them. Their headers give the types only.
#pragma once

#include <nvJitLink.h>
#include <nvrtc.h>

#include <archpolicy/arch.hpp>
#include <archpolicy/jit/input.hpp>
#include <archpolicy/jit/shared_library.hpp>

#include <algorithm>
#include <cstring>
#include <string_view>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit::detail {

// NOLINTBEGIN(bugprone-macro-parentheses): `member` is a name being declared.
#define ARCHPOLICY_DETAIL_IMPORT(member, name) \
  decltype(&::name) member = reinterpret_cast<decltype(&::name)>(find(#name))
// NOLINTEND(bugprone-macro-parentheses)

struct nvjitlink : shared_library {
  nvjitlink() : shared_library("libnvJitLink", "nvJitLink") {}
  ARCHPOLICY_DETAIL_IMPORT(create, nvJitLinkCreate);
  ARCHPOLICY_DETAIL_IMPORT(destroy, nvJitLinkDestroy);
  ARCHPOLICY_DETAIL_IMPORT(add, nvJitLinkAddData);
  ARCHPOLICY_DETAIL_IMPORT(complete, nvJitLinkComplete);
  ARCHPOLICY_DETAIL_IMPORT(cubin_size, nvJitLinkGetLinkedCubinSize);
  ARCHPOLICY_DETAIL_IMPORT(cubin, nvJitLinkGetLinkedCubin);
  ARCHPOLICY_DETAIL_IMPORT(ptx_size, nvJitLinkGetLinkedPtxSize);
  ARCHPOLICY_DETAIL_IMPORT(ptx, nvJitLinkGetLinkedPtx);
  ARCHPOLICY_DETAIL_IMPORT(errors_size, nvJitLinkGetErrorLogSize);
  ARCHPOLICY_DETAIL_IMPORT(errors, nvJitLinkGetErrorLog);
  ARCHPOLICY_DETAIL_IMPORT(info_size, nvJitLinkGetInfoLogSize);
  ARCHPOLICY_DETAIL_IMPORT(info, nvJitLinkGetInfoLog);
};

struct nvrtc : shared_library {
  nvrtc() : shared_library("libnvrtc", "nvrtc64") {}
  ARCHPOLICY_DETAIL_IMPORT(create, nvrtcCreateProgram);
  ARCHPOLICY_DETAIL_IMPORT(destroy, nvrtcDestroyProgram);
  ARCHPOLICY_DETAIL_IMPORT(compile, nvrtcCompileProgram);
  ARCHPOLICY_DETAIL_IMPORT(lto_ir_size, nvrtcGetLTOIRSize);
  ARCHPOLICY_DETAIL_IMPORT(lto_ir, nvrtcGetLTOIR);
  ARCHPOLICY_DETAIL_IMPORT(log_size, nvrtcGetProgramLogSize);
  ARCHPOLICY_DETAIL_IMPORT(log, nvrtcGetProgramLog);
  ARCHPOLICY_DETAIL_IMPORT(sm_count, nvrtcGetNumSupportedArchs);
  ARCHPOLICY_DETAIL_IMPORT(sms, nvrtcGetSupportedArchs);
};

#undef ARCHPOLICY_DETAIL_IMPORT

template <class Library>
const Library& open() {
  static const auto* const instance = new Library;
  return *instance;
}

// Both libraries hand over a result in two calls, and return 0 for success.
template <class Handle, class GetSize, class Get>
std::string fetch(Handle handle, GetSize get_size, Get get) {
  std::size_t size = 0;
  if (handle == nullptr || get_size(handle, &size) != 0 || size == 0) return {};
  std::string bytes(size, '\0');
  return get(handle, bytes.data()) == 0 ? bytes : std::string();
}

inline std::string without_terminator(std::string text) {
  text.resize(std::strlen(text.c_str()));
  return text;
}

inline std::vector<const char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<const char*> pointers(words.size());
  std::transform(words.begin(), words.end(), pointers.begin(), [](const std::string& word) { return word.c_str(); });
  return pointers;
}

inline std::string arch_flag(const char* prefix, target code) {
  return std::string("-arch=") + prefix + (code.name().c_str() + std::strlen("sm_"));
}

// One use of nvJitLink. After a failure, the later steps do nothing.
class linker {
 public:
  linker(const image& output, std::vector<std::string> flags) : kind_(output.kind) {
    flags.push_back(arch_flag(kind_ == image_kind::ptx ? "compute_" : "sm_", output.code));
    if (kind_ == image_kind::ptx) flags.emplace_back("-ptx");
    std::vector<const char*> words = pointers_to(flags);
    result_ = api_.create(&handle_, static_cast<std::uint32_t>(words.size()), words.data());
  }
  linker(const linker&) = delete;
  linker& operator=(const linker&) = delete;
  ~linker() {
    if (handle_ != nullptr) api_.destroy(&handle_);
  }

  void add(nvJitLinkInputType type, const std::string& bytes, const std::string& name) {
    const std::size_t size = bytes.size() + (type == NVJITLINK_INPUT_PTX ? 1 : 0);
    if (result_ == NVJITLINK_SUCCESS) result_ = api_.add(handle_, type, bytes.c_str(), size, name.c_str());
  }

  // The cubin or the PTX, or nothing if any step failed.
  std::string finish() {
    if (result_ != NVJITLINK_SUCCESS || api_.complete(handle_) != NVJITLINK_SUCCESS) return {};
    if (kind_ == image_kind::cubin) return fetch(handle_, api_.cubin_size, api_.cubin);
    return without_terminator(fetch(handle_, api_.ptx_size, api_.ptx));
  }

  std::string log() const {
    return without_terminator(fetch(handle_, api_.errors_size, api_.errors)) +
           without_terminator(fetch(handle_, api_.info_size, api_.info));
  }

 private:
  const nvjitlink& api_ = open<nvjitlink>();
  nvJitLinkHandle handle_ = nullptr;
  nvJitLinkResult result_;
  image_kind kind_;
};

// nvJitLink has no list of its targets, and 12.9 accepts the names of some that it then cannot build.
inline bool linker_knows(target code) {
  // The table has every target of CUDA 12, whose linker prints to standard error when asked for another.
  if (CUDART_VERSION < 13000 && !code.known()) return false;
  linker trial(cubin(code), {});
  trial.add(NVJITLINK_INPUT_PTX, ".version 7.0\n.target sm_50\n.address_size 64\n", "trial");
  return !trial.finish().empty();
}

inline bool compiler_knows(target code) {
  const nvrtc& api = open<nvrtc>();
  int count = 0;
  api.sm_count(&count);
  std::vector<int> sms(count);
  api.sms(sms.data());
  return std::count(sms.begin(), sms.end(), code.sm.number) != 0;
}

// The LTO-IR, or nothing if it does not compile. Adds to `log`.
inline std::string compile(const input& source, target code, std::string& log) {
  const nvrtc& api = open<nvrtc>();
  std::vector<std::string> flags = source.flags;
  flags.insert(flags.end(), {arch_flag("compute_", code), "-dlto", "-rdc=true"});
  const std::vector<const char*> words = pointers_to(flags);

  nvrtcProgram program = nullptr;
  if (api.create(&program, source.bytes.c_str(), source.name.c_str(), 0, nullptr, nullptr) != NVRTC_SUCCESS) return {};
  const bool compiled = api.compile(program, static_cast<int>(words.size()), words.data()) == NVRTC_SUCCESS;
  log += without_terminator(fetch(program, api.log_size, api.log));
  std::string bytes = compiled ? fetch(program, api.lto_ir_size, api.lto_ir) : std::string();
  api.destroy(&program);
  return bytes;
}

}  // namespace jit::detail
ARCHPOLICY_DETAIL_END_NAMESPACE
