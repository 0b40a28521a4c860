// One family: each image of the fatbin gets its own policy, and the host launches with the one that runs.
#include <archpolicy/dispatch.cuh>

#include <cstdio>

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

int main() {
  auto plan = archpolicy::prepare<scale>();
  std::puts(plan.explain());  // The device, image and policy, or why there is no plan.
  const std::int64_t n = 10000;
  float* x = nullptr;
  if (!plan || cudaMallocHost(&x, n * sizeof(float)) != cudaSuccess) return 1;
  for (int i = 0; i < n; ++i) x[i] = static_cast<float>(i);
  auto status = plan.launch(archpolicy::blocks_for(n, plan.policy()), nullptr, x, n, 2.0f);
  if (status.ok()) status = archpolicy::status::from_cuda(cudaDeviceSynchronize(), "scale");
  std::printf("%s: 2 x 9999 = %.0f\n", status.message(), x[9999]);
  return cudaFreeHost(x) == cudaSuccess && status.ok() ? 0 : 1;
}
