// Scratch for the calls that find their own.
//
// A device's default pool unmaps its free memory at every synchronisation, and mapping it again takes about 100 us. Its
// settings are the program's, so scratch comes from a pool of the library's own, which keeps some. A pool belongs to
// the device and not to a context, so it outlives cudaDeviceReset. Under a capture an allocation becomes the graph's
// own, and holds nothing of the pool.
#pragma once

#include <atomic>
#include <cstdint>

#include <archpolicy/runtime/device.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// The most that stays mapped on a device. A larger request goes to the current pool.
inline constexpr std::uint64_t kept_scratch_bytes = std::uint64_t{256} << 20;

// Later devices keep nothing.
inline constexpr int most_keeping_devices = 64;
inline std::atomic<cudaMemPool_t> keeping_pools[most_keeping_devices] = {};

// While it lives, this thread may make calls that a capture in any thread would otherwise forbid.
class outside_capture {
 public:
  ARCHPOLICY_DETAIL_OWN_RUNTIME outside_capture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }
  outside_capture(const outside_capture&) = delete;
  outside_capture& operator=(const outside_capture&) = delete;
  ARCHPOLICY_DETAIL_OWN_RUNTIME ~outside_capture() { static_cast<void>(cudaThreadExchangeStreamCaptureMode(&mode_)); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD inline cudaError_t make_keeping_pool(int id, cudaMemPool_t& pool) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, id};
  if (const cudaError_t made = cudaMemPoolCreate(&pool, &properties); made != cudaSuccess) return made;
  std::uint64_t threshold = kept_scratch_bytes;
  const cudaError_t set = cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  cudaMemPool_t earlier = nullptr;
  if (set == cudaSuccess && keeping_pools[id].compare_exchange_strong(earlier, pool)) return cudaSuccess;
  static_cast<void>(cudaMemPoolDestroy(pool));
  pool = earlier;
  return set;
}

// A program that has made another pool current, or has told the default one to keep memory, gets its scratch from it.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline cudaError_t find_scratch_pool(int id, std::size_t bytes, cudaMemPool_t& pool) {
  cudaMemPool_t default_pool = nullptr;
  std::uint64_t threshold = 0;
  cudaError_t result = cudaDeviceGetMemPool(&pool, id);
  if (result != cudaSuccess || bytes > kept_scratch_bytes || id >= most_keeping_devices) return result;
  result = cudaDeviceGetDefaultMemPool(&default_pool, id);
  if (result != cudaSuccess || pool != default_pool) return result;
  result = cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  if (result != cudaSuccess || threshold >= kept_scratch_bytes) return result;
  pool = keeping_pools[id].load();
  return pool != nullptr ? cudaSuccess : make_keeping_pool(id, pool);
}

// A part of a virtual GPU may have none.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool has_memory_pools(int id) {
  int supported = 0;
  return cudaDeviceGetAttribute(&supported, cudaDevAttrMemoryPoolsSupported, id) == cudaSuccess && supported != 0;
}

// `stream` is never null in these: see null_stream.hpp.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline cudaError_t allocate_scratch(void*& data, std::size_t bytes, cudaStream_t stream) {
  int id = 0;
  if (const status found = current_device_id(id); !found.ok()) return found;
  if (!has_memory_pools(id)) return cudaMalloc(&data, bytes);
  const outside_capture relaxed;
  cudaMemPool_t pool = nullptr;
  const cudaError_t found = find_scratch_pool(id, bytes, pool);
  return found != cudaSuccess ? found : cudaMallocFromPoolAsync(&data, bytes, pool, stream);
}

// The memory goes back after the work that is in `stream` by now.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline void free_scratch(void* data, cudaStream_t stream) {
  if (int id = 0; data == nullptr || !current_device_id(id).ok()) {
    return;
  } else if (has_memory_pools(id)) {
    const outside_capture relaxed;
    static_cast<void>(cudaFreeAsync(data, stream));
  } else {
    static_cast<void>(cudaStreamSynchronize(stream));
    static_cast<void>(cudaFree(data));
  }
}

// Whether an allocation of this size would stay mapped if it were freed and the program then synchronised.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool would_keep(std::size_t bytes) {
  int id = 0;
  cudaMemPool_t pool = nullptr;
  return current_device_id(id).ok() && id < most_keeping_devices && keeping_pools[id].load() != nullptr &&
         has_memory_pools(id) && find_scratch_pool(id, bytes, pool) == cudaSuccess && pool == keeping_pools[id].load();
}

// Whether the current pool would map an allocation of this size for one call, which is slower than cudaMalloc.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool is_too_large_to_keep(std::size_t bytes) {
  int id = 0;
  cudaMemPool_t pool = nullptr;
  return bytes > kept_scratch_bytes && current_device_id(id).ok() && has_memory_pools(id) &&
         find_scratch_pool(id, 0, pool) == cudaSuccess && id < most_keeping_devices && pool == keeping_pools[id].load();
}

// An allocation and its release take the host 3 us. So a call that has waited for its stream leaves a small one here,
// where no work uses it and any stream may take it. They are of the library's pool, which cudaDeviceReset leaves alone.
inline constexpr std::size_t idle_block_bytes = 1 << 20;
inline std::atomic<void*> idle_blocks[most_keeping_devices][16] = {};

// Returns null if there is none.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline void* take_idle_block() {
  int id = 0;
  if (!current_device_id(id).ok() || id >= most_keeping_devices) return nullptr;
  for (std::atomic<void*>& place : idle_blocks[id]) {
    if (void* const block = place.load() != nullptr ? place.exchange(nullptr) : nullptr) return block;
  }
  return nullptr;
}

// Returns false if there is no room.
ARCHPOLICY_DETAIL_OWN_RUNTIME inline bool leave_idle_block(void* block) {
  int id = 0;
  if (!current_device_id(id).ok() || id >= most_keeping_devices) return false;
  for (std::atomic<void*>& place : idle_blocks[id]) {
    if (void* empty = nullptr; place.compare_exchange_strong(empty, block)) return true;
  }
  return false;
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
    return status::from_cuda(allocate_scratch(data_, bytes, stream_), "scratch from the stream-ordered pool");
  }

  void* data() const { return data_; }

 private:
  cudaStream_t stream_;
  void* data_ = nullptr;
};

}  // namespace detail

/// Gives the scratch that is kept mapped on the current device back to the system, which is at most 256 MiB. What a
/// call may still be using stays, so synchronise first. Later calls map it again.
[[nodiscard]] ARCHPOLICY_DETAIL_OWN_RUNTIME inline status release_scratch() {
  int id = 0;
  if (status found = detail::current_device_id(id); !found.ok() || id >= detail::most_keeping_devices) return found;
  while (void* const block = detail::take_idle_block()) {
    // After cudaFree, the pool would still count the block as used.
    cudaError_t freed = cudaFreeAsync(block, cudaStreamPerThread);
    if (freed == cudaSuccess) freed = cudaStreamSynchronize(cudaStreamPerThread);
    if (freed != cudaSuccess) return status::from_cuda(freed, "releasing the kept scratch");
  }
  const cudaMemPool_t pool = detail::keeping_pools[id].load();
  return pool == nullptr ? status() : status::from_cuda(cudaMemPoolTrimTo(pool, 0), "releasing the kept scratch");
}

ARCHPOLICY_DETAIL_END_NAMESPACE
