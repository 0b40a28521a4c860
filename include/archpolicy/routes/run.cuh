// Takes a call to our kernel or to CUB's, for its size and for the loaded image, and gives it scratch.
#pragma once

#include <algorithm>

#include <archpolicy/routes/explain.cuh>
#include <archpolicy/routes/loading.cuh>
#include <archpolicy/routes/retile/tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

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

// Returns `on_image(family, arch)`, for the size class of `count` and the loaded image.
template <class Family, class OnImage>
cudaError_t with_image(long long count, OnImage on_image) {
  target code{};
  if (const status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  return archpolicy::with_size_class<Family>(
      count, [&](auto sized) { return archpolicy::with_arch(code, [&](auto arch) { return on_image(sized, arch); }); });
}

template <class Sized, class Family, class Call, class Arch, class OnNative, class OnCub>
cudaError_t take_route_on(Arch arch, long long count, bool every_route, OnNative& on_native, OnCub& on_cub) {
  this_threads_call.explain = explain_call<Sized, Family, Call>;
  constexpr cub_lengths lengths = route_of<Sized, Family, Call>(Arch::target).cub;
  [[maybe_unused]] const bool is_cubs = lengths.has(count);
  cudaError_t result = cudaSuccess;
  if constexpr (!lengths.is_all()) {
    if (!is_cubs || every_route) result = on_native(arch);
    if (is_cubs) this_threads_call.native_line = nullptr;
  }
  if constexpr (!lengths.is_none()) {
    if (result == cudaSuccess && (is_cubs || every_route)) result = on_cub(Sized{}, tile_of<Sized, Arch>{});
  }
  return result;
}

// The one place that picks a route. It returns `on_native(arch)` or `on_cub(family, tile)`, and only those that some
// target of the build takes are instantiated. With `every_route`, it calls each that this size class can take.
template <class Family, class Call, class OnNative, class OnCub>
cudaError_t take_route(long long count, bool every_route, OnNative on_native, OnCub on_cub) {
  this_threads_call = {explain_call<Family, Family, Call>, nullptr};
  return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
    return cub_detail::take_route_on<decltype(sized), Family, Call>(arch, count, every_route, on_native, on_cub);
  });
}

// `Arch` delays the lookup of its members, which an adapter that refuses the call need not have.
template <class Call, class Arch>
using native_on = std::enable_if_t<sizeof(Arch) != 0, native<Call>>;

template <class Call, class Arch>
cudaError_t run_native(const Call& call, Arch arch, void* temp, std::size_t& bytes) {
  return cub_detail::note_native(native<Call>::run(call, arch, temp, bytes));
}

// An adapter that has a leaner way for any scratch that CUB asks for says so, and then a file need not hold CUB's
// kernel.
template <class Call, class = void>
constexpr bool fits_stock_scratch = false;
template <class Call>
constexpr bool fits_stock_scratch<Call, std::enable_if_t<native<Call>::fits_stock_scratch>> = true;

// A call whose scratch has only the size that stock asks for falls back on CUB's kernel, under CUB's own tuning. It
// needs no such fallback if that is its route anyway, or if the user has named the kernel.
template <class Sized, class Family, class Call, class Arch, class OnCub>
cudaError_t take_fallback_on(Arch, [[maybe_unused]] OnCub& on_cub) {
  constexpr cub_lengths lengths = route_of<Sized, Family, Call>(Arch::target).cub;
  constexpr bool is_stock = tile_of<Sized, Arch>::is_stock;
  constexpr bool is_named =
      std::is_base_of_v<tuned::own_kernels, typename Sized::policies> || Sized::select(Arch::target).threads != 0;
  if constexpr (is_named || (is_stock && (lengths.is_all() || fits_stock_scratch<Call>))) {
    return cudaSuccess;
  } else {
    // Where CUB's route has the stock tuning, it is the same kernel.
    using family = std::conditional_t<is_stock && !lengths.is_none(), Sized, typename Family::untuned>;
    return on_cub(family{}, tile_of<family, Arch>{});
  }
}

// Returns `on_cub(family, tile)` for that kernel, or success if there is none.
template <class Family, class Call, class OnCub>
cudaError_t take_fallback(long long count, OnCub on_cub) {
  return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
    return cub_detail::take_fallback_on<decltype(sized), Family, Call>(arch, on_cub);
  });
}

// A call and its two routes. `launch(family, tile, temp, bytes, count)` is the same call of CUB's.
template <class Family, class Call, class Launch>
struct routed_call {
  const Call& call;
  Launch& launch;
  long long count = call.count;

  cudaError_t run(void* temp, std::size_t& bytes) const {
    return cub_detail::take_route<Family, Call>(
        count, false, [&](auto arch) { return cub_detail::run_native(call, arch, temp, bytes); },
        [&](auto family, auto tile) { return launch(family, tile, temp, bytes, count); });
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
    cub_detail::take_fallback<Family, Call>(count, [&](auto family, auto tile) {
      result = launch(family, tile, temp, bytes, count);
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
      cub_detail::take_route<Family, Call>(
          count, false, [](auto) { return cudaSuccess; }, [&](auto, auto) { return may_ask_cub = true, cudaSuccess; });
    }
    std::size_t most = 1;
    for (const long long items : {least_of(size_class::medium) - 1, least_of(size_class::large) - 1, count}) {
      if (items > count) continue;
      const auto ask_native = [&](auto arch) {
        most = (std::max)(most, native_on<Call, decltype(arch)>::scratch_up_to(call, arch, items));
        return cub_detail::note_native(status::success("a query of the scratch"));
      };
      const auto ask_cub = [&](auto family, auto tile) {
        std::size_t needed = 0;
        const cudaError_t asked = may_ask_cub ? launch(family, tile, nullptr, needed, items) : cudaSuccess;
        most = (std::max)(most, needed);
        return asked;
      };
      cudaError_t result = cub_detail::take_route<Family, Call>(items, true, ask_native, ask_cub);
      if (result == cudaSuccess) result = cub_detail::take_fallback<Family, Call>(items, ask_cub);
      if (result != cudaSuccess) return result;
    }
    bytes = most;
    return cudaSuccess;
  }
};

template <class Family, class Scratch, class Call, class Launch>
cudaError_t run_call(Scratch temp, const Call& call, Launch launch) {
  const routed_call<Family, Call, Launch> routed{call, launch};
  if (temp.data != nullptr) cub_detail::load_routes();
  if constexpr (std::is_same_v<Scratch, given_scratch>) {
    return temp.data == nullptr ? routed.query(temp.bytes) : routed.run_or_fall_back(temp.data, temp.bytes);
  } else {
    return routed.run(temp.data, temp.bytes);
  }
}

// The same for a call whose other route is the stock call, `stock(temp, bytes, count)`. That is generic in
// `temp`, so that only a file that takes the route compiles it.
template <class Policies, class Call, class Stock>
cudaError_t run_or_stock(void* temp, std::size_t& bytes, const Call& call, Stock stock) {
  return cub_detail::run_call<stock_family_for<Policies, Call>>(
      given_scratch{temp, bytes}, call, [&](auto family, auto, void* data, std::size_t& size, long long items) {
        return stock(std::enable_if_t<sizeof(family) != 0, void*>{data}, size, items);
      });
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
