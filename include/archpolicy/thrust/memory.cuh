// Where the scratch of a Thrust algorithm comes from, and how a failure is thrown.
#pragma once

#include <thrust/memory.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>

#include <memory>
#include <new>

#include <archpolicy/dispatch.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

namespace thrust = THRUST_NS_QUALIFIER;

// Throws what Thrust would. As there, the error is taken off the thread, so that a later call does not find it.
static inline void check(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  if (code == cudaErrorMemoryAllocation) throw std::bad_alloc();
  throw thrust::system_error(code, thrust::cuda_category(), what);
}

// Local to the translation unit: each shared library may have a CUDA runtime of its own.
namespace {

struct pool_memory {
  void* allocate(std::size_t bytes, cudaStream_t stream) const {
    void* data = nullptr;
    check(cudaMallocAsync(&data, bytes, stream), "archpolicy::par: scratch from the stream-ordered pool");
    return data;
  }
  void release(void* data, std::size_t, cudaStream_t stream) const {
    if (data != nullptr) static_cast<void>(cudaFreeAsync(data, stream));
  }
};

// `Allocator` is a reference if the user passed an lvalue.
template <class Allocator>
struct allocator_memory {
  using plain = std::remove_reference_t<Allocator>;
  using item = typename plain::value_type;
  using pointer = decltype(std::declval<plain&>().allocate(1));

  Allocator allocator;

  static std::size_t items(std::size_t bytes) { return (bytes + sizeof(item) - 1) / sizeof(item); }

  void* allocate(std::size_t bytes, cudaStream_t) { return thrust::raw_pointer_cast(allocator.allocate(items(bytes))); }
  void release(void* data, std::size_t bytes, cudaStream_t) {
    allocator.deallocate(pointer(static_cast<item*>(data)), items(bytes));
  }
};

// An array that lasts for one algorithm.
template <class T, class Memory>
class scratch {
 public:
  scratch(Memory& memory, std::size_t count, cudaStream_t stream)
      : memory_(memory),
        bytes_(count * sizeof(T)),
        stream_(stream),
        data_(count > 0 ? memory.allocate(bytes_, stream) : nullptr) {}
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() {
    if (data_ != nullptr) memory_.release(data_, bytes_, stream_);
  }

  T* get() const { return static_cast<T*>(data_); }

 private:
  Memory& memory_;
  std::size_t bytes_;
  cudaStream_t stream_;
  void* data_;
};

}  // namespace
}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
