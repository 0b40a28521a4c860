// From a family to a plan for the current device.
#pragma once

#include <archpolicy/dispatch/entry.cuh>
#include <archpolicy/dispatch/plan.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/policy/sized.cuh>
#include <archpolicy/runtime/null_stream.hpp>
#include <archpolicy/runtime/per_context.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Makes a device act as if a block could have only this much shared memory, as on a smaller GPU.
struct shared_cap {
  int bytes = 0x7fffffff;
};

namespace detail {

// A family that has failed a static_assert gets this, so that its uses add no more errors.
template <class Policy>
struct mistaken_plan : basic_plan<Policy> {
  template <class... Args>
  archpolicy::status launch(const grid&, cudaStream_t, const Args&...) const;
};

// A kernel that cannot be loaded is reported by its own `prepare`.
ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD inline void load_function(const void* kernel) {
  cudaFuncAttributes unused{};
  if (kernel != nullptr) static_cast<void>(status::from_cuda(cudaFuncGetAttributes(&unused, kernel), ""));
}

namespace {

// It is a template so that a file that prepares nothing holds no probe.
template <class Unused>
constexpr file_facts this_file = {loaded_target<Unused>, per_thread_streams, ARCHPOLICY_DETAIL_ALIGNS_SHARED};

template <class Family>
using unused_for = std::enable_if_t<sizeof(Family) != 0>;

// Fills in all but the entry.
template <class Family>
ARCHPOLICY_DETAIL_COLD void describe_family(target code, kernel_facts& facts) {
  facts.path = path_name<Family>;
  facts.block_at_launch = block_at_launch_or_default<Family>;
  facts.shared_alignment = shared_alignment_or_default<Family>;
  if (!supports<Family>(code)) return;
  const auto chosen = choose<Family>(code);
  facts.policy = new typename Family::policy(chosen.policy);
  facts.from = chosen.from;
  facts.needs = detail::needs_of(chosen.policy, code);
  policy_printer<text>::print(facts.printed_policy, chosen.policy);
}

template <class Family>
ARCHPOLICY_DETAIL_COLD void describe_entry(target code, kernel_facts& facts) {
  facts.entry = entry_of<Family>(arguments_of<Family>{});
  describe_family<Family>(code, facts);
}

// CUDA loads a kernel at its first use, and for that waits until the device is idle. A program that keeps a kernel
// resident therefore makes each call once beforehand. So a call that chooses among kernels must load them all at its
// first use, whatever its size.
template <class Family>
ARCHPOLICY_DETAIL_COLD void load_kernel() {
  if constexpr (is_well_formed<Family>()) load_function(entry_of<Family>(arguments_of<Family>{}));
}

template <class Family>
void load_size_classes() {
  for_each_class<Family>([](auto family) { load_kernel<decltype(family)>(); });
}

template <class Family>
constexpr bool has_one_kernel =
    !classes_of<Family>::are_own &&
    std::is_same_v<family_for<Family, size_class::small_>, family_for<Family, size_class::medium>> &&
    std::is_same_v<family_for<Family, size_class::small_>, family_for<Family, size_class::large>>;

}  // namespace
}  // namespace detail

/// The `plan<Family>` for the current device and for the images of this translation unit. The first call for a device
/// loads the kernel; later ones read a cache. Safe from any thread, and inside a stream capture.
/// The plan's status is declined if the loaded image or the device rules the family out.
template <class Family>
static auto prepare(shared_cap cap = {}) {
  if constexpr (detail::is_well_formed<Family>()) {
    static detail::kernel_slot slot{detail::describe_entry<Family>, &detail::this_file<detail::unused_for<Family>>};
    return plan<Family>(slot, cap.bytes);
  } else if constexpr (detail::has_policy<Family>) {
    return detail::mistaken_plan<typename Family::policy>();
  }
}

/// `prepare`, under the rows of the class of `problem`: a count of items, or what the family's `class_of` takes. The
/// first call in a context loads the kernels of all classes.
template <class Family, class Problem>
static plan<Family> prepare_for(const Problem& problem, shared_cap cap = {}) {
  auto found =
      archpolicy::with_size_class<Family>(problem, [cap](auto family) { return prepare<decltype(family)>(cap); });
  if constexpr (!detail::has_one_kernel<Family>) {
    static detail::per_context loading;
    if (found && !loading.is_done()) {
      detail::load_size_classes<Family>();
      loading.set_done();
    }
  }
  return found;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
