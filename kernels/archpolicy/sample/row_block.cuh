// What a block of the second launch knows of its row, and its ways to go over it. The block has 256 to 1,024 threads.
// All its sums are of integers, so neither that size nor the order of the work changes a result.
//
// Where there are few rows, each has several blocks. They all take the same steps up to the first read of the logits.
// A long read they divide, and the block that ends it last goes on alone. For a short one, the first block goes on. So
// no block waits for another.
#pragma once

#include <archpolicy/common/device/block_sums.cuh>
#include <archpolicy/common/device/gpu_scope.cuh>
#include <archpolicy/common/device/philox.cuh>
#include <archpolicy/sample/job.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample {

inline constexpr int most_threads = 1024;
inline constexpr int longest_undivided = 256;  // In chunks. A block has half as many in flight.
inline constexpr int no_token = -2;            // Another block of the row has the draw.
inline constexpr int bin_bits = 10;

struct row_storage {
  static constexpr int max_listed = 2048;

  candidates held;
  unsigned chunks[max_listed];
  unsigned bins[1 << bin_bits];
  std::uint64_t totals[2][most_threads / warp_size];
  std::uint64_t seed;
  std::uint64_t offset;
  unsigned listed;
  unsigned counter;
  unsigned found[3];
};

// A warp has so many chunks in flight.
inline constexpr int group_chunks = 4;

// Listed chunks that a warp has read. Those past the list's end have only -inf.
struct chunk_group {
  unsigned chunk;  // Lane i has that of chunk i, and its summary.
  summary before;
  lane_items items[group_chunks];
};

template <class Arch, class T>
struct row_block {
  row_storage& shared;
  row<T> in;
  const summary* summaries;
  unsigned* masses;
  handover* left;
  unsigned part;  // The block's number among the row's `parts`, which are a power of two.
  unsigned parts;
  float greatest = 0;
  unsigned turn = 0;
  bool is_weighed = false;  // The masses are no longer those of the summaries.

  // The mass means nothing in a chunk that lies below the floor.
  __device__ summary summary_of(unsigned chunk) const {
    return {summaries[chunk].greatest, *(is_weighed ? masses + chunk : &summaries[chunk].mass)};
  }

  // It comes before the first read, and returns whether this block is to make that.
  __device__ bool divide(float floor) {
    if (parts == 1) return true;
    unsigned count = 0;
    for (unsigned chunk = threadIdx.x; chunk < in.chunks(); chunk += blockDim.x)
      count += summaries[chunk].greatest >= floor ? 1 : 0;
    if (sum(count) > longest_undivided) return true;
    parts = 1;
    return part == 0;
  }

  // It follows a read and a barrier, and returns whether this block goes on.
  __device__ bool join() {
    if (parts > 1 && !is_last_block_done(&left->blocks_done, parts)) return false;
    part = 0;
    parts = 1;
    return true;
  }

  // `purpose` and `nth` tell the row's draws apart.
  __device__ uint4 random(unsigned purpose, unsigned nth) const {
    const std::uint64_t offset = shared.offset;
    return philox(shared.seed, {static_cast<unsigned>(offset), static_cast<unsigned>(offset >> 32), nth, purpose});
  }

  // Two buffers take turns, so that one collective needs no barrier before the next.
  template <class Count = std::uint64_t>
  __device__ Count* next_buffer() {
    return reinterpret_cast<Count*>(shared.totals[++turn % 2]);
  }
  template <class Count>
  __device__ prefix<Count> scan(Count value) {
    return detail::block_prefix_sum(Arch{}, next_buffer<Count>(), value, blockDim.x / warp_size);
  }
  template <class Count>
  __device__ Count sum(Count value) {
    return detail::block_sum(Arch{}, next_buffer<Count>(), value, blockDim.x / warp_size);
  }
  __device__ std::uint64_t all_max(std::uint64_t value) {
    const auto halves = [](std::uint64_t word) {
      const unsigned high = ~detail::warp_min(Arch{}, static_cast<unsigned>(~word >> 32));
      return std::uint64_t{high} << 32 |
             ~detail::warp_min(Arch{}, word >> 32 == high ? ~static_cast<unsigned>(word) : ~0u);
    };
    std::uint64_t* const buffer = next_buffer();
    value = halves(value);
    if (lane_index() == 0) buffer[warp_index()] = value;
    __syncthreads();
    return halves(lane_index() < blockDim.x / warp_size ? buffer[lane_index()] : 0);
  }

  // Reads its part of the chunks that have a logit of `floor` or more. A warp goes on while `visit(group)` says so. It
  // begins and ends with a barrier.
  template <class Visit>
  __device__ void read_chunks(float floor, Visit visit) const {
    const unsigned count = in.chunks();
#pragma unroll 1
    for (unsigned base = 0; base < count; base += row_storage::max_listed) {
      if (threadIdx.x == 0) shared.listed = 0;
      __syncthreads();
      const unsigned end = min_of<unsigned>(base + row_storage::max_listed, count);
      for (unsigned chunk = base + part + threadIdx.x * parts; chunk < end; chunk += blockDim.x * parts) {
        if (summaries[chunk].greatest >= floor) shared.chunks[atomicAdd(&shared.listed, 1)] = chunk;
      }
      __syncthreads();
      const unsigned listed = shared.listed;
      const unsigned warps = blockDim.x / warp_size;
#pragma unroll 1
      for (unsigned first = warp_index(); warp_uniform(first < listed); first += group_chunks * warps) {
        chunk_group group;
        pack<T, lane_logits> fetched[group_chunks];
        const unsigned nth = first + lane_index() * warps;
        group.chunk = lane_index() < group_chunks && nth < listed ? shared.chunks[nth] : count;
#pragma unroll
        for (int i = 0; i < group_chunks; ++i) fetched[i] = in.fetch(archpolicy::shuffle(group.chunk, i));
        group.before = summary_of(min_of(group.chunk, count - 1));
#pragma unroll
        for (int i = 0; i < group_chunks; ++i) group.items[i] = in.as_floats(fetched[i]);
        if (!visit(group)) break;
      }
      __syncthreads();
    }
  }
};

// The filters that follow top-k.
struct cuts {
  float top_p;
  float floor;  // That of min-p.

  // A token is in the nucleus if the likelier ones weigh less than this. The margin covers the rounding of weights, so
  // no token outside the exact nucleus is drawn.
  __device__ std::uint64_t limit(std::uint64_t total) const {
    return top_p == 1 ? ~std::uint64_t{0} : __float2ull_rz(__ull2float_rz(total) * top_p * (1 - 0x1p-18f));
  }
};

}  // namespace detail::sample
ARCHPOLICY_DETAIL_END_NAMESPACE
