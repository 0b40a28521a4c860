// The pages on launches and on moving a kernel.
#include <archpolicy/dispatch.cuh>

struct softmax_tile {
  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return {t.has(archpolicy::feature::redux_int) ? 512 : 256};
  }
};

static __global__ void __launch_bounds__(archpolicy::current_policy<softmax_tile>.threads)
    softmax_rows(const float* in, float* out, int length) {
  constexpr int threads = archpolicy::current_policy<softmax_tile>.threads;
  for (int i = threadIdx.x; i < length; i += threads) out[i] = in[i];  // The page leaves the body out.
}

cudaError_t softmax(const float* in, float* out, int rows, int length, cudaStream_t stream) {
  return archpolicy::prepare<softmax_tile, softmax_rows>().launch(rows, stream, in, out, length);
}

struct fill_tile : softmax_tile {};

template <class Family>
static __global__ void fill(float* x) {
  x[blockIdx.x * archpolicy::current_policy<Family>.threads + threadIdx.x] = 0;
}

constexpr auto kernels = [](auto family) { return fill<decltype(family)>; };

cudaError_t fill_whole_blocks(float* x, long long count, cudaStream_t stream) {
  const auto plan = archpolicy::prepare_for<fill_tile, kernels>(count);
  return plan ? plan.launch(count / plan.policy().threads, stream, x) : plan.status();
}

struct persistent : softmax_tile {
  static constexpr bool block_at_launch = true;

  template <class Arch>
  __device__ static void run(Arch, float*) {}
};

archpolicy::status cooperative(float* x, int bytes, cudaStream_t stream) {
  const auto plan = archpolicy::prepare<persistent>();
  auto blocks = archpolicy::grid(1).with_block(dim3(32, 4)).with_shared_bytes(bytes).with_cooperation();
  blocks.x = plan.blocks_per_sm(blocks) * plan.device().sm_count;
  return plan.launch(blocks, stream, x);
}

cudaError_t with_priority(float* x, int blocks, int priority, cudaStream_t stream) {
  const auto plan = archpolicy::prepare<persistent>();
  cudaLaunchConfig_t config;
  cudaLaunchAttribute attributes[5];
  if (auto checked = plan.configure(blocks, stream, config, attributes); !checked.ok()) return checked;
  attributes[config.numAttrs].id = cudaLaunchAttributePriority;
  attributes[config.numAttrs++].val.priority = priority;
  void* args[] = {&x};
  return cudaLaunchKernelExC(&config, plan.kernel(), args);
}
