// How the blocks of a grid hand each other their tiles' totals, through scratch that is cleared first.
#pragma once

#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/device/registers.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// A total of a `value` and a `count` below 2^31 says so by `counts_beside_flag`. Its status then takes a word less,
// which matters: all blocks poll the same few cache lines.
template <class T, class = void>
struct status_payload {
  static constexpr bool has_count = false;
  static constexpr int bytes = sizeof(T);
};
template <class T>
struct status_payload<T, std::enable_if_t<T::counts_beside_flag>> {
  static constexpr bool has_count = true;
  static constexpr int bytes = sizeof(T::value);
};

// It is written once. Each 64-bit word holds 32 bits of the value beside a flag, so a reader that sees every flag has
// the value, whatever its size, and neither side needs a fence.
template <class T>
struct tile_status {
  using payload = status_payload<T>;
  static constexpr int size = (payload::bytes + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;

  std::uint64_t words[size];

  __device__ void publish(const T& total) {
    std::uint32_t parts[size] = {};
    std::uint64_t high = flag;  // A count takes the 31 bits above the flag.
    if constexpr (payload::has_count) {
      memcpy(parts, static_cast<const void*>(&total.value), payload::bytes);
      high |= std::uint64_t{total.count} << 33;
    } else {
      memcpy(parts, static_cast<const void*>(&total), payload::bytes);
    }
#pragma unroll
    for (int i = 0; i < size; ++i) store_relaxed(words + i, high | parts[i]);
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
      if constexpr (payload::has_count) {
        memcpy(static_cast<void*>(&values[i].value), parts, payload::bytes);
        values[i].count = static_cast<unsigned>(seen_[i * size] >> 33);
      } else {
        memcpy(static_cast<void*>(&values[i]), parts, payload::bytes);
      }
    }
    return detail::tree_of<N>(values, count_, op);
  }

 private:
  using payload = status_payload<T>;
  static constexpr int size = tile_status<T>::size;

  __device__ void poll() {
#pragma unroll
    for (std::uint64_t& seen : seen_) seen = tile_status<T>::flag;
    const auto* const words = reinterpret_cast<const std::uint64_t*>(tiles_);
    // Totals with a count have one row, so a thread's first tile is at a multiple of `N`.
    constexpr int step = payload::has_count && N % 2 == 0 ? 2 : 1;
#pragma unroll
    for (int i = 0; i < N * size; i += step) {
      if constexpr (step == 2) {
        if ((i + 1) / size < count_) load_relaxed(words + i, seen_[i], seen_[i + 1]);
      }
      if (i / size < count_ && (step == 1 || (i + 1) / size >= count_)) seen_[i] = load_relaxed(words + i);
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
