// How the blocks of a grid hand each other their tiles' totals, through scratch that is cleared first.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/device/registers.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// It is written once. Each 64-bit word holds 32 bits of the value beside a flag, so a reader that sees every flag has
// the value, whatever its size, and neither side needs a fence.
template <class T>
struct tile_status {
  static constexpr int size = (sizeof(T) + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;

  std::uint64_t words[size];

  __device__ void publish(const T& value) {
    std::uint32_t parts[size] = {};
    memcpy(parts, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
    for (int i = 0; i < size; ++i) store_relaxed(words + i, flag | parts[i]);
  }
};

// One thread's polling of up to `N` consecutive tiles, where `N` is a power of two.
template <class T, int N>
class status_reader {
 public:
  // Starts the loads of `count` of them, or of `N` if that is fewer. It does not wait.
  __device__ void start(const tile_status<T>* tiles, int count) {
    tiles_ = tiles;
    count_ = count;
    poll();
  }

  // Their total by the tree of `warp_reduce`. Their writers must have started, or this may never return.
  template <class Op>
  __device__ T total(Op op) {
    while (!has_all()) poll();
    T values[N] = {};
#pragma unroll
    for (int i = 0; i < N; ++i) {
      std::uint32_t parts[size];
#pragma unroll
      for (int j = 0; j < size; ++j) parts[j] = static_cast<std::uint32_t>(seen_[i * size + j]);
      memcpy(static_cast<void*>(&values[i]), parts, sizeof(T));
    }
    return detail::tree_of<N>(values, count_, op);
  }

 private:
  static constexpr int size = tile_status<T>::size;

  __device__ void poll() {
#pragma unroll
    for (int i = 0; i < N * size; ++i) {
      seen_[i] = tile_status<T>::flag;
      if (i / size < count_) seen_[i] = load_relaxed(tiles_[i / size].words + i % size);
    }
  }

  __device__ bool has_all() const {
    std::uint64_t all = tile_status<T>::flag;
#pragma unroll
    for (const std::uint64_t seen : seen_) all &= seen;
    return all != 0;
  }

  const tile_status<T>* tiles_ = nullptr;
  int count_ = 0;
  std::uint64_t seen_[N * size] = {};
};

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
