// The main of the tests that need a GPU. Without one it exits with the code that CTest shows as skipped.
#define DOCTEST_CONFIG_IMPLEMENT
#include <cuda_runtime_api.h>
#include <doctest/doctest.h>

#include <cstdio>

int main(int argc, char** argv) {
  int devices = 0;
  if (const cudaError_t code = cudaGetDeviceCount(&devices); code != cudaSuccess) {
    std::printf("skipped: no usable GPU (%s)\n", cudaGetErrorName(code));
    return 77;
  }
  return doctest::Context(argc, argv).run();
}
