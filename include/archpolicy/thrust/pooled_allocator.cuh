// An allocator for Thrust's containers whose memory stays mapped. A host compiler can use it too.
#pragma once

#include <thrust/device_ptr.h>
#include <thrust/mr/allocator.h>
#include <thrust/mr/device_memory_resource.h>

#include <mutex>
#include <vector>

#include <archpolicy/runtime/per_context.hpp>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace thrust_detail {

namespace thrust = THRUST_NS_QUALIFIER;

// It takes memory from the pool of scratch, and what that cannot serve from cudaMalloc.
//
// cudaFree waits for the device, but not for memory of a pool. cudaDeviceSynchronize would spoil another thread's
// capture. So each allocation comes with a token, a byte from cudaMalloc, and freeing that does the waiting.
class pooled_resource final : public thrust::mr::memory_resource<thrust::device_ptr<void>> {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME pointer do_allocate(std::size_t bytes,
                                                    std::size_t alignment = THRUST_MR_DEFAULT_ALIGNMENT) override {
    if (!is_pooled(bytes)) return from_stock(bytes, alignment);
    const pointer token = from_stock(1, 1);
    try {
      void* const pooled = from_pool(bytes);
      const pointer data = pooled != nullptr ? pointer(pooled) : from_stock(bytes, alignment);
      const std::lock_guard lock(tokens_.guard);
      tokens_.held.push_back(token);
      return data;
    } catch (...) {
      to_stock(token);
      throw;
    }
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME void do_deallocate(pointer data, std::size_t bytes, std::size_t) override {
    if (is_pooled(bytes)) wait_for_device();
    to_stock(data);
  }

 private:
  using stock = thrust::device_memory_resource;

  // cudaMalloc mostly serves a smaller size from a block that it has mapped. Other devices could not be given access to
  // a pool's memory by cudaDeviceEnablePeerAccess.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static bool is_pooled(std::size_t bytes) {
    return bytes >= 256 << 10 && bytes <= detail::kept_scratch_bytes && detail::has_one_device();
  }

  // The stream serves nothing else, so the wait is for no work. It ends with its context.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static void* from_pool(std::size_t bytes) {
    static detail::device_cache<cudaStream_t> streams;
    const cudaStream_t* stream = nullptr;
    const status found = streams.find(detail::current_context_id(), stream, [](cudaStream_t& fresh) {
      return status::from_cuda(cudaStreamCreateWithFlags(&fresh, cudaStreamNonBlocking), "a stream for allocations");
    });
    void* data = nullptr;
    if (found.ok() && detail::allocate_from_own_pool(data, bytes, 0, *stream) == cudaSuccess)
      static_cast<void>(cudaStreamSynchronize(*stream));
    return data;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME static pointer from_stock(std::size_t bytes, std::size_t alignment) {
    return pointer(stock().do_allocate(bytes, alignment).get());
  }
  ARCHPOLICY_DETAIL_OWN_RUNTIME static void to_stock(pointer data) {
    stock().do_deallocate(stock::pointer(data.get()), 0, 1);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME void wait_for_device() {
    std::unique_lock lock(tokens_.guard);
    void* token = nullptr;
    if (!tokens_.held.empty()) token = tokens_.held.back().get(), tokens_.held.pop_back();
    lock.unlock();
    // There is none if another library's resource made the allocation.
    const bool has_token = token != nullptr || cudaMalloc(&token, 1) == cudaSuccess;
    static_cast<void>(has_token ? cudaFree(token) : cudaDeviceSynchronize());
  }

  // It is never destroyed, since a static object may free a vector after this resource has ended.
  struct token_list {
    std::mutex guard;
    std::vector<pointer> held;
  }& tokens_ = *new token_list;
};

// It has the name of the class that it replaces under CONTAINERS, by which a derived class may know its base.
template <class T>
class device_allocator : public thrust::mr::stateless_resource_allocator<T, pooled_resource> {
 public:
  template <class Other>
  struct rebind {
    using other = device_allocator<Other>;
  };

  device_allocator() = default;
  template <class Other>
  ARCHPOLICY_HOST_DEVICE device_allocator(const device_allocator<Other>& other)
      : thrust::mr::stateless_resource_allocator<T, pooled_resource>(other) {}
};

}  // namespace thrust_detail

/// For `thrust::device_vector<T, pooled_allocator<T>>`. It is `thrust::device_allocator`, and waits for the device when
/// it frees, but from 256 KiB its memory comes from the pool that `release_scratch` empties.
template <class T>
using pooled_allocator = thrust_detail::device_allocator<T>;

ARCHPOLICY_DETAIL_END_NAMESPACE
