// Families whose policy and paths leave marks in each image's PTX, for images.cmake to read.
#if defined(TEST_FUTURE_ARCH) && defined(__CUDA_ARCH__)
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ TEST_FUTURE_ARCH
#endif

#include <archpolicy/dispatch.cuh>

using archpolicy::feature;
using archpolicy::target;

namespace {

struct everywhere {
  struct policy {
    int threads;
    int min_blocks;
    int shared_bytes;
    bool dependent_launch;
  };

  __host__ __device__ static constexpr policy select(target t) {
    return {512, archpolicy::blocks_per_sm(t.limits(), 512), t.portable_limits().smem_per_block_optin / 8, true};
  }

  template <class Arch>
  __device__ static void run(Arch) {
    asm volatile("// shared_bytes %0" ::"n"(Arch::policy.shared_bytes));
    if constexpr (Arch::target.has(feature::wgmma)) asm volatile("wgmma.fence.sync.aligned;");
  }
};

struct in_clusters {
  struct policy {
    int threads;
    int cluster_size;
  };

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target) { return {64, 2}; }

  template <class Arch>
  __device__ static void run(Arch) {
    asm volatile("barrier.cluster.arrive;");
  }
};

}  // namespace

cudaError_t launch() {
  return archpolicy::first_path([] { return archpolicy::prepare<in_clusters>().launch(2, nullptr); },
                                [] { return archpolicy::prepare<everywhere>().launch(1, nullptr); });
}
