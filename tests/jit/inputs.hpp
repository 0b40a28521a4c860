// Code for the tests to link.
#pragma once

#include <doctest/doctest.h>

#include <archpolicy/jit.hpp>

#include <cstdio>

namespace test {

namespace jit = archpolicy::jit;

// Writes op(41) and the target that it was compiled for.
inline jit::input kernel() {
  return jit::source("kernel.cu", R"(
      extern "C" __device__ int op(int);
      extern "C" __global__ void apply(int* out) { out[0] = op(41), out[1] = __CUDA_ARCH__; })");
}

inline jit::input op_source(const std::string& expression) {
  return jit::source("op.cu", "extern \"C\" __device__ int op(int x) { return " + expression + "; }");
}

// The kernel of row_sum.cuh, with the library's headers on NVRTC's path.
inline jit::input row_sum(const std::string& flag = "-std=c++17") {
  return jit::source("row_sum.cu", "#include <row_sum.cuh>", {flag, NVRTC_INCLUDE_FLAGS});
}

// An op that gives x + 1.
inline jit::input op_ptx(const std::string& target) {
  return jit::ptx("op.ptx", "// not .target sm_121\n/* nor\n.target sm_121 */.version 8.7\r\n.target\t" + target + R"(
      .address_size 64
      .visible .func (.param .b32 result) op(.param .b32 x) {
        .reg .b32 r;
        ld.param.u32 r, [x];
        add.s32 r, r, 1;
        st.param.b32 [result], r;
        ret;
      })");
}

// What nvcc made of op.cu in the working directory: an op that gives the __CUDA_ARCH__ of its variant.
inline jit::input op_lto_ir(const std::string& name) {
  std::FILE* file = std::fopen(name.c_str(), "rb");
  REQUIRE(file != nullptr);
  std::string bytes(1 << 16, '\0');
  bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  std::fclose(file);
  return jit::lto_ir(name, bytes.data(), bytes.size());
}

inline bool contains(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

inline void require_ok(const jit::status& status) {
  REQUIRE_MESSAGE(status.ok(), doctest::String((status.message() + ("\n" + status.log())).c_str()));
}

}  // namespace test
