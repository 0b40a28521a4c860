// An algorithm's scratch memory: its layout, and where it comes from.
#pragma once

#include <cstddef>
#include <cstdint>

#include <archpolicy/common/host/arguments.cuh>
#include <archpolicy/core/math.hpp>
#include <archpolicy/runtime/null_stream.hpp>
#include <archpolicy/runtime/scratch_pool.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

inline constexpr std::size_t scratch_alignment = 256;

// An array within a call's scratch.
template <class T>
struct scratch_array {
  std::size_t offset = 0;
  std::size_t bytes = 0;

  T* in(unsigned char* scratch) const { return bytes == 0 ? nullptr : reinterpret_cast<T*>(scratch + offset); }
  std::size_t end() const { return offset + bytes; }
};

// Places arrays one after another. Each starts on a cache line of its own.
class scratch_layout {
 public:
  template <class T>
  scratch_array<T> add(std::size_t count) {
    if (count == 0) return {};
    const scratch_array<T> added{round_up(bytes_, scratch_alignment), count * sizeof(T)};
    bytes_ = added.end();
    return added;
  }

  // The end is padded too, so that scratch can be cleared in whole vectors.
  std::size_t bytes() const { return round_up(bytes_, scratch_alignment); }

 private:
  std::size_t bytes_ = 0;
};

// The scratch of one call, which asks once for all that it needs.
class scratch {
 public:
  // The caller's scratch may have any alignment. As in CUB, a null `data` asks for the size.
  scratch(void* data, std::size_t& bytes) : given_(data), given_bytes_(&bytes) {
    if (is_query()) bytes = 1;  // The size is never 0, so that the caller's allocation is not null.
  }

  // This form takes what the path needs from the pool, and gives it back after the work that is in `stream` by then.
  template <bool PerThread = per_thread_streams>
  explicit scratch(cudaStream_t stream) : pooled_(named_stream(stream, PerThread)) {}

  scratch(const scratch&) = delete;
  scratch& operator=(const scratch&) = delete;
  ARCHPOLICY_DETAIL_OWN_RUNTIME ~scratch() {}  // NOLINT(modernize-use-equals-default)

  bool is_query() const { return given_bytes_ != nullptr && given_ == nullptr; }
  bool has_room(std::size_t bytes) const { return given_ == nullptr || *given_bytes_ >= bytes + scratch_alignment - 1; }
  // The caller's bytes that are left after alignment, for a path that fits itself to them. It is -1 if none are given.
  std::int64_t room() const {
    if (given_ == nullptr) return -1;
    return max_of<std::int64_t>(min_of<std::size_t>(*given_bytes_, max_items) - (scratch_alignment - 1), 0);
  }
  unsigned char* data() const { return data_; }

  ARCHPOLICY_DETAIL_OWN_RUNTIME status acquire(std::size_t bytes) {
    if (bytes == 0) return {};
    const std::size_t needed = bytes + scratch_alignment - 1;
    void* start = given_;
    if (given_bytes_ == nullptr) {
      if (status taken = pooled_.take(bytes); !taken.ok()) return taken;
      start = pooled_.data();
    } else if (is_query()) {
      *given_bytes_ = max_of(*given_bytes_, needed);
    } else if (*given_bytes_ < needed) {
      return bad_argument("scratch_bytes is %zu, but this call needs %zu", *given_bytes_, needed);
    }
    data_ = static_cast<unsigned char*>(start) + (-reinterpret_cast<std::uintptr_t>(start) % scratch_alignment);
    return {};
  }

 private:
  void* given_ = nullptr;
  std::size_t* given_bytes_ = nullptr;
  pooled_memory pooled_{nullptr};
  unsigned char* data_ = nullptr;
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
