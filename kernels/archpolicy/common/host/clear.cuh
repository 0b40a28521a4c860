// Zeroes the counters and flags in scratch, ahead of the kernel that uses them.
#pragma once

#include <archpolicy/common/host/path.cuh>
#include <archpolicy/primitives/pack.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

static inline status clear_by_memset(unsigned char* data, std::size_t bytes, cudaStream_t stream) {
  return status::from_cuda(cudaMemsetAsync(data, 0, bytes, stream), "clearing the scratch");
}

// This kernel lets a dependent launch start at once, which a memset cannot.
struct clear_scratch {
  struct policy {
    int threads;
  };
  static constexpr const char* name = "clear_scratch";

  __host__ __device__ static constexpr policy select(target) { return {256}; }

  template <class Arch>
  __device__ static void run(Arch arch, uint4* vectors, std::int64_t count) {
    archpolicy::release_next_kernel(arch);
    const std::int64_t at = std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x;
    if (at < count) vectors[at] = {};
  }
};

template <class Context, class Clear = clear_scratch>
static void load_clearing() {
  detail::load_kernel<Clear>();
}

// Clears the start of a call's scratch by the quicker method. `next_overlaps` says that a dependent launch follows.
// It is a template so that only a file that calls it holds the kernel.
template <class Context, class Clear = clear_scratch>
static status clear_quickly(unsigned char* data, std::size_t bytes, bool next_overlaps, const Context& ctx) {
  // A memset of up to 4 KiB is quicker than a launch that nothing overlaps, and a longer one is slower. In a graph, any
  // memset takes 2 us longer than a kernel.
  constexpr std::size_t longest_quick_memset = 4096;
  if (bytes <= longest_quick_memset && !next_overlaps && !is_capturing(named_stream(ctx.stream, per_thread_streams)))
    return detail::clear_by_memset(data, bytes, ctx.stream);
  const auto plan = archpolicy::prepare<Clear>();
  if (!plan) return plan.status();
  const auto vectors = ceil_div<std::int64_t>(bytes, vector_bytes);
  return plan.launch(ceil_div<std::int64_t>(vectors, plan.policy().threads), ctx.stream, reinterpret_cast<uint4*>(data),
                     vectors);
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
