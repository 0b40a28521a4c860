// From a family to a plan for the current device.
#pragma once

#include <archpolicy/dispatch/entry.cuh>
#include <archpolicy/dispatch/explain.cuh>
#include <archpolicy/dispatch/plan.cuh>
#include <archpolicy/dispatch/probe.cuh>
#include <archpolicy/policy/sized.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Makes a device act as if a block could have only this much shared memory, as on a smaller GPU.
struct shared_cap {
  int bytes = 0x7fffffff;
};

namespace detail {
namespace {

template <class Family>
status load_family(loaded_family<typename Family::policy>& loaded) {
  loaded_kernel& kernel = loaded.kernel;
  kernel.entry = entry_of<Family>(arguments_of<Family>{});
  kernel.path = path_name<Family>;
  if (status found = current_device(kernel.gpu); !found.ok()) return found;
  if (status probed = loaded_target(kernel.code); !probed.ok()) return probed;
  if (!supports<Family>(kernel.code)) {
    kernel.usable = status::decline("path %s does not support %s, the image that %s loaded", kernel.path,
                                    kernel.code.name().c_str(), kernel.gpu.name);
    return {};
  }

  const auto chosen = choose<Family>(kernel.code);
  loaded.policy = chosen.policy;
  kernel.needs = needs_of(chosen.policy, kernel.code);
  append_choice(append_image(kernel.explanation, kernel.gpu, kernel.code), kernel.path, chosen, kernel.gpu.name);
  return kernel.load();
}

}  // namespace
}  // namespace detail

/// The `plan<Family>` for the current device and for the images of this translation unit. The first call for a device
/// loads the kernel; later ones read a cache. Safe from any thread, and inside a stream capture.
/// The plan's status is declined if the loaded image or the device rules the family out.
template <class Family>
static auto prepare(shared_cap cap = {}) {
  if constexpr (detail::is_well_formed<Family>()) {
    using loaded_family = detail::loaded_family<typename Family::policy>;
    static detail::device_cache<loaded_family> cache;

    int id = 0;
    const loaded_family* loaded = nullptr;
    status outcome = detail::current_device_id(id);
    if (outcome.ok()) outcome = cache.find(id, loaded, detail::load_family<Family>);
    if (!outcome.ok()) return detail::plan_maker::make<plan<Family>>(outcome, loaded, 0);

    const detail::loaded_kernel& kernel = loaded->kernel;
    const int most = cap.bytes < kernel.gpu.smem_per_block_optin ? cap.bytes : kernel.gpu.smem_per_block_optin;
    return detail::plan_maker::make<plan<Family>>(
        kernel.usable.ok() ? kernel.check_shared(kernel.needs.shared_bytes, most) : kernel.usable, loaded, most);
  }
}

/// `prepare`, under the rows of the size class of `count`.
template <class Family>
static plan<Family> prepare_for(long long count, shared_cap cap = {}) {
  return with_size_class<Family>(count, [cap](auto family) { return prepare<decltype(family)>(cap); });
}

ARCHPOLICY_DETAIL_END_NAMESPACE
