// The __global__ function of a family with `run`. It is a template on the family and never on the target: each device
// pass evaluates `select` for itself, so N targets cost N kernels.
#pragma once

#include <archpolicy/dispatch/in_kernel.cuh>
#include <archpolicy/policy/current_policy.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

// Plain code may be assembled for a GPU that cannot hold `min_blocks`, as sm_80's is for sm_86. ptxas would warn, and
// drop the bound.
__host__ __device__ constexpr bool has_portable_bounds(const launch_needs& needs, target t) {
  return needs.min_blocks <= 1 || needs.min_blocks <= blocks_per_sm(t.portable_limits(), needs.threads);
}

// The registers that the bounds leave a thread on the target's own SM. This many can be asked for on any GPU.
__host__ __device__ constexpr int registers_within(const launch_needs& needs, target t) {
  const limits sm = t.limits();
  const int warps = max_of(needs.min_blocks, 1) * ceil_div(needs.threads, warp_size);
  const int warp_registers = sm.regs_per_sm / sm.reg_partitions / ceil_div(warps, sm.reg_partitions);
  return min_of(warp_registers / warp_size / 8 * 8, sm.max_regs_per_thread);
}

template <class T>
struct restricted {
  using type = T;
};
template <class T>
struct restricted<T*> {
  using type = std::conditional_t<std::is_function_v<T>, T*, T* __restrict__>;
};

// Local to the translation unit. With external linkage the linker would keep one file's entry, or under -rdc one file's
// `run`, and the other file would silently launch it with a policy that is not its own.
namespace {

// The `Arch` that `run` gets.
template <class Family>
struct family_arch : current_arch {
  static constexpr typename Family::policy policy = choose<Family>(current_arch::target).policy;
  static constexpr bool has_flat_block = !block_at_launch_or_default<Family>;
};

// Every pass must name the same kernel, so this looks at all the SMs of the build.
template <class Family>
constexpr bool lacks_portable_bounds() {
  if constexpr (ARCHPOLICY_DETAIL_BOUNDS_REGISTERS && has_min_blocks<typename Family::policy>) {
    for (const int compiled : compiled_archs) {
      const target t{{compiled / 10}};
      if (supports<Family>(t) && !has_portable_bounds(detail::needs_of(choose<Family>(t).policy, t), t)) return true;
    }
  }
  return false;
}

// `select` need not give a constant for a plain target, if the build has only its `a` or `f` form.
template <class Family, class = void>
constexpr bool is_bound_by_registers = false;
template <class Family>
constexpr bool is_bound_by_registers<Family, std::enable_if_t<lacks_portable_bounds<Family>()>> = true;

template <class Family>
constexpr bool never_launches_dependently() {
  if constexpr (has_dependent_launch<typename Family::policy>) {
    for (const int compiled : compiled_archs) {
      for (const suffix kind : {suffix::none, suffix::f, suffix::a}) {
        const target t{{compiled / 10}, kind};
        if (supports<Family>(t) && detail::needs_of(choose<Family>(t).policy, t).dependent_launch) return false;
      }
    }
  }
  return true;
}

// `__grid_constant__` cancels `__restrict__`. The loads that `__restrict__` allows are not coherent, and may be moved
// ahead of the wait of a dependent launch, so such a launch goes without it. All passes must agree on the parameters.
template <class Family, class = void>
constexpr bool restricts = false;
template <class Family>
constexpr bool restricts<Family, std::enable_if_t<never_launches_dependently<Family>()>> =
    restrict_pointers_or_default<Family>;

template <class Family>
constexpr int pass_registers = registers_within(pass_needs<Family>, current_arch::target);

}  // namespace

// An attribute cannot depend on a template's arguments, so the entry has four forms. They are static and not in the
// unnamed namespace, which would add some 50 characters to the kernel's name. The driver spends time on each character
// at every launch.
//
// The first statement is unevaluated. In an unnamed namespace, nvcc would warn that the `run` whose signature was read
// is never referenced. The assumption tells the optimiser what launch bounds would have.
#define ARCHPOLICY_DETAIL_ENTRY(NAME, BOUNDS, ...)                                                           \
  template <class Family, unsigned Digest, class... Args>                                                    \
  static __global__ void BOUNDS NAME([[maybe_unused]] __VA_ARGS__... args) {                                 \
    static_cast<void>(noexcept(Family::run(arch<0>{}, args...)));                                            \
    if constexpr (is_compiled<Family>) {                                                                     \
      constexpr launch_needs needs = pass_needs<Family>;                                                     \
      if constexpr (needs.dependent_launch && !needs.waits_in_run) wait_for_previous_kernel(current_arch{}); \
      if constexpr (is_bound_by_registers<Family> && pass_suffix != suffix::a)                               \
        __builtin_assume(threadIdx.x < 1U * needs.threads);                                                  \
      Family::run(family_arch<Family>{}, args...);                                                           \
    }                                                                                                        \
  }
#define ARCHPOLICY_DETAIL_BY_BLOCKS __launch_bounds__(pass_needs<Family>.threads, pass_needs<Family>.min_blocks)
// CUDA forbids both attributes on one kernel. Code for an `a` target runs on no smaller SM.
#if ARCHPOLICY_DETAIL_BOUNDS_REGISTERS && !defined(ARCHPOLICY_DETAIL_PASS_IS_SPECIFIC)
#define ARCHPOLICY_DETAIL_BY_REGISTERS __maxnreg__(pass_registers<Family>)
#else
#define ARCHPOLICY_DETAIL_BY_REGISTERS ARCHPOLICY_DETAIL_BY_BLOCKS
#endif

ARCHPOLICY_DETAIL_ENTRY(entry, ARCHPOLICY_DETAIL_BY_BLOCKS, const ARCHPOLICY_DETAIL_GRID_CONSTANT Args)
ARCHPOLICY_DETAIL_ENTRY(entry_b, ARCHPOLICY_DETAIL_BY_REGISTERS, const ARCHPOLICY_DETAIL_GRID_CONSTANT Args)
ARCHPOLICY_DETAIL_ENTRY(entry_r, ARCHPOLICY_DETAIL_BY_BLOCKS, typename restricted<Args>::type)
ARCHPOLICY_DETAIL_ENTRY(entry_br, ARCHPOLICY_DETAIL_BY_REGISTERS, typename restricted<Args>::type)

#undef ARCHPOLICY_DETAIL_ENTRY
#undef ARCHPOLICY_DETAIL_BY_BLOCKS
#undef ARCHPOLICY_DETAIL_BY_REGISTERS

template <class Family, class... Args>
static const void* entry_of(arguments<Args...>) {
  constexpr bool by_registers = is_bound_by_registers<Family>;
  if constexpr (restricts<Family> && by_registers) {
    return reinterpret_cast<const void*>(&entry_br<Family, digest_of<Family>, Args...>);
  } else if constexpr (restricts<Family>) {
    return reinterpret_cast<const void*>(&entry_r<Family, digest_of<Family>, Args...>);
  } else if constexpr (by_registers) {
    return reinterpret_cast<const void*>(&entry_b<Family, digest_of<Family>, Args...>);
  } else {
    return reinterpret_cast<const void*>(&entry<Family, digest_of<Family>, Args...>);
  }
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
