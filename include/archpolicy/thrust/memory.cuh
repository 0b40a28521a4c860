// Where the scratch of a Thrust algorithm comes from, and how a failure is thrown.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/memory.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>

#include <memory>
#include <new>

#include <archpolicy/dispatch.cuh>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

namespace thrust = THRUST_NS_QUALIFIER;

class out_of_memory : public std::bad_alloc {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME explicit out_of_memory(const char* what) {
    message_.append("%s: %s", what, cudaGetErrorString(cudaErrorMemoryAllocation));
  }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  text message_;
};

// Local to the translation unit: each shared library may have a CUDA runtime of its own.
namespace {

// Throws what Thrust would. As there, the error is taken off the thread, so that a later call does not find it.
inline void throw_on(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  if (code == cudaErrorMemoryAllocation) throw out_of_memory(what);
  throw thrust::system_error(code, thrust::cuda_category(), what);
}

// A policy that `Waits` takes what is too large to keep from cudaMalloc, as Thrust does.
template <bool Waits>
struct pool_memory {
  static void* allocate(std::size_t bytes, cudaStream_t stream) {
    void* data = nullptr;
    thrust_detail::throw_on(
        Waits && detail::is_too_large_to_keep(bytes)
            ? cudaMalloc(&data, bytes)
            : detail::allocate_scratch(data, bytes, detail::named_stream(stream, detail::per_thread_streams)),
        "archpolicy::par: cannot allocate scratch");
    return data;
  }
  static void release(void* data, std::size_t bytes, cudaStream_t stream) {
    stream = detail::named_stream(stream, detail::per_thread_streams);
    if (!Waits || bytes <= detail::kept_scratch_bytes) return detail::free_scratch(data, stream);
    // This frees either kind.
    static_cast<void>(cudaStreamSynchronize(stream));
    static_cast<void>(cudaFree(data));
  }
  static bool would_keep(std::size_t bytes) { return detail::would_keep(bytes); }
};

// `Stock` is what `thrust::cuda::par(allocator)` returns, so we take whatever that does.
template <class Stock>
struct allocator_memory {
  Stock stock;

  void* allocate(std::size_t bytes, cudaStream_t) {
    return thrust::raw_pointer_cast(
        thrust::get_temporary_buffer<char>(stock, static_cast<std::ptrdiff_t>(bytes)).first);
  }
  void release(void* data, std::size_t bytes, cudaStream_t) {
    thrust::return_temporary_buffer(stock, thrust::pointer<char, Stock>(static_cast<char*>(data)),
                                    static_cast<std::ptrdiff_t>(bytes));
  }
  static bool would_keep(std::size_t) { return false; }
};

// One allocation that lasts for at most one algorithm. `will_wait` says that this ends with a wait for the stream.
template <class Memory>
class scratch {
 public:
  scratch(Memory& memory, cudaStream_t stream, bool will_wait)
      : memory_(memory), stream_(stream), will_wait_(will_wait) {}
  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { release(); }

  template <class T = char>
  T* allocate(std::size_t count) {
    release();
    bytes_ = count * sizeof(T);
    if (count == 0) return nullptr;
    is_block_ = will_wait_ && bytes_ <= detail::idle_block_bytes && Memory::would_keep(bytes_);
    if (is_block_) {
      bytes_ = detail::idle_block_bytes;
      data_ = detail::take_idle_block();
    }
    if (data_ == nullptr) data_ = memory_.allocate(bytes_, stream_);
    return static_cast<T*>(data_);
  }

  // Freeing takes the host a microsecond, which the GPU's work can hide. But any other pool would unmap the memory in
  // the wait that follows, and an allocator may hand it to another stream.
  void release_before_wait() {
    if (data_ != nullptr && !is_block_ && Memory::would_keep(bytes_)) release();
  }

  void release_after_wait() {
    if (data_ != nullptr && is_block_ && detail::leave_idle_block(data_)) data_ = nullptr;
    release();
  }

 private:
  void release() {
    if (data_ != nullptr) memory_.release(data_, bytes_, stream_);
    data_ = nullptr;
  }

  Memory& memory_;
  cudaStream_t stream_;
  bool will_wait_;
  bool is_block_ = false;
  std::size_t bytes_ = 0;
  void* data_ = nullptr;
};

}  // namespace

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
