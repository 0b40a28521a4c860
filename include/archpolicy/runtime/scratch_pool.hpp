// Scratch for the calls that find their own.
//
// A device's default pool unmaps its free memory at every synchronisation, and mapping it again takes about 100 us. Its
// settings are the program's, so scratch comes from a pool of our own, which keeps some. The driver takes that back
// when a cudaMalloc needs it, but only memory whose free the host has waited for. A pool belongs to the device and not
// to a context, so it outlives cudaDeviceReset. Under a capture an allocation becomes the graph's own, and holds
// nothing of the pool.
#pragma once

#include <atomic>
#include <cstdint>
#include <cstdlib>

#include <archpolicy/runtime/device.hpp>
#include <archpolicy/runtime/driver.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// The size of a pool. Without a limit, one would reserve addresses for twice the device's memory.
inline constexpr std::uint64_t kept_scratch_bytes = std::uint64_t{256} << 20;

// A pool maps memory in pieces of this size.
inline constexpr std::uint64_t pool_piece_bytes = std::uint64_t{32} << 20;

// Later devices keep nothing.
inline constexpr int max_pooled_devices = 64;

// Each shared library has its own, and destroys them when it is unloaded.
class scratch_pools {
 public:
  // These return null where there is none.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static cudaMemPool_t peek(int id) {
    return id < max_pooled_devices ? all().pools_[id].load() : nullptr;
  }
  ARCHPOLICY_DETAIL_OWN_RUNTIME static cudaMemPool_t find(int id) {
    const cudaMemPool_t pool = peek(id);
    return pool != nullptr || id >= max_pooled_devices || all().are_closed_ ? pool : make(id);
  }

 private:
  ARCHPOLICY_DETAIL_OWN_RUNTIME static scratch_pools& all() {
    static scratch_pools pools;
    return pools;
  }

  // It fails on a device without pools, such as a part of a virtual GPU.
  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static cudaMemPool_t make(int id) {
    CUmemPoolProps properties{};
    properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
    properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, id};
    properties.maxSize = kept_scratch_bytes;
    cudaMemPool_t pool = nullptr;
    if (ARCHPOLICY_DETAIL_DRIVER(cuMemPoolCreate, &pool, &properties) != cudaSuccess) return nullptr;
    [[maybe_unused]] static const int registered = std::atexit(close);
    std::uint64_t threshold = kept_scratch_bytes;
    ARCHPOLICY_DETAIL_DRIVER(cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
    // Otherwise an allocation might make its stream wait for another, whose kernel waits for this call.
    int allows = 0;
    ARCHPOLICY_DETAIL_DRIVER(cuMemPoolSetAttribute, pool, CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES, &allows);
    cudaMemPool_t earlier = nullptr;
    if (all().pools_[id].compare_exchange_strong(earlier, pool)) return pool;
    ARCHPOLICY_DETAIL_DRIVER(cuMemPoolDestroy, pool);
    return earlier;
  }

  // The driver lets work in flight end first. A static object's destructor may still make calls afterwards.
  ARCHPOLICY_DETAIL_OWN_RUNTIME static void close() {
    all().are_closed_ = true;
    for (std::atomic<cudaMemPool_t>& each : all().pools_) {
      if (const cudaMemPool_t pool = each.exchange(nullptr)) ARCHPOLICY_DETAIL_DRIVER(cuMemPoolDestroy, pool);
    }
  }

  std::atomic<cudaMemPool_t> pools_[max_pooled_devices] = {};
  std::atomic<bool> are_closed_{false};
};

// `stream` is never null in these: see null_stream.hpp.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool is_capturing(cudaStream_t stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  return cudaStreamIsCapturing(stream, &capture) == cudaSuccess && capture != cudaStreamCaptureStatusNone;
}

ARCHPOLICY_DETAIL_OWN_RUNTIME inline cudaError_t allocate_from_own_pool(void*& data, std::size_t bytes, int id,
                                                                        cudaStream_t stream) {
  static void* const from_pool = find_in_driver("cuMemAllocFromPoolAsync");
  const cudaMemPool_t pool = scratch_pools::find(id);
  if (pool == nullptr) return cudaErrorNotSupported;
  CUdeviceptr address = 0;
  const cudaError_t result =
      detail::call_driver<decltype(cuMemAllocFromPoolAsync)>(from_pool, &address, bytes, pool, stream);
  data = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  return result;
}

// What serves a request that our pool cannot: it is too large, or the card has less than a piece free.
enum class other_source {
  current_pool,  // For a call that must not wait. If that pool fails too, cudaMalloc is the last resort.
  cuda_malloc,
};

ARCHPOLICY_DETAIL_OWN_RUNTIME inline cudaError_t allocate_scratch(void*& data, std::size_t bytes, cudaStream_t stream,
                                                                  other_source otherwise) {
  int id = 0;
  if (const status found = current_device_id(id); !found.ok()) return found;
  const bool is_captured = is_capturing(stream);
  const outside_capture relaxed;
  cudaError_t result = cudaErrorNotSupported;
  if (bytes <= kept_scratch_bytes || is_captured) result = allocate_from_own_pool(data, bytes, id, stream);
  // The call's kernels would meet the same error, wherever their scratch came from.
  if (result == cudaErrorStreamCaptureImplicit) return result;
  if (result != cudaSuccess && (otherwise == other_source::current_pool || is_captured)) {
    CUdeviceptr address = 0;
    result = ARCHPOLICY_DETAIL_DRIVER(cuMemAllocAsync, &address, bytes, stream);
    data = reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
  }
  return result == cudaSuccess || is_captured ? result : cudaMalloc(&data, bytes);
}

ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool is_from_a_pool(void* data) {
  static void* const ask = find_in_driver("cuPointerGetAttribute");
  cudaMemPool_t pool = nullptr;
  const cudaError_t result = detail::call_driver<decltype(cuPointerGetAttribute)>(
      ask, &pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, reinterpret_cast<CUdeviceptr>(data));
  return result == cudaSuccess && pool != nullptr;
}

// The memory goes back after the work that is in `stream` by now.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline void free_scratch(void* data, cudaStream_t stream) {
  if (data == nullptr) return;
  const outside_capture relaxed;
  if (is_capturing(stream) || is_from_a_pool(data)) {
    static_cast<void>(cudaFreeAsync(data, stream));
  } else {
    static_cast<void>(cudaStreamSynchronize(stream));
    static_cast<void>(cudaFree(data));
  }
}

// One stream-ordered allocation, for as long as it lives.
class pooled_memory {
 public:
  explicit pooled_memory(cudaStream_t stream) : stream_(stream) {}
  pooled_memory(const pooled_memory&) = delete;
  pooled_memory& operator=(const pooled_memory&) = delete;
  ARCHPOLICY_DETAIL_OWN_RUNTIME ~pooled_memory() { free_scratch(data_, stream_); }

  ARCHPOLICY_DETAIL_OWN_RUNTIME status take(std::size_t bytes) {
    free_scratch(data_, stream_);
    data_ = nullptr;
    return status::from_cuda(allocate_scratch(data_, bytes, stream_, other_source::current_pool),
                             "scratch from the stream-ordered pool");
  }

  void* data() const { return data_; }

 private:
  cudaStream_t stream_;
  void* data_ = nullptr;
};

}  // namespace detail

/// Gives the scratch that this library or program keeps mapped on the current device back to the system, which is at
/// most 256 MiB. What a call may still be using stays, so synchronise first. Later calls map it again.
[[nodiscard]] ARCHPOLICY_DETAIL_OWN_RUNTIME inline status release_scratch() {
  int id = 0;
  if (status found = detail::current_device_id(id); !found.ok()) return found;
  const cudaMemPool_t pool = detail::scratch_pools::peek(id);
  return pool == nullptr ? status() : status::from_cuda(cudaMemPoolTrimTo(pool, 0), "releasing the kept scratch");
}

ARCHPOLICY_DETAIL_END_NAMESPACE
