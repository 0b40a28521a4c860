// scale_extension.scale_(x, a) multiplies a CUDA tensor in place.
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/csrc/utils/pybind.h>

#include "scale.hpp"

static void scale_in_place(const at::Tensor& x, float a) {
  TORCH_CHECK(x.is_cuda() && x.is_contiguous() && x.scalar_type() == at::kFloat,
              "scale_ needs a contiguous CUDA tensor of float32");
  if (x.numel() == 0) return;
  const c10::cuda::CUDAGuard guard(x.device());
  launch_scale(x.data_ptr<float>(), x.numel(), a, c10::cuda::getCurrentCUDAStream());
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("scale_", &scale_in_place); }
