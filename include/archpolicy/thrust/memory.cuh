// Where the scratch of a Thrust algorithm comes from, and how a failure is thrown.
#pragma once

#include <thrust/execution_policy.h>
#include <thrust/memory.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/detail/bad_alloc.h>
#include <thrust/system_error.h>

#include <memory>
#include <new>

#include <archpolicy/dispatch.cuh>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

namespace thrust = THRUST_NS_QUALIFIER;

// That of cudaMalloc, which suits any type.
inline constexpr std::size_t array_alignment = 256;

// Local to the translation unit: each shared library may have a CUDA runtime of its own.
namespace {

// Throws what Thrust would. As there, the error is taken off the thread, so that a later call does not find it.
inline void throw_on(cudaError_t code, const char* what) {
  if (code == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());
  throw thrust::system_error(code, thrust::cuda_category(), what);
}

// What our pool cannot serve comes from cudaMalloc, as in Thrust.
struct pool_memory {
  static constexpr bool is_ours = true;

  // Thrust asks for its scratch while it holds a copy of items. In the pool, a long copy would keep the rest of its
  // last piece from that request, which may then not fit where it does with stock.
  static void* allocate(std::size_t bytes, cudaStream_t stream, bool is_copy = false) {
    constexpr std::size_t longest_pooled_copy = 1 << 20;
    stream = detail::named_stream(stream, detail::per_thread_streams);
    void* data = nullptr;
    const cudaError_t code = is_copy && bytes > longest_pooled_copy && !detail::is_capturing(stream)
                                 ? cudaMalloc(&data, bytes)
                                 : detail::allocate_scratch(data, bytes, stream, detail::other_source::cuda_malloc);
    if (code == cudaSuccess) return data;
    static_cast<void>(cudaGetLastError());
    throw thrust::system::detail::bad_alloc(thrust::cuda_category().message(code));
  }

  // Until the host has waited for the free, the program's own cudaMalloc cannot have the memory. Thrust's cudaFree
  // always waits. This does so if it `waits`, or if the memory is more than the pool's smallest piece.
  static void release(void* data, std::size_t bytes, cudaStream_t stream, bool waits) {
    stream = detail::named_stream(stream, detail::per_thread_streams);
    detail::free_scratch(data, stream);
    if ((waits || bytes > detail::pool_piece_bytes) && !detail::is_capturing(stream)) {
      static_cast<void>(cudaStreamSynchronize(stream));
    }
  }
};

// For an algorithm that copies items of one byte, since such a copy looks like its scratch.
struct memory_for_bytes : pool_memory {
  static void* allocate(std::size_t bytes, cudaStream_t stream, bool /*is_copy*/ = false) {
    return pool_memory::allocate(bytes, stream, true);
  }
};

// `Stock` is what `thrust::cuda::par(allocator)` returns, so we take whatever that does. In an adopted call it is a
// reference to the caller's policy.
template <class Stock>
struct allocator_memory {
  static constexpr bool is_ours = false;

  Stock stock;

  void* allocate(std::size_t bytes, cudaStream_t, bool /*is_copy*/ = false) {
    const auto given = thrust::get_temporary_buffer<char>(stock, static_cast<std::ptrdiff_t>(bytes));
    if (static_cast<std::size_t>(given.second) >= bytes) return thrust::raw_pointer_cast(given.first);
    thrust::return_temporary_buffer(stock, given.first, given.second);
    throw thrust::system::detail::bad_alloc("get_temporary_buffer failed");
  }
  void release(void* data, std::size_t bytes, cudaStream_t, bool) {
    thrust::return_temporary_buffer(stock, thrust::pointer<char, std::decay_t<Stock>>(static_cast<char*>(data)),
                                    static_cast<std::ptrdiff_t>(bytes));
  }
};

// The one request of an algorithm. As in Thrust, an allocator owes it no alignment.
template <class Memory>
class allocation {
 public:
  allocation(Memory& memory, cudaStream_t stream) : memory_(memory), stream_(stream) {}
  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;
  ~allocation() { release(); }

  void* take(std::size_t bytes) {
    bytes_ = bytes + (Memory::is_ours ? 0 : array_alignment - 1);
    data_ = memory_.allocate(bytes_, stream_);
    return static_cast<char*>(data_) + (-reinterpret_cast<std::uintptr_t>(data_) % array_alignment);
  }

  // It gives null if the allocator throws, and takes back the error that a failed `cudaMalloc` has left.
  void* try_to_take(std::size_t bytes) {
    const bool was_pending = cudaPeekAtLastError() != cudaSuccess;
    try {
      return take(bytes);
    } catch (...) {
      if (!was_pending) static_cast<void>(cudaGetLastError());
      return nullptr;
    }
  }

  void release() {
    if (data_ != nullptr) memory_.release(data_, bytes_, stream_, false);
    data_ = nullptr;
  }

 private:
  Memory& memory_;
  cudaStream_t stream_;
  std::size_t bytes_ = 0;
  void* data_ = nullptr;
};

}  // namespace

}  // namespace thrust_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
