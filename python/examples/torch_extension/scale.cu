// The kernel of the extension. Each image of the fatbin is compiled with its own policy.
#include "scale.hpp"

#include <archpolicy/dispatch.cuh>

#include <stdexcept>

struct scale {
  struct policy {
    int threads;
    int items;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return t.has(archpolicy::feature::cp_async) ? policy{256, 8} : policy{128, 4};
  }

  template <class Arch>
  __device__ static void run(Arch, float* x, std::int64_t n, float a) {
    constexpr policy p = Arch::policy;
    for (int j = 0; j < p.items; ++j) {
      const std::int64_t i = (std::int64_t{blockIdx.x} * p.items + j) * p.threads + threadIdx.x;
      if (i < n) x[i] *= a;
    }
  }
};

void launch_scale(float* x, std::int64_t n, float a, cudaStream_t stream) {
  const auto plan = archpolicy::prepare<scale>();
  if (!plan) throw std::runtime_error(plan.explain());
  const archpolicy::status status = plan.launch(archpolicy::blocks_for(n, plan.policy()), stream, x, n, a);
  if (!status.ok()) throw std::runtime_error(status.message());
}
