// How the blocks of a grid hand each other totals, through scratch that is cleared first.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

// Written once. Each 64-bit word holds 32 bits of the value beside a flag, so a reader that sees every flag has the
// value, whatever its size, and neither side needs a fence.
template <class T>
class mailbox {
 public:
  __device__ void post(const T& value) {
    std::uint32_t parts[size] = {};
    memcpy(parts, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
    for (int i = 0; i < size; ++i) {
      asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(words_ + i), "l"(flag | parts[i]) : "memory");
    }
  }

  // The block that posts here must have started, or this may never return.
  __device__ T await() const {
    std::uint32_t parts[size];
    for (std::uint64_t all = 0; all == 0;) {
      all = flag;
#pragma unroll
      for (int i = 0; i < size; ++i) {
        std::uint64_t word;
        asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(word) : "l"(words_ + i) : "memory");
        parts[i] = static_cast<std::uint32_t>(word);
        all &= word;
      }
#ifdef SCAN_SLEEP
      if (all == 0) __nanosleep(SCAN_SLEEP);
#endif
    }
    T value{};
    memcpy(static_cast<void*>(&value), parts, sizeof(T));
    return value;
  }

 private:
  static constexpr int size = (sizeof(T) + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;

  std::uint64_t words_[size];
};

// Zeroes scratch, and lets the kernel that uses it start at once. That one may read its input before it waits for this
// one: this is an ordinary launch, so all that came before it in the stream has ended.
struct clear_scratch {
  struct policy {
    int threads;
  };
  static constexpr const char* name = "clear_scratch";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::griddepcontrol); }
  __host__ __device__ static constexpr policy select(target) { return {256}; }

  template <class Arch>
  __device__ static void run(Arch arch, uint4* vectors, std::int64_t count) {
    release_next_kernel(arch);
    const std::int64_t at = std::int64_t{blockIdx.x} * Arch::policy.threads + threadIdx.x;
    if (at < count) vectors[at] = {};
  }
};

// Takes `bytes` of scratch and zeroes them ahead of a launch of `next`, whose policy has `dependent_launch`.
template <class Plan, class Clear = clear_scratch>
static status acquire_cleared(scratch& memory, std::int64_t bytes, const Plan& next, cudaStream_t stream) {
  const std::int64_t vectors = ceil_div<std::int64_t>(bytes, vector_bytes);
  if (status got = memory.acquire(vectors * vector_bytes); !got.ok() || memory.is_query() || bytes == 0) return got;
  if (!next.policy().dependent_launch || !Clear::supports(next.target())) {
    return status::from_cuda(cudaMemsetAsync(memory.data(), 0, bytes, stream), "clearing the scratch");
  }
  const auto plan = prepare<Clear>();
  if (!plan) return plan.status();
  return plan.launch(ceil_div<std::int64_t>(vectors, plan.policy().threads), stream,
                     reinterpret_cast<uint4*>(memory.data()), vectors);
}

}  // namespace archpolicy::kernels_detail
