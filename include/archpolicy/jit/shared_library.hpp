// A shared library of the toolkit's major version, opened at run time. It stays open for good.
#pragma once

#include <archpolicy/jit/status.hpp>

#include <string>

#if ARCHPOLICY_DETAIL_WINDOWS
#include <system_error>

// As <windows.h> declares them. Including it would put its macros into the user's file.
struct HINSTANCE__;
extern "C" {
__declspec(dllimport) HINSTANCE__* __stdcall LoadLibraryA(const char*);
__declspec(dllimport) long long(__stdcall* __stdcall GetProcAddress(HINSTANCE__*, const char*))();
__declspec(dllimport) unsigned long __stdcall GetLastError();
}
#else
#include <dlfcn.h>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace jit::detail {

class shared_library {
 public:
  shared_library(const std::string& linux_stem, const std::string& windows_stem) {
    const std::string major = std::to_string(CUDART_VERSION / 1000);
    const std::string file =
        ARCHPOLICY_DETAIL_WINDOWS ? windows_stem + "_" + major + "0_0.dll" : linux_stem + ".so." + major;
    open(file.c_str());
    if (handle_ == nullptr) fail(cudaErrorSharedObjectInitFailed, last_error(), file.c_str());
  }

  status opened;

 protected:
  void* find(const char* name) {
    if (!opened.ok()) return nullptr;
    void* address = address_of(name);
    if (address == nullptr) fail(cudaErrorSharedObjectSymbolNotFound, last_error(), name);
    return address;
  }

 private:
  void fail(cudaError_t code, const std::string& cause, const char* what) {
    opened = failure(code, std::string("cannot load ") + what + ": " + cause);
  }

#if ARCHPOLICY_DETAIL_WINDOWS
  void open(const char* file) { handle_ = ::LoadLibraryA(file); }
  void* address_of(const char* name) const { return reinterpret_cast<void*>(::GetProcAddress(handle_, name)); }
  static std::string last_error() { return std::system_category().message(static_cast<int>(::GetLastError())); }

  HINSTANCE__* handle_ = nullptr;
#else
  void open(const char* file) { handle_ = dlopen(file, RTLD_NOW); }
  void* address_of(const char* name) const { return dlsym(handle_, name); }
  static std::string last_error() { return dlerror(); }

  void* handle_ = nullptr;
#endif
};

}  // namespace jit::detail
ARCHPOLICY_DETAIL_END_NAMESPACE
