// Reduce and scan across a block. All its threads must make the call, and only the first `count` have a value.
// As across a warp, `op` must be associative and need not be commutative.
#pragma once

#include <archpolicy/primitives/warp.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// The `__shared__` memory of one collective in a block of up to `Threads`. Call `__syncthreads` before it is used
/// again.
template <class T, int Threads>
class block_storage {
 public:
  static_assert(Threads > 0 && Threads % warp_size == 0, "archpolicy: a block collective needs whole warps");
  static constexpr int warps = Threads / warp_size;

  /// One value for each warp.
  __device__ T& operator[](int warp) { return reinterpret_cast<T*>(bytes_)[warp]; }

 private:
  alignas(T) unsigned char bytes_[warps * sizeof(T)];  // A __shared__ variable cannot have a constructor.
};

namespace detail {

// The total of the first `count` warps' values, in lane 0. For a whole warp.
template <class Arch, class T, int Threads, class Op>
__device__ __forceinline__ T join_warps(Arch arch, block_storage<T, Threads>& storage, Op op, int count) {
  constexpr int warps = Threads / warp_size;
  constexpr bool by_redux = suits_redux<T, Op> && Arch::target.has(feature::redux_int);
  constexpr int width = by_redux ? warp_size : ceil_power_of_two(warps);
  const unsigned nth = static_cast<unsigned>(thread_rank<Arch>()) % width;
  return warp_reduce(arch, storage[nth < warps ? nth : 0], op, count < warps ? count : warps, width);
}

}  // namespace detail

/// The total, in thread 0, of the values in lane 0 of the first `count` warps. It continues `warp_reduce`'s tree.
template <class Arch, class T, int Threads, class Op>
__device__ __forceinline__ T block_reduce_warps(Arch arch, block_storage<T, Threads>& storage, T value, Op op,
                                                int count = Threads / warp_size) {
  const unsigned thread = detail::thread_rank<Arch>();
  if constexpr (!detail::has_flat_block<Arch>) {
    count = detail::min_of(count, detail::ceil_div(detail::block_threads<Arch>(), warp_size));
  }
  if (thread % warp_size == 0) storage[thread / warp_size] = value;
  __syncthreads();
  if (shuffle(thread, 0) != 0) return value;  // The shuffle tells the compiler that a warp branches as one.
  return detail::join_warps(arch, storage, op, count);
}

/// The total, in thread 0, by the tree of `warp_reduce`.
template <class Arch, class T, int Threads, class Op>
__device__ __forceinline__ T block_reduce(Arch arch, block_storage<T, Threads>& storage, T value, Op op,
                                          int count = Threads) {
  value = warp_reduce(arch, value, op, count - detail::thread_rank<Arch>() / warp_size * warp_size);
  return block_reduce_warps(arch, storage, value, op, (count + warp_size - 1) / warp_size);
}

/// The same total in every thread.
template <class Arch, class T, int Threads, class Op>
__device__ __forceinline__ T block_all_reduce(Arch arch, block_storage<T, Threads>& storage, T value, Op op,
                                              int count = Threads) {
  const int thread = detail::thread_rank<Arch>();
  count = detail::existing_threads<Arch>(count);
  value = warp_reduce(arch, value, op, count - thread / warp_size * warp_size);
  if (thread % warp_size == 0) storage[thread / warp_size] = value;
  __syncthreads();
  const T total = shuffle(detail::join_warps(arch, storage, op, (count + warp_size - 1) / warp_size), 0);
  if (!detail::has_short_warp<Arch>()) return total;

  // A short warp may have too few lanes for the warps' totals, so it takes the first warp's result.
  __syncthreads();
  if (thread == 0) storage[0] = total;
  __syncthreads();
  return storage[0];
}

/// Scans the threads' values.
template <class Arch, class T, int Threads, class Op>
__device__ __forceinline__ scanned<T> block_scan(Arch arch, block_storage<T, Threads>& storage, T value, Op op,
                                                 int count = Threads) {
  constexpr int warps = Threads / warp_size;
  constexpr int width = detail::ceil_power_of_two(warps);
  const int thread = detail::thread_rank<Arch>();
  const int warp = thread / warp_size;
  const int end = detail::min_of(count, detail::block_threads<Arch, Threads>());

  scanned<T> own = warp_scan(arch, value, op, end - warp * warp_size);
  if (thread % warp_size == 0) storage[warp] = own.total;
  __syncthreads();

  // Every warp scans the warps' totals for itself, which saves a second barrier.
  const scanned<T> all = warp_scan(arch, storage[thread % width < warps ? thread % width : 0], op,
                                   (end + warp_size - 1) / warp_size, width);
  T before = shuffle(all.inclusive, warp - 1, width);
  own.total = all.total;
  if (detail::has_short_warp<Arch>()) {
    __syncthreads();
    if (thread < warps) storage[thread] = all.inclusive;
    __syncthreads();
    before = storage[detail::max_of(warp - 1, 0)];
    own.total = storage[detail::max_of(end - 1, 0) / warp_size];
  }
  if (warp > 0 && thread < end) {
    own.exclusive = thread % warp_size == 0 ? before : op(before, own.exclusive);
    own.inclusive = op(before, own.inclusive);
  }
  return own;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
