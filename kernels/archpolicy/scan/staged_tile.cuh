// A block's work on one tile, which waits in shared memory between giving its total and getting its prefix.
#pragma once

#include <archpolicy/common/device/striped_items.cuh>
#include <archpolicy/primitives/block_load.cuh>
#include <archpolicy/primitives/block_store.cuh>
#include <archpolicy/scan/scanner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// The dynamic shared memory of a block: the items of `stages` tiles, then the results of one unless they can replace
// its items. Each thread scans `packs` consecutive packs. That number is odd, which spreads a warp over all the banks.
template <class Scanner>
struct tile_sizes {
  using item = typename Scanner::item;
  using result = typename Scanner::result;

  static constexpr bool results_replace_items = sizeof(item) == sizeof(result) && alignof(item) == alignof(result);
  static constexpr int shared_alignment = 128;  // Bulk copies are fastest between whole cache lines.
  static constexpr int slack = 128;  // It holds the input's offset from a vector, and keeps every stage aligned.

  __host__ __device__ static constexpr int pack_bytes(int stages) {
    return Scanner::pack_size * (stages * sizeof(item) + (results_replace_items ? 0 : sizeof(result)));
  }
};

// These are the `Tiles` of `run_tile_ring`.
template <class Arch, class Scanner, int Packs>
class staged_tiles {
  using item = typename Scanner::item;
  using result = typename Scanner::result;
  using partial = typename Scanner::partial;
  using sizes = tile_sizes<Scanner>;
  static constexpr int threads = Arch::policy.threads;
  static constexpr int pack_size = Scanner::pack_size;
  static constexpr bool reads_pointer = std::is_pointer_v<decltype(Scanner::in)>;
  static constexpr auto method = reads_pointer ? static_cast<copy_method>(Arch::policy.load) : copy_method::vectors;
  // No thread touches a tile's vectors in global memory after a bulk copy of them has started.
  using loader = tile_loader<Arch, threads, method, bulk_order::shared_memory>;

 public:
  struct tile {
    std::int64_t first;  // The index of its first item.
    int unaligned_head;  // The empty slots before that item.
    int count;           // The last tile of a row may have no items.
  };

  static constexpr bool loads_ahead = method != copy_method::vectors;

  struct storage {
    typename loader::storage load;
    block_storage<partial, threads> scan;
  };

  __device__ staged_tiles(storage& shared, const Scanner& job, const batch& shape)
      : shared_(shared), job_(job), shape_(shape), load_(shared.load) {}

  __device__ tile locate(unsigned row, unsigned index) const {
    const unsigned size = threads * local_size;
    const std::int64_t row_start = row * shape_.stride;
    const int row_head = job_.unaligned_head(row_start);
    const int unaligned_head = index == 0 ? row_head : 0;
    const std::int64_t start = std::int64_t{index} * size - (row_head - unaligned_head);
    return {row_start + start, unaligned_head, clamp_count(shape_.length - start, size - unaligned_head)};
  }

  __device__ void start_load(const tile& at, int stage) {
    if constexpr (reads_pointer) {
      load_.start(buffer(stage), job_.in + at.first, at.count);
    } else {
      arriving_.start(job_.in, at.first, at.count);
    }
  }

  __device__ void wait_for_load([[maybe_unused]] int stage) {
    if constexpr (!reads_pointer) arriving_.store(reinterpret_cast<item*>(buffer(stage)));
    load_.wait();
  }

  __device__ scanned<partial> scan_threads(const tile& at, int stage) const {
    // Each thread reduces its packs. Only at the ends of a row does one test bounds.
    const item* local = items(at, stage) + local_offset();
    const int begin = at.unaligned_head - local_offset();
    const int end = local_end(at);
    optional_total<partial> sum = Scanner::nothing();
    if (begin <= 0 && end == local_size) {
      sum = {job_.total(Arch{}, detail::load_widest<pack_size>(local)), true};
#pragma unroll unrolled
      for (int i = pack_size; i < local_size; i += pack_size)
        job_.append(sum, job_.total(Arch{}, detail::load_widest<pack_size>(local + i)));
    } else {
#pragma unroll 1
      for (int i = 0; i < end; i += pack_size)
        job_.add(Arch{}, sum, detail::load_widest<pack_size>(local + i), begin - i, end - i);
    }

    // Scan the totals of the threads that have items.
    int busy = threads;
    if (at.unaligned_head + at.count < threads * local_size)
      busy = at.count == 0 ? 0 : ceil_div<unsigned>(at.unaligned_head + at.count, local_size);
    return archpolicy::block_scan(Arch{}, shared_.scan, sum.value, job_.append.combine, busy);
  }

  __device__ void finish(const tile& at, optional_total<partial> sum, const partial& exclusive, int stage) const {
    item* all = items(at, stage);
    auto* results = reinterpret_cast<result*>(all);
    if constexpr (!sizes::results_replace_items) results = reinterpret_cast<result*>(buffer(Arch::policy.stages));

    // Each thread scans its packs from its prefix, within shared memory.
    const item* from = all + local_offset();
    result* to = results + local_offset();
    const int begin = at.unaligned_head - local_offset();
    const int end = local_end(at);
    if (threadIdx.x > 0 && end > 0) job_.append(sum, exclusive);
    if (begin <= 0 && end == local_size && sum.exists) {
      // Each load is ahead of the store before it, which the compiler must assume to overlap it.
      using words = packed<item, pack_size>;
      auto next = detail::bits_as<words>(detail::load_widest<pack_size>(from));
#pragma unroll unrolled
      for (int i = 0; i < local_size; i += pack_size) {
        const auto local = detail::bits_as<typename Scanner::items>(next);
        if (i + pack_size < local_size)
          next = detail::bits_as<words>(detail::load_widest<pack_size>(from + i + pack_size));
        detail::store_widest(to + i, job_.scan_whole(Arch{}, sum.value, local));
      }
    } else {
#pragma unroll 1
      for (int i = 0; i < end; i += pack_size) {
        detail::store_widest(to + i,
                             job_.scan(Arch{}, sum, detail::load_widest<pack_size>(from + i), begin - i, end - i));
      }
    }

    // The block stores the tile.
    if constexpr (Scanner::writes_pointer) {
      detail::store_tile<threads, static_cast<copy_method>(Arch::policy.store), bulk_order::shared_memory>(
          Arch{}, job_.out + at.first, results + at.unaligned_head, at.count);
    } else {
      __syncthreads();
      auto out = job_.out;
      const std::int64_t first = at.first + threadIdx.x;
      const result* const local = results + at.unaligned_head + threadIdx.x;
      const int left = at.count - static_cast<int>(threadIdx.x);
      if (at.count == threads * local_size) {
#pragma unroll
        for (int i = 0; i < local_size; ++i) out[first + i * threads] = local[i * threads];
      } else {
#pragma unroll 1
        for (int i = 0; i < left; i += threads) out[first + i] = local[i];
      }
    }
  }

 private:
  __device__ unsigned char* buffer(int stage) const {
    return dynamic_shared_of<tile_sizes<Scanner>>() + stage * (threads * local_size * int{sizeof(item)} + sizes::slack);
  }

  // The tile's first slot. `block_load` keeps the input's offset from a vector.
  __device__ item* items([[maybe_unused]] const tile& at, int stage) const {
    unsigned offset = 0;
    if constexpr (reads_pointer) offset = reinterpret_cast<std::uintptr_t>(job_.in + at.first) % vector_bytes;
    return reinterpret_cast<item*>(buffer(stage) + offset) - at.unaligned_head;
  }

  // Unrolling overlaps the loads from shared memory, at a cost in code and registers that only a few packs are worth.
  static constexpr int unrolled = Packs <= 7 ? Packs : 2;
  static constexpr int local_size = Packs * pack_size;

  __device__ int local_offset() const { return static_cast<int>(threadIdx.x) * local_size; }

  __device__ int local_end(const tile& at) const {
    return at.count == 0 ? 0 : clamp(at.unaligned_head + at.count - local_offset(), 0, local_size);
  }

  storage& shared_;
  const Scanner& job_;
  const batch& shape_;
  loader load_;
  striped_items<decltype(Scanner::in), threads, reads_pointer ? 1 : local_size> arriving_;
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
