// The main of the tests that need a GPU. On a machine without one it exits with the code that CTest shows as skipped,
// unless ARCHPOLICY_TEST_REQUIRE_GPU is 1. A driver that is there and does not work is always a failure.
// With ARCHPOLICY_TEST_SMS set, all the work goes to a green context of that many SMs.
#define DOCTEST_CONFIG_IMPLEMENT
#include <cuda_runtime_api.h>

#include <cstdlib>
#include <exception>
#include <string>

#include "green_context.hpp"
#include "run_cases.hpp"

int main(int argc, char** argv) try {
  int devices = 0;
  const cudaError_t code = cudaGetDeviceCount(&devices);
  if (code == cudaSuccess) {
    const char* sms = std::getenv("ARCHPOLICY_TEST_SMS");
    if (sms == nullptr) return test::run_cases(argc, argv);
    const test::green_context part(std::stoi(sms));
    if (part.sm_count() == 0) return std::puts("skipped: the card has no such part"), 77;
    part.make_current();
    test::sms_of_part = part.sm_count();
    return test::run_cases(argc, argv);
  }

  int driver = 0;
  cudaDriverGetVersion(&driver);
  const char* required = std::getenv("ARCHPOLICY_TEST_REQUIRE_GPU");
  const bool is_absent = code == cudaErrorNoDevice || code == cudaErrorStubLibrary || driver == 0;
  const bool may_skip = is_absent && (required == nullptr || std::string(required) != "1");
  std::printf("%s: no usable GPU (%s)\n", may_skip ? "skipped" : "failed", cudaGetErrorName(code));
  return may_skip ? 77 : 1;
} catch (const std::exception& error) {
  return std::puts(error.what()), 1;
}
