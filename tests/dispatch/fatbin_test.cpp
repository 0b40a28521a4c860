// For each fatbin: the model, the probe and the kernel that really ran agree. CTest runs it under each JIT mode.
#include <cuda_runtime_api.h>
#include <doctest/doctest.h>

#include <cstdlib>
#include <utility>

#include "fatbins.hpp"
#include "witness.hpp"

namespace {

auto& fatbins() {
  static std::vector<std::pair<std::string, test::witness_report (*)()>> all;
  return all;
}

archpolicy::jit_mode jit_of_environment() {
  if (std::getenv("CUDA_FORCE_PTX_JIT") != nullptr) return archpolicy::jit_mode::forced;
  return std::getenv("CUDA_DISABLE_PTX_JIT") != nullptr ? archpolicy::jit_mode::disabled
                                                        : archpolicy::jit_mode::allowed;
}

}  // namespace

bool add_fatbin(const char* images, test::witness_report (*observe)()) {
  fatbins().emplace_back(images, observe);
  return true;
}

TEST_CASE("the driver loads what the model says, and a file without an image does not harm the next") {
  cudaDeviceProp card{};
  REQUIRE(cudaGetDeviceProperties(&card, 0) == cudaSuccess);
  const int gpu = card.major * 10 + card.minor;
  REQUIRE(!fatbins().empty());

  for (const char* round : {"first call", "later call"}) {
    for (const auto& fatbin : fatbins()) {
      const std::string expected = test::predict(gpu, fatbin.first, jit_of_environment());
      const test::witness_report report = fatbin.second();
      const std::string line = report.line;
      INFO(std::string(round), " of [", fatbin.first, "]: ", line);
      CHECK(report.last_error == cudaSuccess);
      if (expected == "no image" || expected == "JIT disabled") {
        CHECK(report.error ==
              (expected == "no image" ? cudaErrorNoKernelImageForDevice : cudaErrorJitCompilationDisabled));
        CHECK(line.find(card.name) != std::string::npos);
        CHECK(line.find("compiled for compute_") != std::string::npos);
        CHECK(line.find("code=sm_" + std::to_string(gpu)) != std::string::npos);
      } else {
        CHECK(report.consistent());
        CHECK(std::string(report.seen.code.name().c_str()) == expected);
        CHECK(line.find("image " + expected + ",") != std::string::npos);
      }
    }
  }
}
