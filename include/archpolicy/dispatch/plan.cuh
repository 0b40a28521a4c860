// A kernel and its policy, kept together.
#pragma once

#include <archpolicy/dispatch/loaded_kernel.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

template <class Policy>
struct loaded_family {
  loaded_kernel kernel;
  Policy policy{};
};

struct plan_maker;

template <class Policy, class Arguments>
class ARCHPOLICY_DETAIL_RELEASE_TAG basic_plan;

// It has external linkage and names nothing that is local to a translation unit, so a plan that is carried into another
// file, or made by an inline function that the linker merged, still launches its own kernel under its own policy.
template <class Policy, class... Args>
class ARCHPOLICY_DETAIL_RELEASE_TAG basic_plan<Policy, arguments<Args...>> {
 public:
  /// A plan that cannot launch, to assign a prepared one to.
  basic_plan() : status_(archpolicy::status::error(cudaErrorInvalidValue, "this plan was never prepared")) {}

  /// Whether the plan can launch. If not, `status()` says why.
  explicit operator bool() const { return status_.ok(); }
  archpolicy::status status() const { return status_; }

  /// The policy that the loaded image was compiled with, that image's target, and the device.
  const Policy& policy() const { return loaded_->policy; }
  archpolicy::target target() const { return loaded_->kernel.code; }
  const archpolicy::device& device() const { return loaded_->kernel.gpu; }

  /// Blocks resident on one SM, and the largest cluster (1 without clusters), under the policy's shared memory.
  int blocks_per_sm() const { return loaded_->kernel.blocks_per_sm; }
  int max_cluster_size() const { return loaded_->kernel.max_cluster_size; }

  /// The most dynamic shared memory that a launch may ask for.
  int max_shared_bytes() const { return shared_cap_ - loaded_->kernel.static_shared_bytes; }

  /// One line: device, loaded target, path, policy, and whether it was measured or derived. Or why there is no plan.
  const char* explain() const { return status_.ok() ? loaded_->kernel.explanation.c_str() : status_.message(); }

  /// Launches `run(Arch, args...)` on the device that the plan was prepared for, which must be current.
  /// An empty grid succeeds and launches nothing.
  [[nodiscard]] archpolicy::status launch(const grid& blocks, cudaStream_t stream, const Args&... args) const {
    if (!status_.ok()) return status_;
    void* pointers[] = {const_cast<void*>(static_cast<const void*>(&args))..., nullptr};
    const loaded_kernel& kernel = loaded_->kernel;
    return (kernel.*kernel.launch)(blocks, stream, pointers, shared_cap_);
  }

 private:
  friend struct plan_maker;

  basic_plan(const archpolicy::status& outcome, const loaded_family<Policy>* loaded, int shared_cap)
      : status_(outcome), loaded_(loaded != nullptr ? loaded : nothing()), shared_cap_(shared_cap) {}

  static const loaded_family<Policy>* nothing() {
    static const loaded_family<Policy> empty;
    return &empty;
  }

  archpolicy::status status_;
  const loaded_family<Policy>* loaded_ = nothing();
  int shared_cap_ = 0;
};

struct plan_maker {
  template <class Plan, class Loaded>
  static Plan make(const status& outcome, const Loaded* loaded, int shared_cap) {
    return Plan(outcome, loaded, shared_cap);
  }
};

}  // namespace detail

/// What `prepare<Family>()` returns. It can be copied, kept, and used from any thread or file.
template <class Family>
using plan = detail::basic_plan<typename Family::policy, detail::arguments_of<Family>>;

ARCHPOLICY_DETAIL_END_NAMESPACE
