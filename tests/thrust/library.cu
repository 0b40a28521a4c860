// A shared library with a CUDA runtime and a pool of its own, as a Python extension is.
#include <archpolicy/thrust.cuh>

extern "C" __attribute__((visibility("default"))) void use_scratch(std::ptrdiff_t bytes) {
  auto policy = archpolicy::par;
  const auto scratch = thrust::get_temporary_buffer<char>(policy, bytes);
  thrust::return_temporary_buffer(policy, scratch.first, scratch.second);
}
