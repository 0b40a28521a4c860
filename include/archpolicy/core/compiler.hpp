// Every test of the compiler and the system. No other file reads their macros.
#pragma once

#include <archpolicy/version.hpp>

/// `__host__ __device__` under a CUDA compiler, and nothing under any other.
#if defined(__CUDACC__)
#define ARCHPOLICY_HOST_DEVICE __host__ __device__
#else
#define ARCHPOLICY_HOST_DEVICE
#endif

// NVRTC compiles device code alone. It has no standard library, and refuses a function without `__device__`. So
// CONSTEXPR is for what runs at compile time or on the host, and that NVRTC must see too.
#if defined(__CUDACC_RTC__)
#define ARCHPOLICY_DETAIL_HAS_HOST 0
#define ARCHPOLICY_DETAIL_RTC_DEVICE __device__
#else
#define ARCHPOLICY_DETAIL_HAS_HOST 1
#define ARCHPOLICY_DETAIL_RTC_DEVICE
#endif
#define ARCHPOLICY_DETAIL_CONSTEXPR ARCHPOLICY_DETAIL_RTC_DEVICE constexpr

// OWN_RUNTIME: by default each shared library links a CUDA runtime of its own, with its own kernels and last error. So
// an inline function that calls the runtime must not be replaced by another library's copy.
// COLD keeps the making of a message out of the code that a launch runs through.
// NOINLINE keeps code that all families share from being compiled again for each.
// RELEASE_TAG marks a type that libraries hand each other. The mangled name of a function holds its parameters' types
// but not its result's, unless that type has a tag. MSVC mangles the result's type in any case.
#if defined(_MSC_VER)
#define ARCHPOLICY_DETAIL_COLD
#define ARCHPOLICY_DETAIL_NOINLINE __declspec(noinline)
#define ARCHPOLICY_DETAIL_RELEASE_TAG
#else
#define ARCHPOLICY_DETAIL_COLD __attribute__((cold, noinline))
#define ARCHPOLICY_DETAIL_NOINLINE __attribute__((noinline))
#define ARCHPOLICY_DETAIL_RELEASE_TAG __attribute__((abi_tag(ARCHPOLICY_DETAIL_RELEASE)))
#endif
#if defined(_WIN32)
#define ARCHPOLICY_DETAIL_WINDOWS 1
#define ARCHPOLICY_DETAIL_OWN_RUNTIME
#else
#define ARCHPOLICY_DETAIL_WINDOWS 0
#define ARCHPOLICY_DETAIL_OWN_RUNTIME __attribute__((visibility("hidden")))
#endif

// PRINTF marks a cold function whose format the compiler checks. MinGW's plain `printf` kind knows no "%zu" or "%jd".
#if defined(_MSC_VER)
#define ARCHPOLICY_DETAIL_PRINTF(FORMAT, FIRST)
#elif defined(__MINGW32__) && !defined(__clang__)
#define ARCHPOLICY_DETAIL_PRINTF(FORMAT, FIRST) __attribute__((cold, noinline, format(gnu_printf, FORMAT, FIRST)))
#else
#define ARCHPOLICY_DETAIL_PRINTF(FORMAT, FIRST) __attribute__((cold, noinline, format(printf, FORMAT, FIRST)))
#endif

#define ARCHPOLICY_DETAIL_QUOTE_TOKENS(...) #__VA_ARGS__
#define ARCHPOLICY_DETAIL_QUOTE(...) ARCHPOLICY_DETAIL_QUOTE_TOKENS(__VA_ARGS__)

// These turn one of nvcc's warnings off, and on again.
#if defined(__NVCC_DIAG_PRAGMA_SUPPORT__)
#define ARCHPOLICY_DETAIL_SUPPRESS(NUMBER) \
  _Pragma("nv_diagnostic push") _Pragma(ARCHPOLICY_DETAIL_QUOTE(nv_diag_suppress NUMBER))
#define ARCHPOLICY_DETAIL_RESTORE _Pragma("nv_diagnostic pop")
#else
#define ARCHPOLICY_DETAIL_SUPPRESS(NUMBER)
#define ARCHPOLICY_DETAIL_RESTORE
#endif

// It stands before a `__host__ __device__` template whose calls of host functions are dead code on the device.
#if defined(__NVCC__)
#define ARCHPOLICY_DETAIL_UNCHECKED _Pragma("nv_exec_check_disable")
#else
#define ARCHPOLICY_DETAIL_UNCHECKED
#endif

// `#pragma unroll COUNT`, for a loop of warp instructions or `asm volatile` whose length may be a run-time value. Clang
// does not unroll such a loop, and would warn.
#if defined(__clang__) && defined(__CUDA__)
#define ARCHPOLICY_DETAIL_TRY_UNROLL(COUNT)
#else
#define ARCHPOLICY_DETAIL_TRY_UNROLL(COUNT) _Pragma(ARCHPOLICY_DETAIL_QUOTE(unroll COUNT))
#endif

// On clang's code, ptxas can run out of predicate registers if an unrolled `asm` statement declares some.
#if defined(__clang__) && defined(__CUDA__)
#define ARCHPOLICY_DETAIL_ASM_HAS_PREDICATES 0
#else
#define ARCHPOLICY_DETAIL_ASM_HAS_PREDICATES 1
#endif

// ARCH_LIST holds the virtual architectures of this file, as 800 or 900. It is not defined for a host compiler, or by
// clang before 22.
#if defined(__CUDACC__) && defined(__CUDA_ARCH_LIST__)
#define ARCHPOLICY_DETAIL_ARCH_LIST __CUDA_ARCH_LIST__
#endif

// CUDA_VERSION is the toolkit's, as 1300. Clang has it from <cuda.h>, which it includes by itself.
#if defined(__clang__) && defined(__CUDA__)
#define ARCHPOLICY_DETAIL_CUDA_VERSION (CUDA_VERSION / 1000 * 100 + CUDA_VERSION % 1000 / 10)
#define ARCHPOLICY_DETAIL_COMPILER                                               \
  "clang " ARCHPOLICY_DETAIL_QUOTE(__clang_major__) "." ARCHPOLICY_DETAIL_QUOTE( \
      __clang_minor__) "." ARCHPOLICY_DETAIL_QUOTE(__clang_patchlevel__)
#elif defined(__CUDACC__)
#define ARCHPOLICY_DETAIL_CUDA_VERSION (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__)
#define ARCHPOLICY_DETAIL_COMPILER                                                   \
  "nvcc " ARCHPOLICY_DETAIL_QUOTE(__CUDACC_VER_MAJOR__) "." ARCHPOLICY_DETAIL_QUOTE( \
      __CUDACC_VER_MINOR__) "." ARCHPOLICY_DETAIL_QUOTE(__CUDACC_VER_BUILD__)
#endif

// PASS_SM is the SM of this device pass, or 0 in the host pass.
#if defined(__CUDA_ARCH__)
#define ARCHPOLICY_DETAIL_PASS_SM (__CUDA_ARCH__ / 10)
#else
#define ARCHPOLICY_DETAIL_PASS_SM 0
#endif

// Before nvcc 12.9 and clang 23, an `a` target shows only in its own FEAT macro.
#if defined(__CUDA_ARCH_SPECIFIC__) || defined(__CUDA_ARCH_FEAT_SM90_ALL) || defined(__CUDA_ARCH_FEAT_SM100_ALL) || \
    defined(__CUDA_ARCH_FEAT_SM101_ALL) || defined(__CUDA_ARCH_FEAT_SM103_ALL) ||                                   \
    defined(__CUDA_ARCH_FEAT_SM110_ALL) || defined(__CUDA_ARCH_FEAT_SM120_ALL) || defined(__CUDA_ARCH_FEAT_SM121_ALL)
#define ARCHPOLICY_DETAIL_PASS_SUFFIX a
#define ARCHPOLICY_DETAIL_PASS_IS_SPECIFIC
#elif defined(__CUDA_ARCH_FAMILY_SPECIFIC__)
#define ARCHPOLICY_DETAIL_PASS_SUFFIX f
#else
#define ARCHPOLICY_DETAIL_PASS_SUFFIX none
#endif

// These are for messages. That of a static_assert must be a literal.
#define ARCHPOLICY_DETAIL_ARCH_MACRO "__CUDA_ARCH__"
#define ARCHPOLICY_DETAIL_PASS "the target with __CUDA_ARCH__ " ARCHPOLICY_DETAIL_QUOTE(__CUDA_ARCH__)

#if ARCHPOLICY_DETAIL_PASS_SM >= 70
#define ARCHPOLICY_DETAIL_GRID_CONSTANT __grid_constant__
#else
#define ARCHPOLICY_DETAIL_GRID_CONSTANT
#endif

// The flags of this file that a launch depends on. Under -rdc and -G, nvlink and ptxas ignore the alignment of dynamic
// shared memory. Clang has no macro that says whether it runs ptxas as -G does.
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#define ARCHPOLICY_DETAIL_PER_THREAD_STREAMS true
#else
#define ARCHPOLICY_DETAIL_PER_THREAD_STREAMS false
#endif
#if defined(__CUDACC_RDC__) || defined(__CUDACC_DEBUG__) || (defined(__clang__) && defined(__CUDA__))
#define ARCHPOLICY_DETAIL_ALIGNS_SHARED false
#else
#define ARCHPOLICY_DETAIL_ALIGNS_SHARED true
#endif

// Under -G with -rdc, each device function gets its registers alone, and nvlink refuses a kernel whose bounds allow
// fewer.
#if defined(__CUDACC_RDC__) && defined(__CUDACC_DEBUG__)
#define ARCHPOLICY_DETAIL_LINKS_BOUNDED_KERNELS false
#else
#define ARCHPOLICY_DETAIL_LINKS_BOUNDED_KERNELS true
#endif

// Whether the compiler has `__maxnreg__`.
#if defined(__NVCC__)
#define ARCHPOLICY_DETAIL_BOUNDS_REGISTERS 1
#else
#define ARCHPOLICY_DETAIL_BOUNDS_REGISTERS 0
#endif

// See `is_host_code`. A later nvcc might refuse that test, so it is only for the versions that the matrix tries.
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__CUDA_ARCH__) && ARCHPOLICY_DETAIL_CUDA_VERSION <= 1305
#define ARCHPOLICY_DETAIL_VOIDS_DEVICE_RESULTS 1
#else
#define ARCHPOLICY_DETAIL_VOIDS_DEVICE_RESULTS 0
#endif

// Whether a function lacks `__device__`. Only nvcc's imitation of GCC can tell, and under
// --expt-relaxed-constexpr it does not matter. `CONTROL` is one that has it, in case some release cannot tell after
// all.
#if defined(__NVCC__) && defined(__CUDA_ARCH__) && !defined(__CUDACC_RELAXED_CONSTEXPR__) && !defined(__clang__) && \
    defined(__GNUC__) && __GNUC__ >= 9
#define ARCHPOLICY_DETAIL_IS_HOST_ONLY(FUNCTION, CONTROL) \
  (__builtin_has_attribute(CONTROL, device) && !__builtin_has_attribute(FUNCTION, device))
#else
#define ARCHPOLICY_DETAIL_IS_HOST_ONLY(FUNCTION, CONTROL) false
#endif

// The state space of a bulk copy into the block's own shared memory. For sm_120, `shared::cluster` becomes a call into
// the driver, but older toolkits know no other.
#if defined(ARCHPOLICY_DETAIL_CUDA_VERSION) && ARCHPOLICY_DETAIL_CUDA_VERSION >= 1208
#define ARCHPOLICY_DETAIL_OWN_SHARED "shared::cta"
#else
#define ARCHPOLICY_DETAIL_OWN_SHARED "shared::cluster"
#endif
