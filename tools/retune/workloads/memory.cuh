// Device memory and error checks for the tuner's workloads and the benchmarks.
#pragma once

#include <archpolicy/dispatch.cuh>

#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

namespace bench {

// Ends the program: a figure from a call that failed is worthless.
inline void check(const archpolicy::status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.message());
  std::exit(1);
}

inline void check(cudaError_t code) { check(archpolicy::status::from_cuda(code, "CUDA")); }

template <class T>
class array {
 public:
  explicit array(std::size_t size) : size_(size) { check(cudaMalloc(&data_, size > 0 ? size * sizeof(T) : 1)); }
  array(const array&) = delete;
  array& operator=(const array&) = delete;
  ~array() { cudaFree(data_); }

  T* get() const { return data_; }
  std::size_t size() const { return size_; }

  // Overwrites the items, so that a check cannot pass on what an earlier call left.
  void poison(std::size_t count) { check(cudaMemset(data_, 0xA5, count * sizeof(T))); }
  void poison() { poison(size_); }

  std::vector<T> read() const {
    std::vector<T> items(size_);
    check(cudaMemcpy(items.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return items;
  }

 private:
  T* data_ = nullptr;
  std::size_t size_;
};

// Thrust's scratch, allocated beforehand.
struct bump_allocator {
  using value_type = char;

  char* next;
  char* end;

  char* allocate(std::size_t bytes) {
    if (bytes > static_cast<std::size_t>(end - next)) throw std::bad_alloc();
    return std::exchange(next, next + (bytes + 255) / 256 * 256);
  }
  void deallocate(char*, std::size_t) {}
};

}  // namespace bench
