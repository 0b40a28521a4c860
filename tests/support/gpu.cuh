// Device memory and status checks for the GPU tests.
#pragma once

#include <doctest/doctest.h>

#include <archpolicy/dispatch.cuh>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include "green_context.hpp"

namespace test {

inline void require_ok(const archpolicy::status& status, const char* file, int line) {
  if (!status.ok()) ADD_FAIL_AT(file, line, doctest::String(status.message()));
}

inline void require_ok(cudaError_t code, const char* file, int line) {
  require_ok(archpolicy::status::from_cuda(code, "CUDA"), file, line);
}

// Ends the program with the code that CTest shows as skipped. It is for a case that runs by itself.
[[noreturn]] inline void skip(const char* why) {
  std::printf("skipped: %s\n", why);
  std::exit(77);
}

// Takes a status or a cudaError_t.
#define REQUIRE_OK(...) ::test::require_ok((__VA_ARGS__), __FILE__, __LINE__)

// A device array of exactly `size` items, so that memcheck sees any access past it. It starts dirty.
template <class T>
class buffer {
 public:
  static constexpr unsigned char dirt = 0xA5;

  explicit buffer(std::size_t size) : size_(size) {
    REQUIRE_OK(cudaMalloc(&data_, size > 0 ? size * sizeof(T) : 1));
    REQUIRE_OK(cudaMemset(data_, dirt, size * sizeof(T)));
    REQUIRE_OK(cudaStreamSynchronize(nullptr));
  }
  explicit buffer(const std::vector<T>& items) : buffer(items.size()) { write(items); }
  buffer(const buffer&) = delete;
  buffer& operator=(const buffer&) = delete;
  ~buffer() { cudaFree(data_); }

  T* get() const { return data_; }
  std::size_t size() const { return size_; }

  void write(const std::vector<T>& items, std::size_t at = 0) {
    REQUIRE_OK(cudaMemcpy(data_ + at, items.data(), items.size() * sizeof(T), cudaMemcpyHostToDevice));
    REQUIRE_OK(cudaStreamSynchronize(nullptr));
  }

  // Waits for the device, then copies the items back.
  std::vector<T> read() const {
    std::vector<T> items(size_);
    REQUIRE_OK(cudaDeviceSynchronize());
    REQUIRE_OK(cudaMemcpy(items.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

}  // namespace test
