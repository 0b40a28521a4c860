// Takes a call to the kernel for its size and for the loaded image, and gives it scratch.
#pragma once

#include <algorithm>

#include <archpolicy/cub/rehearsal.cuh>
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

// The caller's scratch, as CUB takes it: null `data` asks for the size. The answer serves any shorter input, and the
// stock call too. The stock call's own answer must serve us.
struct given_scratch {
  void* data;
  std::size_t& bytes;
};

// The same for a caller that asks before each call, as the Thrust policies do. The answer serves that call alone.
struct exact_scratch {
  void* data;
  std::size_t& bytes;
};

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
  this_threads_call.explain = explain_call<Sized, Family, Own>;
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

template <class Unused>
text explain_lack_of_scratch(const char*) {
  text line;
  device gpu;
  target code{};
  if (current_device(gpu).ok() && loaded_target<Unused>(code).ok()) detail::append_image(line, gpu, code);
  return line.append(": CUB's own tuning; route CUB: the scratch is too small for the usual route");
}

// Returns `call(family, arch)`, for the size class of `count` and the loaded image.
template <class Family, class Call>
cudaError_t with_image(long long count, Call call) {
  target code{};
  if (const status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  return archpolicy::with_size_class<Family>(
      count, [&](auto sized) { return archpolicy::with_arch(code, [&](auto arch) { return call(sized, arch); }); });
}

// Returns `on_own(arch)` or `on_cub(family, tile)`. Only those that some target of the build takes are instantiated.
// With `every_route`, it calls each that an input of this size class can take.
template <class Family, class Own, class OnOwn, class OnCub>
cudaError_t take_route(long long count, bool every_route, OnOwn on_own, OnCub on_cub) {
  this_threads_call = {explain_call<Family, Family, Own>, nullptr};
  return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
    return cub_detail::take_route_on<decltype(sized), Family, Own>(arch, count, every_route, on_own, on_cub);
  });
}

// Whether a call needs CUB's kernel under CUB's own tuning to fall back on, where its scratch has only the size that
// the stock call asks for. It does not if that is its route anyway, or if the user has named the kernel.
template <class Sized, class Family, class Own, class Arch>
constexpr bool has_fallback() {
  const bool is_named =
      std::is_base_of_v<tuned::own_kernels, typename Sized::policies> || Sized::select(Arch::target).threads != 0;
  const bool may_be_own = route_of<Sized, Family, Own>(Arch::target).sizes.may_take_own();
  return !is_named && ((may_be_own && !fits_stock_scratch<Own>) || !tile_of<Sized, Arch>::is_stock);
}

template <class Sized, class Family, class Own, class Arch, class OnCub>
cudaError_t take_fallback_on(Arch, [[maybe_unused]] OnCub& on_cub) {
  if constexpr (!has_fallback<Sized, Family, Own, Arch>()) {
    return cudaSuccess;
  } else {
    // Where CUB's route has the stock tuning, it is the same kernel.
    constexpr bool is_compiled =
        route_of<Sized, Family, Own>(Arch::target).sizes.may_take_cub() && tile_of<Sized, Arch>::is_stock;
    using family = std::conditional_t<is_compiled, Sized, typename Family::untuned>;
    return on_cub(family{}, tile_of<family, Arch>{});
  }
}

// Returns `on_cub(family, tile)` for that kernel, or success if there is none.
template <class Family, class Own, class OnCub>
cudaError_t take_fallback(long long count, OnCub on_cub) {
  return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
    return cub_detail::take_fallback_on<decltype(sized), Family, Own>(arch, on_cub);
  });
}

inline cudaError_t note_own_call(const status& outcome) {
  if (!outcome.ok()) this_threads_failure = text(outcome.message());
  this_threads_call.own_line = outcome.ok() ? outcome.explain() : this_threads_failure.c_str();
  return outcome;
}

// A call and its two routes. `Own` is a struct of own_kernels.cuh, and `launch(family, tile, temp, bytes, count,
// stream)` is the same call of CUB's.
template <class Family, class Own, class Launch>
struct routed_call {
  long long count;
  cudaStream_t stream;
  const Own& own;
  Launch& launch;

  cudaError_t run(void* temp, std::size_t& bytes) const {
    return cub_detail::take_route<Family, Own>(
        count, false, [&](auto arch) { return cub_detail::note_own_call(own.run(arch, temp, bytes)); },
        [&](auto family, auto tile) { return launch(family, tile, temp, bytes, count, stream); });
  }

  // Either route checks the size before it launches.
  cudaError_t run_or_fall_back(void* temp, std::size_t& bytes) const {
    cudaError_t result = run(temp, bytes);
    if (result != cudaErrorInvalidValue) return result;
    const last_call failed = this_threads_call;
    std::size_t needed = 0;
    const bool lacks_scratch = run(nullptr, needed) == cudaSuccess && needed > bytes;
    this_threads_call = failed;
    if (!lacks_scratch) return result;
    cub_detail::take_fallback<Family, Own>(count, [&](auto family, auto tile) {
      result = launch(family, tile, temp, bytes, count, stream);
      if (result == cudaSuccess) this_threads_call = {explain_lack_of_scratch<void>, nullptr};
      return result;
    });
    return result;
  }

  // Programs ask once for their longest input, and use that scratch for shorter ones. Those may have smaller tiles, or
  // take the other route.
  cudaError_t query(std::size_t& bytes) const {
    // Some of CUB's queries erase a pending error. With one, they are made only for a call that is CUB's anyway.
    bool may_ask_cub = cudaPeekAtLastError() == cudaSuccess;
    if (!may_ask_cub) {
      cub_detail::take_route<Family, Own>(
          count, false, [](auto) { return cudaSuccess; }, [&](auto, auto) { return may_ask_cub = true, cudaSuccess; });
    }
    std::size_t most = 1;
    for (const long long items : {least_of(size_class::medium) - 1, least_of(size_class::large) - 1, count}) {
      if (items > count) continue;
      const auto ask_own = [&](auto arch) {
        most = (std::max)(most, own.scratch_up_to(arch, items));
        return cub_detail::note_own_call(status::success("a query of the scratch"));
      };
      const auto ask_cub = [&](auto family, auto tile) {
        std::size_t needed = 0;
        const cudaError_t asked = may_ask_cub ? launch(family, tile, nullptr, needed, items, stream) : cudaSuccess;
        most = (std::max)(most, needed);
        return asked;
      };
      cudaError_t result = cub_detail::take_route<Family, Own>(items, true, ask_own, ask_cub);
      if (result == cudaSuccess) result = cub_detail::take_fallback<Family, Own>(items, ask_cub);
      if (result != cudaSuccess) return result;
    }
    bytes = most;
    return cudaSuccess;
  }

  bool is_always_stock() const {
    bool is_stock = true;
    for (const size_class size : {size_class::small_, size_class::medium, size_class::large}) {
      cub_detail::take_route<Family, Own>(
          least_of(size), true, [&](auto) { return is_stock = false, cudaSuccess; },
          [&](auto, auto tile) { return is_stock &= decltype(tile)::is_stock, cudaSuccess; });
    }
    return is_stock;
  }

  // The first call in a context loads the kernels of every route, as `load_kernel` explains.
  template <bool WithFallback>
  void load() const {
    static detail::per_context loading;
    if (count <= 0 || loading.is_done() || !may_rehearse()) return;
    if (is_always_stock()) return loading.set_done();
    const auto load_own = [&](auto arch) {
      // A query loads the kernels of all paths.
      std::size_t bytes = 0;
      return own.run(arch, nullptr, bytes).code();
    };
    const auto load_cub = [&](auto family, auto tile) {
      // CUB has other kernels for the shortest inputs. The long count stays positive in a narrow type.
      for (const long long items : {1LL, 0x3f7f7fLL}) {
        std::size_t bytes = imagined_bytes;
        cub_detail::rehearse([&](cudaStream_t on) { launch(family, tile, imagined_scratch(), bytes, items, on); });
      }
      return cudaSuccess;
    };
    for (const size_class size : {size_class::small_, size_class::medium, size_class::large}) {
      cub_detail::take_route<Family, Own>(least_of(size), true, load_own, load_cub);
      if constexpr (WithFallback) cub_detail::take_fallback<Family, Own>(least_of(size), load_cub);
    }
    loading.set_done();
  }
};

template <class Family, class Scratch, class Own, class Launch>
cudaError_t dispatch_call(Scratch temp, long long count, cudaStream_t stream, const Own& own, Launch launch) {
  const routed_call<Family, Own, Launch> call{count, stream, own, launch};
  constexpr bool is_given = std::is_same_v<Scratch, given_scratch>;
  if (temp.data != nullptr) call.template load<is_given>();
  if constexpr (is_given) {
    return temp.data == nullptr ? call.query(temp.bytes) : call.run_or_fall_back(temp.data, temp.bytes);
  } else {
    return call.run(temp.data, temp.bytes);
  }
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
