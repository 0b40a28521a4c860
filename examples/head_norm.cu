// RMS norm of each attention head, in place, as a kernel of your own under a policy. A block is two-dimensional: a warp
// along x for one head, and as many heads along y as the policy's threads allow. The type and the head size are chosen
// at run time.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/primitives.cuh>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

using archpolicy::current_arch;
using archpolicy::feature;
using archpolicy::warp_size;

struct head_norm {
  struct policy {
    int threads;
    bool dependent_launch;
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(threads, dependent_launch);
  };
  static constexpr const char* name = "head_norm";
  static constexpr bool block_at_launch = true;

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return {t.limits().max_threads_per_sm >= 2048 ? 256 : 128, t.has(feature::griddepcontrol)};
  }
};

// PyTorch's flags forbid the implicit conversions of 16-bit floats.
__host__ __device__ inline float widen(__half value) { return __half2float(value); }
__host__ __device__ inline float widen(__nv_bfloat16 value) { return __bfloat162float(value); }
__host__ __device__ inline void assign(__half& to, float value) { to = __float2half(value); }
__host__ __device__ inline void assign(__nv_bfloat16& to, float value) { to = __float2bfloat16(value); }

// `x` is not `const __restrict__`, since the kernel ahead may still be writing it when this one starts.
template <class T, int HeadSize>
static __global__ void __launch_bounds__(archpolicy::current_policy<head_norm>.threads)
    head_norm_kernel(T* x, const T* __restrict__ weight, int heads) {
  constexpr head_norm::policy p = archpolicy::current_policy<head_norm>;
  constexpr int items = HeadSize / warp_size;
  const long long head = static_cast<long long>(blockIdx.x) * blockDim.y + threadIdx.y;
  if (head >= heads) return;
  T* const own = x + head * HeadSize + threadIdx.x * items;

  archpolicy::pack<T, items> weights;
  archpolicy::pack<T, items> values;
  if constexpr (p.dependent_launch) {
    // From Hopper on, the weights come while the kernel ahead still runs, and the next one may start likewise.
    weights = archpolicy::load_pack<items>(weight + threadIdx.x * items);
    archpolicy::wait_for_previous_kernel(current_arch{});
    archpolicy::release_next_kernel(current_arch{});
    values = archpolicy::load_pack<items>(own);
  } else {
    values = archpolicy::load_pack<items>(own);
    weights = archpolicy::load_pack<items>(weight + threadIdx.x * items);
  }

  float squares = 0;
  for (const T value : values.items) squares += widen(value) * widen(value);
  squares = archpolicy::shuffle(archpolicy::warp_reduce(current_arch{}, squares, archpolicy::plus{}), 0);
  const float scale = rsqrtf(squares / HeadSize + 1e-6f);
  for (int i = 0; i < items; ++i) assign(values[i], widen(values[i]) * scale * widen(weights[i]));
  archpolicy::store_pack(own, values);
}

template <class T, int HeadSize>
static archpolicy::status launch(void* x, const void* weight, int heads, cudaStream_t stream) {
  const auto plan = archpolicy::prepare<head_norm, head_norm_kernel<T, HeadSize>>();
  if (!plan) return plan.status();
  const int heads_per_block = std::clamp(heads, 1, plan.policy().threads / warp_size);
  const archpolicy::grid blocks((heads + heads_per_block - 1LL) / heads_per_block);
  return plan.launch(blocks.with_block(dim3(warp_size, heads_per_block)), stream, static_cast<T*>(x),
                     static_cast<const T*>(weight), heads);
}

enum class dtype { f16, bf16 };

archpolicy::status normalise_heads(dtype type, int head_size, void* x, const void* weight, int heads,
                                   cudaStream_t stream) {
  const auto with_type = [&](auto item) {
    using T = decltype(item);
    if (head_size == 64) return launch<T, 64>(x, weight, heads, stream);
    if (head_size == 128) return launch<T, 128>(x, weight, heads, stream);
    if (head_size == 256) return launch<T, 256>(x, weight, heads, stream);
    return archpolicy::status::error(cudaErrorInvalidValue, "no kernel has a head size of %d", head_size);
  };
  return type == dtype::f16 ? with_type(__half{}) : with_type(__nv_bfloat16{});
}

// The weights follow the heads in one array.
template <class T>
static bool agrees_with_cpu(dtype type, int head_size) {
  constexpr int heads = 37;
  const int size = heads * head_size;
  std::vector<T> before(size + head_size);
  for (std::size_t i = 0; i < before.size(); ++i) assign(before[i], std::sin(static_cast<float>(i)));
  std::vector<T> after(size);

  T* x = nullptr;
  cudaMalloc(&x, before.size() * sizeof(T));
  cudaMemcpy(x, before.data(), before.size() * sizeof(T), cudaMemcpyDefault);
  const archpolicy::status done = normalise_heads(type, head_size, x, x + size, heads, nullptr);
  bool agrees = cudaMemcpy(after.data(), x, size * sizeof(T), cudaMemcpyDefault) == cudaSuccess && done.ok();
  cudaFree(x);

  for (int first = 0; first < size; first += head_size) {
    float squares = 0;
    for (int i = 0; i < head_size; ++i) squares += std::pow(widen(before[first + i]), 2.0f);
    for (int i = 0; i < head_size; ++i) {
      const float product = widen(before[first + i]) * widen(before[size + i]);
      agrees &= std::abs(product / std::sqrt(squares / head_size) - widen(after[first + i])) < 0.01f;
    }
  }
  std::printf("%s\n%s, head size %d: %s the CPU\n", done.ok() ? done.explain() : done.message(),
              type == dtype::f16 ? "f16" : "bf16", head_size, agrees ? "agrees with" : "DIFFERS from");
  return agrees;
}

int main() {
  if (archpolicy::device gpu; !archpolicy::current_device(gpu).ok()) {
    return std::puts(archpolicy::current_device(gpu).message()), 0;
  }
  for (const int head_size : {64, 128, 256}) {
    if (!agrees_with_cpu<__half>(dtype::f16, head_size) || !agrees_with_cpu<__nv_bfloat16>(dtype::bf16, head_size)) {
      return 1;
    }
  }
}
