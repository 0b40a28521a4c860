// A block's load of a tile from global into shared memory, at any alignment. It reads no byte outside the tile.
#pragma once

#include <archpolicy/primitives/block_copy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

template <class Arch, int Threads, copy_method Method, bulk_order Order>
class tile_loader {
  static_assert(detail::check_copy<Arch, Threads, Method>());

 public:
  /// Must be `__shared__`. It serves one loader until that is destroyed, and then any other.
  struct storage {
    std::uint64_t barrier;
  };

  __device__ explicit tile_loader(storage& shared) : barrier_(detail::shared_address(&shared.barrier)) {}
  tile_loader(const tile_loader&) = default;
  tile_loader& operator=(const tile_loader&) = default;

  // To initialise a live barrier is undefined. One barrier for each tile would do too, but racecheck cannot follow
  // that.
  __device__ ~tile_loader() {
    if constexpr (Method == copy_method::bulk) {
      if (is_live_ && thread_rank<Arch>() == 0)
        asm volatile("mbarrier.inval.shared::cta.b64 [%0];" ::"r"(barrier_) : "memory");
    }
  }

  /// Starts to copy `count` items, and returns where they will be: as far past a multiple of `vector_bytes` as `from`
  /// is. So `buffer` must be such a multiple, with room for `vector_bytes` more than the items. If the block has used
  /// the buffer before, or written the items, a `__syncthreads` must come between.
  template <class T>
  __device__ T* start(void* buffer, const T* from, int count) {
    const auto* source = reinterpret_cast<const unsigned char*>(from);
    const detail::byte_split range(source, count * int{sizeof(T)});
    auto* to = static_cast<unsigned char*>(buffer) + detail::past_vector(from);
    copy_vectors(to + range.head, source + range.head, range.body);
    detail::copy_unaligned<Arch, Threads>(to, source, range);
    return reinterpret_cast<T*>(to);
  }

  /// Returns once every thread can read every item. It includes a `__syncthreads`.
  /// With `copy_method::async` it also waits for the thread's other cp.async copies.
  __device__ void wait() {
    if constexpr (Method == copy_method::async) asm volatile("cp.async.wait_all;" ::: "memory");
    if constexpr (Method == copy_method::bulk) {
      // Thread 0 alone uses the barrier. Any other could fall a whole phase behind its next `start`, and hang.
      if (thread_rank<Arch>() == 0) {
        for (unsigned done = 0; done == 0;) {
          asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
                       : "=r"(done)
                       : "r"(barrier_), "r"(phase_)
                       : "memory");
        }
      }
      phase_ ^= 1;
    }
    __syncthreads();
  }

 private:
  __device__ void copy_vectors(unsigned char* to, const unsigned char* from, int bytes) {
    [[maybe_unused]] const int step = block_threads<Arch, Threads>() * vector_bytes;
    const int first = thread_rank<Arch>() * vector_bytes;
    if constexpr (Method == copy_method::bulk) {
      // Racecheck takes the initialisation for a write by every thread that does not branch around it.
      if (thread_rank<Arch>() >= warp_size) return;
      if (first == 0 && !is_live_) asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(barrier_) : "memory");
      is_live_ = true;
      __syncwarp();
      if (first != 0) return;
      // The copy engine must see the barrier's initial state, and come after earlier accesses to both ends.
      fence_bulk_copies<Order>();
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier_), "r"(bytes) : "memory");
      if (bytes == 0) return;
      asm volatile("cp.async.bulk." ARCHPOLICY_DETAIL_OWN_SHARED
                   ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(detail::shared_address(to)),
                   "l"(__cvta_generic_to_global(from)), "r"(bytes), "r"(barrier_)
                   : "memory");
    } else if constexpr (Method == copy_method::async) {
      ARCHPOLICY_DETAIL_TRY_UNROLL(2)
      for (int at = first; at < bytes; at += step) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(detail::shared_address(to + at)),
                     "l"(__cvta_generic_to_global(from + at))
                     : "memory");
      }
    } else {
      constexpr int in_flight = 4;
#pragma unroll 1
      for (int at = first; at < bytes; at += in_flight * step) {
        uint4 held[in_flight] = {};
#pragma unroll
        for (int i = 0; i < in_flight; ++i) {
          if (at + i * step < bytes) held[i] = *reinterpret_cast<const uint4*>(from + at + i * step);
        }
#pragma unroll
        for (int i = 0; i < in_flight; ++i) {
          if (at + i * step < bytes) *reinterpret_cast<uint4*>(to + at + i * step) = held[i];
        }
      }
    }
  }

  unsigned barrier_;
  unsigned phase_ = 0;
  bool is_live_ = false;
};

}  // namespace detail

/// One tile in flight: `start` it, do other work, then `wait`. Keep two or more to load ahead. All the block's threads,
/// which are at most `Threads`, must construct it and make each call, with the same arguments.
template <class Arch, int Threads, copy_method Method = best_copy_method(Arch::target)>
class block_load : public detail::tile_loader<Arch, Threads, Method, detail::bulk_order::all_memory> {
 public:
  using block_load::tile_loader::tile_loader;
};

ARCHPOLICY_DETAIL_END_NAMESPACE
