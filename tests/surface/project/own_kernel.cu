#include <archpolicy/dispatch.cuh>
#include <archpolicy/tune.cuh>

#include "returns.hpp"

using namespace archpolicy;

namespace {

struct without_run {
  struct policy {
    int threads;
    int shared_bytes;
    ARCHPOLICY_FIELDS(threads, shared_bytes);
  };
  static constexpr const char* name = "without_run";
  static constexpr bool block_at_launch = true;
  static constexpr int shared_alignment = 1024;

  __host__ __device__ static constexpr policy select(target) { return {128, 1024}; }
};

struct with_run : without_run {
  static constexpr const char* name = "with_run";
  static constexpr bool restrict_pointers = true;

  template <class Arch>
  __device__ static void run(Arch, float* y, const float* x) {
    *y = *x;
  }
};

__global__ void __launch_bounds__(current_policy<without_run>.threads) own(float* x) {
  constexpr without_run::policy p = current_policy<without_run>;
  x[p.threads] = *dynamic_shared_of<without_run, float>() + *dynamic_shared_of<without_run>();
}

struct thresholds {
  struct policy {
    int longest;
    ARCHPOLICY_FIELDS(longest);
  };
  static constexpr const char* name = "thresholds";

  __host__ __device__ static constexpr policy select(target) { return {1024}; }
};

struct problem {
  long long items() const { return 1; }
};

constexpr without_run::policy space[] = {{64, 1024}};

}  // namespace

static_assert(size_class::small_ == size_class::small);
static_assert(described_device(sm{90}, 132, 1 << 20).sm_count == 132);
static_assert(described_device(sm{90}, 132, 1 << 20, "card").name[0] == 'c');

status launches_own_kernel(float* x, cudaStream_t stream) {
  auto kept = prepare<without_run, own>();
  kept = prepare<without_run, own>(shared_cap{48 * 1024});
  constexpr grid blocks = grid(1).with_block(dim3(32, 2)).with_block(64).with_carveout(50).with_cooperation();
  if (kept.blocks_per_sm(blocks) < kept.max_cluster_size(stream)) return kept.launch(blocks, stream, x);

  cudaLaunchConfig_t config;
  cudaLaunchAttribute attributes[4];
  RETURNS(const void*, kept.kernel());
  if (kept.kernel() != nullptr) return kept.configure(blocks, stream, config, attributes);
  return prepare<with_run>().launch(1, stream, x, x + 1);
}

status tunes_problems(tuner& to) {
  const std::vector<problem> problems(1);
  const auto reset = [](const problem&) {};
  const auto check = [](const problem&) { return true; };
  const auto run = [](auto family, const problem&) { return prepare<decltype(family)>().status(); };
  if (status outcome = tune<with_run, space>(to, problems, reset, run, check); !outcome.ok()) return outcome;

  const auto suits = [](thresholds::policy p, const problem& each) { return each.items() <= p.longest ? 1u : 0u; };
  return tune_paths<thresholds>(
      to, problems, 2, suits, reset, [](int, const problem&) { return status(); }, check);
}
