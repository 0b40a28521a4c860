// How the blocks of a grid hand each other totals, through scratch that is cleared first.
#pragma once

#include <archpolicy/common/scratch.cuh>
#include <archpolicy/reduce/items.cuh>

namespace archpolicy::kernels_detail {

// Written once. Each 64-bit word holds 32 bits of the value beside a flag, so a reader that sees every flag has the
// value, whatever its size, and neither side needs a fence.
template <class T>
struct mailbox {
  static constexpr int size = (sizeof(T) + 3) / 4;
  static constexpr std::uint64_t flag = std::uint64_t{1} << 32;

  std::uint64_t words[size];

  __device__ void post(const T& value) {
    std::uint32_t parts[size] = {};
    memcpy(parts, static_cast<const void*>(&value), sizeof(T));
#pragma unroll
    for (int i = 0; i < size; ++i) {
      asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(words + i)),
                   "l"(flag | parts[i])
                   : "memory");
    }
  }
};

// One thread's reading of up to `N` consecutive mailboxes, where `N` is a power of two.
template <class T, int N>
class mailbox_reader {
 public:
  // Takes a first look at `count` of them, or at `N` if that is fewer. It does not wait.
  __device__ void start(const mailbox<T>* boxes, int count) {
    boxes_ = boxes;
    count_ = count;
    look();
  }

  // Their total by the tree of `warp_reduce`. Their writers must have started, or this may never return.
  template <class Op>
  __device__ T total(Op op) {
    while (!has_all()) look();
    T values[N] = {};
#pragma unroll
    for (int i = 0; i < N; ++i) {
      std::uint32_t parts[size];
#pragma unroll
      for (int j = 0; j < size; ++j) parts[j] = static_cast<std::uint32_t>(seen_[i * size + j]);
      memcpy(static_cast<void*>(&values[i]), parts, sizeof(T));
    }
    return tree_of<N>(values, count_, op);
  }

 private:
  static constexpr int size = mailbox<T>::size;

  __device__ void look() {
#pragma unroll
    for (int i = 0; i < N * size; ++i) {
      seen_[i] = mailbox<T>::flag;
      if (i / size >= count_) continue;
      asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                   : "=l"(seen_[i])
                   : "l"(__cvta_generic_to_global(boxes_[i / size].words + i % size))
                   : "memory");
    }
  }

  __device__ bool has_all() const {
    std::uint64_t all = mailbox<T>::flag;
#pragma unroll
    for (const std::uint64_t word : seen_) all &= word;
    return all != 0;
  }

  const mailbox<T>* boxes_ = nullptr;
  int count_ = 0;
  std::uint64_t seen_[N * size] = {};
};

// Zeroes scratch, and lets the kernel that uses it start at once.
struct clear_scratch {
  struct policy {
    int threads;
  };
  static constexpr const char* name = "clear_scratch";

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
  if (status got = memory.acquire(vectors * vector_bytes); !got.ok() || memory.is_query()) return got;
  // A memset of up to 4 KiB is quicker than a launch that nothing overlaps, and a longer one is slower.
  if (bytes <= 4096 && !(next.policy().dependent_launch && next.target().has(feature::griddepcontrol))) {
    return status::from_cuda(cudaMemsetAsync(memory.data(), 0, bytes, stream), "clearing the scratch");
  }
  const auto plan = prepare<Clear>();
  if (!plan) return plan.status();
  return plan.launch(ceil_div<std::int64_t>(vectors, plan.policy().threads), stream,
                     reinterpret_cast<uint4*>(memory.data()), vectors);
}

}  // namespace archpolicy::kernels_detail
