// Run-time linking: LTO-IR, PTX or source to a cubin for the GPU at hand, or to PTX where no cubin can be made.
// nvJitLink and NVRTC are opened on first use, so link with the CUDA runtime and -ldl alone. See docs/jit.md.
#pragma once

#include <archpolicy/jit/input.hpp>
#include <archpolicy/jit/link.hpp>
#include <archpolicy/jit/program.hpp>
#include <archpolicy/jit/status.hpp>
