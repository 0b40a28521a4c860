// Takes a call to the kernel for its size and for the loaded image, and gives it scratch.
#pragma once

#include <algorithm>

#include <archpolicy/cub/route.cuh>
#include <archpolicy/cub/tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

namespace cub_detail {

// A function and not a line, so that a call pays for two stores.
struct last_call {
  text (*explain)(const char* own_line);
  const char* own_line;  // What our kernel's status said, if the call took that route.
};
inline thread_local last_call this_threads_call{};
inline thread_local text this_threads_failure;

// The caller's scratch, as CUB takes it. The other kind of scratch has `void* allocate(bytes)`.
struct given_scratch {
  void* data;
  std::size_t& bytes;
};

inline bool is_query(const given_scratch& temp) { return temp.data == nullptr; }
inline bool is_query(const void*) { return false; }

namespace {

template <class Family, class Unsized, class Own>
text explain_call(const char* own_line) {
  text line = own_line != nullptr ? text(own_line) : archpolicy::explain_loaded<Family>();
  device gpu;
  target code{};
  if (!current_device(gpu).ok() || !loaded_target(code).ok()) return line;
  if (own_line == nullptr && !knows_cccl) {
    line = {};
    detail::append_image(line, gpu, code).append(": CUB's own call, since this CCCL is newer than archpolicy");
  } else if (own_line == nullptr && policy_of<Family>(code).threads == 0) {
    line.append(": CUB's own tuning");
  }
  line.append(own_line != nullptr ? "; route archpolicy" : "; route CUB");
  if (const char* reason = route_of<Family, Unsized, Own>(code).reason) return line.append(": %s", reason);
  if constexpr (!detail::is_given(Own::refusal)) {
    const auto chosen = detail::choose<route_family<Unsized>>(code);
    detail::policy_printer<text>::print(line.append(": "), chosen.policy);
    detail::append_provenance(line, chosen.from, gpu.name);
  }
  return line;
}

template <class Sized, class Family, class Own, class Arch, class OnOwn, class OnCub>
cudaError_t take_route_on(Arch arch, long long count, bool every_route, OnOwn& on_own, OnCub& on_cub) {
  constexpr route chosen = route_of<Sized, Family, Own>(Arch::target);
  [[maybe_unused]] const bool is_own = chosen.takes_own(count, Own::item_bytes);
  cudaError_t result = cudaSuccess;
  if constexpr (chosen.sizes.may_take_own()) {
    if (is_own || every_route) result = on_own(arch);
    if (!is_own) this_threads_call.own_line = nullptr;
  }
  if constexpr (chosen.sizes.may_take_cub()) {
    if (result == cudaSuccess && (!is_own || every_route)) result = on_cub(Sized{}, tile_of<Sized, Arch>{});
  }
  return result;
}

template <class Sized, class Family, class Own, class OnOwn, class OnCub>
cudaError_t take_sized_route(long long count, bool every_route, OnOwn& on_own, OnCub& on_cub) {
  this_threads_call = {explain_call<Sized, Family, Own>, nullptr};
  target code{};
  if (const status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  return archpolicy::with_arch(code, [&](auto arch) {
    return cub_detail::take_route_on<Sized, Family, Own>(arch, count, every_route, on_own, on_cub);
  });
}

// Returns `on_own(arch)` or `on_cub(family, tile)`. Only those that some target of the build takes are instantiated.
// With `every_route`, it calls each that an input of this size class can take.
template <class Family, class Own, class OnOwn, class OnCub>
cudaError_t take_route(long long count, bool every_route, OnOwn on_own, OnCub on_cub) {
  return archpolicy::with_size_class<Family>(count, [&](auto sized) {
    return cub_detail::take_sized_route<decltype(sized), Family, Own>(count, every_route, on_own, on_cub);
  });
}

inline cudaError_t note_own_call(const status& outcome) {
  if (!outcome.ok()) this_threads_failure = text(outcome.message());
  this_threads_call.own_line = outcome.ok() ? outcome.explain() : this_threads_failure.c_str();
  return outcome;
}

// `own` is a call of own_kernels.cuh, and `launch(family, tile, temp, bytes, count)` is the same call of CUB's.
template <class Family, class Own, class Launch>
cudaError_t dispatch_call(given_scratch temp, long long count, const Own& own, Launch launch) {
  if (!cub_detail::is_query(temp)) {
    return cub_detail::take_route<Family, Own>(
        count, false, [&](auto arch) { return cub_detail::note_own_call(own.run(arch, temp.data, temp.bytes)); },
        [&](auto family, auto tile) { return launch(family, tile, temp.data, temp.bytes, count); });
  }

  // Programs ask once for their longest input, and use that scratch for shorter ones. Those may have smaller tiles, or
  // take the other route.
  std::size_t most = 1;
  for (const long long items : {least_of(size_class::medium) - 1, least_of(size_class::large) - 1, count}) {
    if (items > count) continue;
    const cudaError_t result = cub_detail::take_route<Family, Own>(
        items, true,
        [&](auto arch) {
          most = (std::max)(most, own.scratch_up_to(arch, items));
          return cub_detail::note_own_call(status::success("a query of the scratch"));
        },
        [&](auto family, auto tile) {
          std::size_t needed = 0;
          const cudaError_t asked = launch(family, tile, nullptr, needed, items);
          most = (std::max)(most, needed);
          return asked;
        });
    if (result != cudaSuccess) return result;
  }
  temp.bytes = most;
  return cudaSuccess;
}

// Our kernels allocate only if their path needs scratch.
template <class Scratch, class Own, class Arch>
cudaError_t run_own(Scratch* temp, const Own& own, Arch arch) {
  const auto allocate = [](void* from, std::size_t bytes) -> void* {
    return static_cast<Scratch*>(from)->allocate(bytes);
  };
  return cub_detail::note_own_call(own.run(arch, +allocate, static_cast<void*>(temp)));
}

template <class Family, class Scratch, class Own, class Launch>
cudaError_t dispatch_call(Scratch* temp, long long count, const Own& own, Launch launch) {
  return cub_detail::take_route<Family, Own>(
      count, false, [&](auto arch) { return cub_detail::run_own(temp, own, arch); },
      [&](auto family, auto tile) {
        std::size_t bytes = 0;
        const cudaError_t asked = launch(family, tile, nullptr, bytes, count);
        return asked != cudaSuccess
                   ? asked
                   : launch(family, tile, temp->allocate(std::max<std::size_t>(bytes, 1)), bytes, count);
      });
}

}  // namespace
}  // namespace cub_detail

namespace tuned {

/// Explains this thread's last call through `tuned::` or a Thrust policy, on the current device: the loaded image, the
/// path, its policy and whether that was measured, and then the route and what chose it. If the call failed before it
/// launched, it says why.
inline text explain() {
  const cub_detail::last_call& last = cub_detail::this_threads_call;
  return last.explain != nullptr ? last.explain(last.own_line) : text("no tuned call yet");
}

}  // namespace tuned

ARCHPOLICY_DETAIL_END_NAMESPACE
