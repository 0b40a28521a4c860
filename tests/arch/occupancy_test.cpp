// The limits and the occupancy function against the toolkit's own calculator.
#include <cuda_occupancy.h>
#include <doctest/doctest.h>

#include <archpolicy/arch.hpp>

#include <random>

namespace {

// The calculator is told the sizes. It knows the block limit, the granularities and the partitions by itself.
cudaOccDeviceProp properties_of(archpolicy::sm gpu) {
  const archpolicy::limits limits = archpolicy::limits_of(gpu);
  cudaOccDeviceProp p;
  p.computeMajor = gpu.number / 10;
  p.computeMinor = gpu.number % 10;
  p.maxThreadsPerBlock = archpolicy::max_threads_per_block;
  p.maxThreadsPerMultiprocessor = limits.max_threads_per_sm;
  p.regsPerBlock = limits.regs_per_block;
  p.regsPerMultiprocessor = limits.regs_per_sm;
  p.warpSize = archpolicy::warp_size;
  p.sharedMemPerBlock = std::size_t{48} * 1024;
  p.sharedMemPerMultiprocessor = limits.smem_per_sm;
  p.numSms = 1;
  p.sharedMemPerBlockOptin = limits.smem_per_block_optin;
  p.reservedSharedMemPerBlock = limits.reserved_smem_per_block;
  return p;
}

// -1 for a GPU that the calculator does not know.
int calculated(const cudaOccDeviceProp& p, int threads, int shared_bytes, int registers) {
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = archpolicy::max_threads_per_block;
  kernel.numRegs = registers;
  kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  kernel.maxDynamicSharedSizeBytes = p.sharedMemPerBlockOptin;
  const cudaOccDeviceState state;
  cudaOccResult result{};
  const cudaOccError error =
      cudaOccMaxActiveBlocksPerMultiprocessor(&result, &p, &kernel, &state, threads, shared_bytes);
  return error == CUDA_OCC_SUCCESS ? result.activeBlocksPerMultiprocessor : -1;
}

}  // namespace

TEST_CASE("blocks_per_sm agrees with cuda_occupancy.h") {
  std::mt19937 random(1);
  const auto up_to = [&](int most) { return std::uniform_int_distribution<int>(0, most >> random() % 6)(random); };
  int compared = 0;
  for (int row = 0; row < archpolicy::known_sm_count; ++row) {
    const archpolicy::sm gpu = archpolicy::known_sm(row);
    const archpolicy::limits limits = archpolicy::limits_of(gpu);
    const cudaOccDeviceProp p = properties_of(gpu);
    INFO("sm_", gpu.number);
    if (calculated(p, 32, 0, 0) < 0) {
      MESSAGE("cuda_occupancy.h does not know this GPU");
      continue;
    }
    ++compared;
    CHECK(calculated(p, 32, 0, 0) == limits.max_blocks_per_sm);
    CHECK(limits.smem_per_block_optin + limits.reserved_smem_per_block <= limits.smem_per_sm);

    // From Volta on it knows the carve-outs too, and ours must be the largest.
    if (archpolicy::target{gpu}.has(archpolicy::feature::match_sync)) {
      std::size_t size = limits.smem_per_sm;
      CHECK(cudaOccAlignUpShmemSizeVoltaPlus(&size, &p) == CUDA_OCC_SUCCESS);
      CHECK(size == limits.smem_per_sm);
      ++size;
      CHECK(cudaOccAlignUpShmemSizeVoltaPlus(&size, &p) != CUDA_OCC_SUCCESS);
    }

    for (int i = 0; i < 5000; ++i) {
      const int threads = 1 + up_to(1023);
      const int shared_bytes = up_to(limits.smem_per_block_optin + 2048);
      const int registers = up_to(255);
      INFO(threads, " threads, ", shared_bytes, " bytes, ", registers, " registers");
      REQUIRE(archpolicy::blocks_per_sm(limits, threads, shared_bytes, registers) ==
              calculated(p, threads, shared_bytes, registers));
    }
  }
  CHECK(compared >= 14);
}
