// A family whose policy differs on every target, and whose kernel writes down what it was compiled for.
#pragma once

#include <archpolicy/dispatch.cuh>

#include "witness.hpp"

namespace test {

struct witness {
  struct policy {
    int threads;
  };

  __host__ __device__ static constexpr policy select(archpolicy::target t) {
    return {t.sm.number * 3 + static_cast<int>(t.suffix)};
  }

  // Never inlined, so that a linker that merges two files' copies shows.
  template <class Arch>
  __device__ __noinline__ static void run(Arch, sighting* seen) {
    constexpr archpolicy::target code = Arch::target;
    if (threadIdx.x == 0) *seen = {code, Arch::policy.threads, static_cast<int>(blockDim.x)};
  }
};

static witness_report observe(const archpolicy::plan<witness>& plan) {
  witness_report report;
  sighting* seen = nullptr;
  archpolicy::status status = plan.status();
  if (status.ok()) status = archpolicy::status::from_cuda(cudaMalloc(&seen, sizeof(sighting)), "cudaMalloc");
  if (status.ok()) status = plan.launch(1, nullptr, seen);
  if (status.ok()) {
    status = archpolicy::status::from_cuda(cudaMemcpy(&report.seen, seen, sizeof(sighting), cudaMemcpyDefault), "copy");
  }
  report.error = status.code();
  report.last_error = cudaGetLastError();
  std::snprintf(report.line, sizeof(report.line), "%s", status.ok() ? plan.explain() : status.message());
  report.probed = plan.target();
  report.planned_threads = plan.policy().threads;
  cudaFree(seen);
  return report;
}

}  // namespace test
