// What the host expected of one launch, and what the kernel saw.
#pragma once

#include <archpolicy/arch.hpp>

namespace test {

struct sighting {
  archpolicy::target code;  // Of the kernel that ran.
  int policy_threads;       // Of the policy that it was compiled with.
  int block_threads;
};

struct witness_report {
  int error = 0;       // A cudaError_t.
  int last_error = 0;  // What cudaGetLastError gave afterwards.
  char line[512] = "";
  archpolicy::target probed{};
  int planned_threads = 0;
  sighting seen{};

  // Whether the kernel that ran is the one that the plan describes.
  [[nodiscard]] bool consistent() const {
    return error == 0 && last_error == 0 && seen.code == probed && seen.policy_threads == planned_threads &&
           seen.block_threads == planned_threads;
  }
};

}  // namespace test
