// Links an operator that was compiled to LTO-IR into a kernel at run time, where it is inlined. It does so twice: as a
// cubin, and through the PTX that a GPU newer than the linker would get.
#include <archpolicy/jit.hpp>

#include <cstdio>

#include "jit_operator.h"

namespace jit = archpolicy::jit;

namespace {

constexpr const char* kernel_source = R"(
extern "C" __device__ float combine(float x, float y);

extern "C" __global__ void transform(float* x, float y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i] = combine(x[i], y);
})";

jit::status run(jit::output output) {
  jit::program program;
  cudaKernel_t kernel = nullptr;
  jit::status status = program.load(
      {jit::source("transform.cu", kernel_source), jit::lto_ir("combine", operator_ir, sizeof(operator_ir))},
      {output, {}});
  if (status.ok()) status = program.find("transform", kernel);
  if (!status.ok()) return status;

  int n = 1000;
  float y = 7;
  float* x = nullptr;
  status = jit::status::from_cuda(cudaMallocHost(&x, n * sizeof(float)), "allocate");
  if (!status.ok()) return status;
  for (int i = 0; i < n; ++i) x[i] = static_cast<float>(i);

  void* arguments[] = {&x, &y, &n};
  status = jit::status::from_cuda(cudaLaunchKernel(kernel, (n + 255) / 256, 256, arguments, 0, nullptr), "launch");
  if (status.ok()) status = jit::status::from_cuda(cudaDeviceSynchronize(), "transform");
  for (int i = 0; i < n && status.ok(); ++i) {
    if (x[i] != static_cast<float>(3 * i + 7)) status = jit::status::error(cudaErrorUnknown, "item %d is wrong", i);
  }

  const archpolicy::image image = program.code()->image;
  std::printf("%s for %s: 3 x %d + 7 = %.0f\n", image.kind == archpolicy::image_kind::cubin ? "cubin" : "PTX",
              image.code.name().c_str(), n - 1, x[n - 1]);
  cudaFreeHost(x);
  return status;
}

}  // namespace

int main() {
  for (const jit::output output : {jit::output::best, jit::output::ptx}) {
    const jit::status status = run(output);
    if (!status.ok()) {
      std::printf("%s\n%s", status.message(), status.log().c_str());
      return 1;
    }
  }
}
