// A plan for the user's own __global__ function.
//
// Unless that function is static, the linker keeps one copy of it for all the files that define it, and nothing says
// whose. Two checks find a copy that may not be this file's: the driver's description of it must match this file's
// witness, and every other file that prepares the same address must have the same image and policy.
#pragma once

#include <archpolicy/dispatch/prepare.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace detail {

// The files that prepare one kernel. Each adds itself while its library is being loaded.
class kernel_sharers {
 public:
  class member {
   public:
    ARCHPOLICY_DETAIL_COLD member(kernel_sharers& all, describe_kernel describe, const file_facts* file)
        : own_(new node{describe, file, {true}, all.head_.load()}) {
      while (!all.head_.compare_exchange_weak(own_->next, own_)) {
      }
    }
    member(const member&) = delete;
    member& operator=(const member&) = delete;
    // The node stays in the list, since its library may be unloaded while others remain.
    ~member() { own_->is_loaded = false; }

   private:
    friend class kernel_sharers;
    struct node {
      describe_kernel describe;
      const file_facts* file;
      std::atomic<bool> is_loaded;
      node* next;
    };
    node* own_;
  };

  ARCHPOLICY_DETAIL_COLD status check(const loaded_kernel& k, const file_facts* own_file) const {
    for (const member::node* other = head_.load(); other != nullptr; other = other->next) {
      target code{};
      if (!other->is_loaded || other->file == own_file || !other->file->loaded_target(code).ok()) continue;
      kernel_facts facts;
      other->describe(code, facts);
      const bool agrees = code == k.code && std::strcmp(facts.printed_policy.c_str(), k.printed_policy.c_str()) == 0;
      if (facts.entry != k.entry || agrees) continue;
      return status::error(cudaErrorInvalidDeviceFunction,
                           "path %s: the linker kept one copy of the kernel for this file, with %s code and policy %s, "
                           "and another file, with %s code and policy %s. Make the kernel static",
                           k.path, k.code.name().c_str(), k.printed_policy.c_str(), code.name().c_str(),
                           facts.printed_policy.c_str());
    }
    return {};
  }

 private:
  std::atomic<member::node*> head_{nullptr};
};

// It has the linkage of `Kernel`.
template <auto Kernel>
inline kernel_sharers sharers_of;

// The name of a kernel of the user's cannot carry the digest, so this one does.
template <class Family, unsigned Digest>
static __global__ void witness() {}

ARCHPOLICY_DETAIL_OWN_RUNTIME ARCHPOLICY_DETAIL_COLD inline status check_same_image(const loaded_kernel& k,
                                                                                    const void* witness) {
  cudaFuncAttributes own{};
  cudaFuncAttributes given{};
  if (status read = k.read_attributes(own, witness); !read.ok()) return read;
  if (status read = k.read_attributes(given, k.entry); !read.ok()) return read;
  if (own.ptxVersion == given.ptxVersion && own.binaryVersion == given.binaryVersion) return {};
  return status::error(
      cudaErrorInvalidDeviceFunction,
      "path %s: this file has %s code, but the kernel is another file's copy, compiled for compute_%d. "
      "Make the kernel static, and prepare it in the file that defines it",
      k.path, k.code.name().c_str(), given.ptxVersion);
}

template <class Kernel>
struct kernel_signature {
  static constexpr bool valid = false;
};
template <class T>
struct unrestricted {
  using type = T;
};
template <class T>
struct unrestricted<T* __restrict__> {
  using type = T*;
};
template <class... Args>
struct kernel_signature<void (*)(Args...)> {
  static constexpr bool valid = true;
  using type = arguments<typename unrestricted<std::decay_t<Args>>::type...>;
};
template <class... Args>
struct kernel_signature<void (*)(Args...) noexcept> : kernel_signature<void (*)(Args...)> {};

namespace {

// This holds the policy itself to the rule, also on a target that has no dependent launch.
template <class Family>
constexpr bool waits_for_itself() {
  using policy = typename Family::policy;
  if constexpr (!has_dependent_launch<policy> || !supports<Family>(current_arch::target)) {
    return true;
  } else {
    constexpr policy own = pass_policy<Family>();
    return !own.dependent_launch || detail::needs_of(own, current_arch::target).waits_in_run;
  }
}

template <class Family, auto Kernel>
struct own_kernel {
  static constexpr const file_facts* file = &this_file<unused_for<Family>>;

  ARCHPOLICY_DETAIL_COLD static void describe(target code, kernel_facts& facts) {
    facts.entry = reinterpret_cast<const void*>(Kernel);
    describe_family<Family>(code, facts);
  }

  ARCHPOLICY_DETAIL_COLD static status check(const loaded_kernel& k) {
    static_cast<void>(&membership);
    if (status shared = sharers_of<Kernel>.check(k, file); !shared.ok()) return shared;
    return check_same_image(k, reinterpret_cast<const void*>(witness<Family, digest_of<Family>>));
  }

  static inline const kernel_sharers::member membership{sharers_of<Kernel>, describe, file};
};

template <bool IsRight, class Family>
struct checked_one_kernel {
  static_assert(IsRight,
                "archpolicy: this family has rows for classes of problem, so prepare_for needs a kernel for each. Make "
                "the kernel a template on its family, and pass 'kernels', declared at namespace scope as 'constexpr "
                "auto kernels = [](auto family) { return kernel<decltype(family)>; }'");
};

}  // namespace
}  // namespace detail

/// The plan for a `__global__` function of your own. If it has launch bounds, they are
/// `current_policy<Family>.threads`. The family needs no `run`. The plan is like any other, and its `launch` takes the
/// kernel's parameters.
template <class Family, auto Kernel>
static auto prepare(shared_cap cap = {}) {
  using signature = detail::kernel_signature<decltype(Kernel)>;
  static_assert(signature::valid, "archpolicy: in prepare<Family, kernel>(), 'kernel' must be a __global__ function");
  if constexpr (detail::has_launch_policy<Family>() && signature::valid) {
    static_assert(detail::waits_for_itself<Family>(),
                  "archpolicy: a kernel of your own has no entry to wait for it, so 'dependent_launch' needs "
                  "'waits_in_run', and the kernel must call wait_for_previous_kernel");
    using own = detail::own_kernel<Family, Kernel>;
    static detail::kernel_slot slot{own::describe, own::file, own::check};
    return typename detail::plan_for<typename Family::policy, typename signature::type>::type(slot, cap.bytes);
  } else if constexpr (detail::has_policy<Family>) {
    return detail::mistaken_plan<typename Family::policy>();
  }
}

/// The same under the rows of the class of `problem`. `Kernels` is a constexpr callable that maps a family to its
/// kernel, as `[](auto family) { return kernel<decltype(family)>; }`, or the kernel itself if no class has rows of its
/// own. The first call in a context loads the kernels of all classes.
template <class Family, const auto& Kernels, class Problem>
static auto prepare_for(const Problem& problem, shared_cap cap = {}) {
  const auto plan_of = [cap](auto family) {
    using sized = decltype(family);
    if constexpr (std::is_class_v<std::remove_reference_t<decltype(Kernels)>>) {
      return archpolicy::prepare<sized, Kernels(sized{})>(cap);
    } else {
      static_cast<void>(sizeof(detail::checked_one_kernel<std::is_same_v<sized, Family>, Family>));
      return archpolicy::prepare<sized, Kernels>(cap);
    }
  };
  auto found = archpolicy::with_size_class<Family>(problem, plan_of);
  if constexpr (!detail::has_one_kernel<Family>) {
    static detail::per_context loading;
    if (found && !loading.is_done()) {
      detail::for_each_class<Family>([&](auto family) { detail::load_function(plan_of(family).kernel()); });
      loading.set_done();
    }
  }
  return found;
}

ARCHPOLICY_DETAIL_END_NAMESPACE
