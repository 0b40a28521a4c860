// Written by archpolicy's tuner. To apply it, include it before the first use of these families.
// A row is {target, type class, size class, policy, gain over the default}.
#pragma once

#include <archpolicy/dispatch.cuh>

#ifndef ARCHPOLICY_TUNING_V1
#error "This tuning has format 1, and needs a newer archpolicy."
#endif

// clang-format off
ARCHPOLICY_TUNING_V1("cub_sort", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_90", "i8", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i32+i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i64", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i64+i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "bf16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f32+i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f64", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f64", "large", "threads=256 items=21", 1.11},
  {"sm_90", "f64+i32", "any", "threads=0 items=0", 1.00})
ARCHPOLICY_TUNING_V1("cub_scan", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_90", "i8", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i8", "medium", "threads=128 items=60", 1.12},
  {"sm_90", "i8", "large", "threads=128 items=140", 1.53},
  {"sm_90", "i8/i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i8/i32", "medium", "threads=128 items=60", 1.14},
  {"sm_90", "i8/i32", "large", "threads=128 items=140", 1.49},
  {"sm_90", "i16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i16", "large", "threads=128 items=126", 1.09},
  {"sm_90", "i16/i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i16/i32", "large", "threads=128 items=126", 1.11},
  {"sm_90", "i32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i64", "any", "threads=0 items=0", 1.00},
  {"sm_90", "i64", "large", "threads=128 items=47", 1.12},
  {"sm_90", "f16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f16", "large", "threads=128 items=94", 1.11},
  {"sm_90", "bf16", "any", "threads=0 items=0", 1.00},
  {"sm_90", "bf16", "large", "threads=128 items=94", 1.11},
  {"sm_90", "f32", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f64", "any", "threads=0 items=0", 1.00},
  {"sm_90", "f64", "large", "threads=128 items=47", 1.15})
ARCHPOLICY_TUNING_V1("cub_reduce", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_90", "i8/i32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i16/i32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i64", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f16", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "bf16", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f64", "any", "threads=0 items=0 vector=0", 1.00})
ARCHPOLICY_TUNING_V1("cub_arg_reduce", "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88",
  {"sm_90", "i8", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i16", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "i64", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f16", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "bf16", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f32", "any", "threads=0 items=0 vector=0", 1.00},
  {"sm_90", "f64", "any", "threads=0 items=0 vector=0", 1.00})
// clang-format on
