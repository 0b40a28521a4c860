// From a family to a plan for the current device.
#pragma once

#include <archpolicy/dispatch/entry.cuh>
#include <archpolicy/dispatch/plan.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/policy/sized.cuh>
#include <archpolicy/runtime/null_stream.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Makes a device act as if a block could have only this much shared memory, as on a smaller GPU.
struct shared_cap {
  int bytes = 0x7fffffff;
};

namespace detail {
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
  }
}

/// `prepare`, under the rows of the size class of `count`.
template <class Family>
static plan<Family> prepare_for(long long count, shared_cap cap = {}) {
  return with_size_class<Family>(count, [cap](auto family) { return prepare<decltype(family)>(cap); });
}

ARCHPOLICY_DETAIL_END_NAMESPACE
