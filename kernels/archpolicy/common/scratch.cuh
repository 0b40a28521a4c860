// An algorithm's scratch memory: owned by the caller, or taken from the stream-ordered pool.
#pragma once

#include <cstddef>
#include <cstdint>

#include <archpolicy/common/batch.cuh>

namespace archpolicy::kernels_detail {

// Serves one path of one call. The path asks once for all that it needs:
//
//   if (status got = memory.acquire(bytes); !got.ok() || memory.is_query()) return got;
class scratch {
 public:
  static constexpr std::size_t alignment = 256;

  // The room for a part of `bytes` that another follows.
  static constexpr std::size_t padded(std::size_t bytes) { return ceil_div(bytes, alignment) * alignment; }

  // The caller's, at any alignment. As in CUB, a null `data` asks for the size.
  scratch(void* data, std::size_t& bytes) : given_(data), given_bytes_(&bytes) {
    if (is_query()) bytes = 1;  // Never 0, so that the caller's allocation is not null.
  }

  // From the pool, and only if the path needs any. It goes back after the work that is in `stream` by then.
  explicit scratch(cudaStream_t stream) : stream_(stream) {}

  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ~scratch() { release(); }

  bool is_query() const { return given_bytes_ != nullptr && given_ == nullptr; }
  unsigned char* data() const { return data_; }

  status acquire(std::size_t bytes) {
    if (bytes == 0) return {};
    if (given_bytes_ == nullptr) {
      release();
      return status::from_cuda(cudaMallocAsync(&data_, bytes, stream_), "scratch from the stream-ordered pool");
    }
    const std::size_t needed = bytes + alignment - 1;
    if (is_query()) {
      *given_bytes_ = needed;
    } else if (*given_bytes_ < needed) {
      return bad_argument("scratch_bytes is %zu, but this call needs %zu", *given_bytes_, needed);
    } else {
      data_ = static_cast<unsigned char*>(given_) + (-reinterpret_cast<std::uintptr_t>(given_) & (alignment - 1));
    }
    return {};
  }

 private:
  void release() {
    if (given_bytes_ == nullptr && data_ != nullptr) static_cast<void>(cudaFreeAsync(data_, stream_));
    data_ = nullptr;
  }

  void* given_ = nullptr;
  std::size_t* given_bytes_ = nullptr;
  cudaStream_t stream_ = nullptr;
  unsigned char* data_ = nullptr;
};

}  // namespace archpolicy::kernels_detail
