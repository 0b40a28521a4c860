// A kernel and its policy, kept together.
#pragma once

#include <archpolicy/dispatch/launcher.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// Fills in the facts for a target.
using describe_kernel = void (*)(target, kernel_facts&);

// One file's request for one kernel. It is constant-initialised.
struct kernel_slot {
  describe_kernel describe;
  const file_facts* file;
  status (*check)(const loaded_kernel&) = nullptr;  // It may refuse the kernel before that is loaded.
  device_cache<loaded_kernel> cache = {};
};

// All of a plan that does not depend on the family, so that it is compiled once however many a file has.
class plan_base {
 public:
  /// Whether the plan can launch. If not, `status()` says why.
  explicit operator bool() const { return status_.ok(); }
  ARCHPOLICY_DETAIL_NOINLINE archpolicy::status status() const { return status_; }

  /// The target of the loaded image, and the device.
  archpolicy::target target() const { return at_.kernel->code; }
  const archpolicy::device& device() const { return at_.kernel->gpu; }

  /// The blocks that are resident on one SM, under the policy's block and shared memory.
  int blocks_per_sm() const { return at_.kernel->blocks_per_sm; }

  /// The same under those of a launch, or 0 if it would be refused. A carve-out is a hint, and is not counted.
  int blocks_per_sm(const grid& blocks) const { return status_.ok() ? runtime().blocks_per_sm(at_, blocks) : 0; }

  /// The largest cluster that `stream` can launch under the policy, and 1 without clusters.
  int max_cluster_size(cudaStream_t stream = nullptr) const {
    return at_.kernel->runtime != nullptr && at_.kernel->usable.ok() ? runtime().largest_cluster(*at_.kernel, stream)
                                                                     : 1;
  }

  /// The most dynamic shared memory that a launch may ask for.
  int max_shared_bytes() const { return at_.kernel->max_shared_bytes(at_.shared_cap); }

  /// One line: device, loaded target, path, policy, and whether it was measured or derived. Or why there is no plan.
  const char* explain() const { return status_.ok() ? at_.kernel->explanation.c_str() : status_.message(); }

  /// The kernel's address, for the runtime's own calls and for graph nodes. It is null unless the plan can launch.
  const void* kernel() const { return status_.ok() ? at_.kernel->entry : nullptr; }

  /// Checks a launch, and describes it for `cudaLaunchKernelExC` without making it. `config.attrs` then points to
  /// `attributes`, of which the first `config.numAttrs` are in use. Those may be four, and you can add others.
  template <std::size_t Size>
  [[nodiscard]] archpolicy::status configure(const grid& blocks, cudaStream_t stream, cudaLaunchConfig_t& config,
                                             cudaLaunchAttribute (&attributes)[Size]) const {
    static_assert(Size >= max_launch_attributes, "archpolicy: 'configure' needs room for four attributes");
    return status_.ok() ? runtime().configure(at_, blocks, stream, config, attributes) : status_;
  }

 protected:
  ARCHPOLICY_DETAIL_COLD plan_base()
      : at_{nothing()}, status_(archpolicy::status::error(cudaErrorInvalidValue, "this plan was never prepared")) {}

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_NOINLINE plan_base(kernel_slot& slot, int shared_cap)
      : status_(find(slot, shared_cap, at_)) {}

  const void* stored_policy() const { return at_.kernel->policy; }

  ARCHPOLICY_DETAIL_NOINLINE archpolicy::status launch_with(const grid& blocks, cudaStream_t stream,
                                                            void** args) const {
    return status_.ok() ? runtime().launch(at_, blocks, stream, args) : status_;
  }

 private:
  friend struct plan_access;

  const launcher& runtime() const { return *at_.kernel->runtime; }

  ARCHPOLICY_DETAIL_COLD static const loaded_kernel* nothing() {
    static const loaded_kernel empty;
    return &empty;
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD static archpolicy::status load(const kernel_slot& slot,
                                                                                      loaded_kernel& k) {
    if (archpolicy::status found = current_device(k.gpu); !found.ok()) return found;
    if (archpolicy::status probed = slot.file->loaded_target(k.code); !probed.ok()) return probed;
    slot.describe(k.code, k);
    k.runtime = launcher::of_this_library();
    if (slot.check != nullptr && k.policy != nullptr) {
      if (archpolicy::status checked = slot.check(k); !checked.ok()) return checked;
    }
    return k.load(*slot.file);
  }

  ARCHPOLICY_DETAIL_OWN_RUNTIME static archpolicy::status find(kernel_slot& slot, int shared_cap, limited_kernel& at) {
    int id = 0;
    archpolicy::status outcome = current_device_id(id);
    if (outcome.ok() && (at.kernel = slot.cache.peek(id)) == nullptr) {
      outcome = slot.cache.find(id, at.kernel, [&](loaded_kernel& fresh) { return load(slot, fresh); });
    }
    if (!outcome.ok()) {
      at.kernel = nothing();
      return outcome;
    }
    const loaded_kernel& k = *at.kernel;
    at.shared_cap = min_of(shared_cap, k.gpu.smem_per_block_optin);
    if (!k.usable.ok()) {
      outcome = k.usable;
    } else if (!k.fits_shared(k.needs.shared_bytes, at.shared_cap)) {
      outcome = k.too_much_shared(k.needs.shared_bytes, at.shared_cap);
    } else if (k.needs.cluster_size > k.cluster_size_at_load) {
      // The context that loaded the kernel may have had fewer SMs than this one.
      const int most = k.runtime->largest_cluster(k, nullptr);
      if (k.needs.cluster_size > most) outcome = k.cluster_too_large(k.needs.cluster_size, most);
    }
    return outcome;
  }

  limited_kernel at_{nullptr};
  archpolicy::status status_;
};

// It has external linkage and names nothing that is local to a translation unit, so a plan that is carried into another
// file, or made by an inline function that the linker merged, still launches its own kernel under its own policy.
template <class Policy, class... Args>
class ARCHPOLICY_DETAIL_RELEASE_TAG basic_plan : public plan_base {
 public:
  /// A plan that cannot launch, to assign a prepared one to.
  basic_plan() = default;

  // Always inlined, or another shared library's copy would load the kernel with its own runtime. It cannot be hidden,
  // since `Policy` may be local to its file.
  __forceinline__ basic_plan(kernel_slot& slot, int shared_cap) : plan_base(slot, shared_cap) {}

  /// The policy that the loaded image was compiled with.
  const Policy& policy() const {
    static constexpr Policy none{};
    return stored_policy() != nullptr ? *static_cast<const Policy*>(stored_policy()) : none;
  }

  /// Launches the kernel on the device that the plan was prepared for, which must be current. A null `stream` is that
  /// of the file that prepared the plan. An empty grid succeeds and launches nothing.
  [[nodiscard]] archpolicy::status launch(const grid& blocks, cudaStream_t stream, const Args&... args) const {
    void* pointers[] = {const_cast<void*>(static_cast<const void*>(&args))..., nullptr};
    return launch_with(blocks, stream, pointers);
  }
};

template <class Policy, class Arguments>
struct plan_for;
template <class Policy, class... Args>
struct plan_for<Policy, arguments<Args...>> {
  using type = basic_plan<Policy, Args...>;
};

struct plan_access {
  // Returns the largest cluster of `stream`. Launches by this plan, which must all go there, then need not ask again.
  static int learn_cluster_size(plan_base& plan, cudaStream_t stream) {
    return plan.at_.known_cluster_size = plan.max_cluster_size(stream);
  }
};

}  // namespace detail

/// What `prepare<Family>()` returns. It can be copied, kept, and used from any thread or file.
template <class Family>
using plan = typename detail::plan_for<typename Family::policy, detail::arguments_of<Family>>::type;

ARCHPOLICY_DETAIL_END_NAMESPACE
