// The policy of the paths for long rows.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/common/host/sizing.cuh>
#include <archpolicy/primitives/pack.cuh>
#include <archpolicy/topk/input.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

struct long_row_policy {
  int threads;
  int vectors;       // A thread's share of a tile. It is a power of two, and holds at most 32 items.
  int samples;       // The most items that a thread samples.
  int min_blocks;    // It bounds the registers.
  int shared_bytes;  // The smallest buffer of candidates, on the paths that keep it in shared memory.

  ARCHPOLICY_FIELDS(threads, vectors, samples, min_blocks, shared_bytes);

  // A launch overlaps only those of the same call.
  static constexpr bool dependent_launch = true;
  static constexpr bool waits_in_run = true;
};

// A buffer must hold a row's unaligned head and tail, whatever a stored row says. They take up to 240 bytes.
constexpr int min_buffer(const long_row_policy& p) { return max_of(p.shared_bytes, 256); }

// A thread has a bit of one word for each of its items of a tile.
inline constexpr int max_tile_items = 32;

// Blocks of up to this size get only rows whose candidates are likely to fit, so they do without the long code for
// others.
inline constexpr int small_block_threads = 256;

// It holds the candidates of k = 2,048.
inline constexpr int default_buffer_bytes = 32 * 1024;

// The histograms and the boundary bin take at most this much.
inline constexpr int search_static_bytes = 13 * 1024;

// No block takes more than half of an SM, so that a call can run beside a kernel that stays resident and waits for it.
// This is what that leaves for the buffer, after the KiB that the driver keeps of each block's share.
__host__ __device__ constexpr int largest_buffer(int smem_per_sm) {
  return smem_per_sm / 2 - search_static_bytes - 1024;
}

// A thread needs 64 registers, for the tile that it filters and the one on its way. So an SM holds about 1,024 threads,
// which `blocks` share. Under this rule a block samples at most 4,096 items.
template <class T>
__host__ __device__ constexpr long_row_policy long_row_rule(target t, int blocks, bool has_buffer) {
  const int buffer_bytes = has_buffer ? min_of(default_buffer_bytes, largest_buffer(t.limits().smem_per_sm)) : 0;
  const int threads = min_of(t.limits().regs_per_sm / 64 / blocks, int{max_threads_per_block});
  const int fitting = blocks_per_sm(t.limits(), threads, buffer_bytes + search_static_bytes);
  // A tile has at most 32 items a thread, and items of 8 bytes need twice the registers for their keys. So many of 2
  // bytes would spill in a block that has the code for a large k.
  const bool is_whole = sizeof(T) == 4 || (sizeof(T) == 2 && threads <= small_block_threads);
  const int vectors = is_whole ? streaming_vectors : streaming_vectors / 2;
  return {threads, vectors, min_of(4096 / threads, 8), min_of(blocks, fitting), buffer_bytes};
}

// Beyond one candidate in this many items, reading them again is cheaper than keeping the candidates in scratch.
inline constexpr int items_per_kept_candidate = 6;

template <class Source>
struct long_row_family : path_family {
  using policy = long_row_policy;
  static constexpr int shared_alignment = vector_bytes;
  static constexpr const char* type_class = class_of_source<Source>;
};

template <class T>
std::int64_t tiles_of(const long_row_policy& policy, std::int64_t length) {
  return ceil_div<std::int64_t>(length * sizeof(T), policy.threads * policy.vectors * sizeof(uint4));
}

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
