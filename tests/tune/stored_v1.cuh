// A header of format 1, as the first release wrote it. Users hold such files: every later release must open this one,
// so it is never edited.
#pragma once

#include <archpolicy/dispatch.cuh>

#ifndef ARCHPOLICY_TUNING_V1
#error "This tuning has format 1, and needs a newer archpolicy."
#endif

// clang-format off
ARCHPOLICY_TUNING_V1("stored", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_90a", "f32", "any", "threads=512 items=2", 1.10},
  {"sm_90a", "f32", "medium", "threads=1024 items=4", 1.20},
  {"sm_90a", "f32", "large", "threads=1024 items=4", 1.25},
  {"sm_90a", "f64", "any", "threads=64 items=1", 1.05})
ARCHPOLICY_TUNING_V1("unnamed fields", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_80", "", "any", "96 -3 1", 1.10})
// clang-format on
