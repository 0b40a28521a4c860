// Takes a call to our kernel or to CUB's, for its size and for the loaded image.
#pragma once

#include <archpolicy/routes/loading.cuh>
#include <archpolicy/routes/retile/tile.cuh>
#include <archpolicy/routes/scratch.cuh>
#include <archpolicy/runtime/part_of_card.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

namespace {

// Returns `on_image(family, arch)`, for the size class of `count` and the loaded image.
template <class Family, class OnImage>
cudaError_t with_image(long long count, OnImage on_image) {
  target code{};
  if (const status probed = archpolicy::loaded_target(code); !probed.ok()) return probed;
  return archpolicy::with_size_class<Family>(
      count, [&](auto sized) { return archpolicy::with_arch(code, [&](auto arch) { return on_image(sized, arch); }); });
}

// It is the argument of a generic function that is compiled only if some target of the build takes our kernel.
struct lazy {};

// An adapter that has a leaner way for any scratch that CUB asks for says so, and then a file need not hold CUB's
// kernel.
template <class Call, class = void>
constexpr bool fits_stock_scratch = false;
template <class Call>
constexpr bool fits_stock_scratch<Call, std::enable_if_t<native<Call>::fits_stock_scratch>> = true;

// An adapter whose kernel has a limit gives it. No line or stored row takes a longer call there.
template <class Call, class = void>
constexpr long long max_native_count = no_end;
template <class Call>
constexpr long long max_native_count<Call, std::void_t<decltype(native<Call>::max_count)>> = native<Call>::max_count;

// A call's route in one size class and image, and its fallback: CUB's kernel under its own tuning.
template <class Sized, class Family, class Call, class Arch>
struct route_on_image {
  static constexpr route usual = route_of<Sized, Family, Call>(Arch::target);
  static constexpr bool is_stock = tile_of<Sized, Arch>::is_stock;
  static constexpr bool is_named =
      std::is_base_of_v<tuned::own_kernels, typename Sized::policies> || Sized::select(Arch::target).threads != 0;

  // There is none if CUB's own tuning is the route anyway, or if the user has named the kernel.
  static constexpr bool has_fallback = !is_named && !(is_stock && (usual.cub.is_all() || fits_stock_scratch<Call>));

  // Where CUB's route has the stock tuning, in this size class or in the usual one, it is the same kernel.
  static constexpr bool has_unsized =
      tile_of<Family, Arch>::is_stock && !route_of<Family, Family, Call>(Arch::target).cub.is_none();
  using fallback = std::conditional_t<is_stock && !usual.cub.is_none(), Sized,
                                      std::conditional_t<has_unsized, Family, typename Family::untuned>>;
};

template <class Sized, class Family, class Call, class Arch, class OnNative, class OnCub>
cudaError_t take_route_on(Arch, [[maybe_unused]] long long count, [[maybe_unused]] cudaStream_t stream,
                          [[maybe_unused]] OnNative& on_native, [[maybe_unused]] OnCub& on_cub) {
  using found = route_on_image<Sized, Family, Call, Arch>;
  this_threads_call.explain = explain_call<Sized, Family, Call>;

  constexpr cub_lengths lengths = found::usual.cub;

  if constexpr (found::has_fallback && max_native_count<Call> != no_end) {
    if (count > max_native_count<Call>) {
      this_threads_call = {explain_fallback<void>, "the input is too long for archpolicy's kernel"};
      return on_cub(typename found::fallback{}, tile_of<typename found::fallback, Arch>{});
    }
  }
  // The table's lines were timed on whole cards, and our kernels' grids are a whole card's.
  if constexpr (found::has_fallback && found::usual.source == decided_by::line) {
    const bool is_stock_anyway = found::is_stock && lengths.has(count);
    this_threads_call.has_part_of_card = !is_stock_anyway && detail::has_part_of_card(stream);
    if (this_threads_call.has_part_of_card)
      return on_cub(typename found::fallback{}, tile_of<typename found::fallback, Arch>{});
  }
  if constexpr (lengths.is_none()) {
    return on_native(lazy{});
  } else if constexpr (lengths.is_all()) {
    return on_cub(Sized{}, tile_of<Sized, Arch>{});
  } else {
    return lengths.has(count) ? on_cub(Sized{}, tile_of<Sized, Arch>{}) : on_native(lazy{});
  }
}

// The one place that picks a route. It returns `on_native(lazy{})` or `on_cub(family, tile)`, and only those that some
// target of the build takes are instantiated.
template <class Family, class Call, class OnNative, class OnCub>
cudaError_t take_route(long long count, cudaStream_t stream, OnNative on_native, OnCub on_cub) {
  this_threads_call = {explain_call<Family, Family, Call>, nullptr};
  return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
    return cub_detail::take_route_on<decltype(sized), Family, Call>(arch, count, stream, on_native, on_cub);
  });
}

template <class Lazy, class Call>
cudaError_t run_native(const Call& call, void* temp, std::size_t& bytes) {
  return cub_detail::note_native(native<Call>::template run<Lazy>(call, temp, bytes));
}

// A call and its two routes. `launch(family, tile, temp, bytes, count)` is the same call of CUB's.
template <class Family, class Call, class Launch>
struct routed_call {
  const Call& call;
  Launch& launch;

  static cudaError_t run(const void* erased, void* temp, std::size_t& bytes) {
    const routed_call& self = *static_cast<const routed_call*>(erased);
    return cub_detail::take_route<Family, Call>(
        cub_detail::route_length(self.call), self.call.stream,
        [&](auto tag) { return cub_detail::run_native<decltype(tag)>(self.call, temp, bytes); },
        [&](auto family, auto tile) {
          return launch_cub<decltype(family), decltype(tile)>(erased, temp, bytes, self.call.count);
        });
  }

  static cudaError_t find_routes(long long count, routes& found) {
    found.explain = explain_call<Family, Family, Call>;
    return cub_detail::with_image<Family>(count, [&](auto sized, auto arch) {
      return found = routes_on<decltype(sized), decltype(arch)>(), cudaSuccess;
    });
  }

 private:
  template <class Kernel, class Tile>
  static cudaError_t launch_cub(const void* erased, void* temp, std::size_t& bytes, long long count) {
    return static_cast<const routed_call*>(erased)->launch(Kernel{}, Tile{}, temp, bytes, count);
  }

  static std::size_t native_scratch(const void* erased, target code, long long count) {
    return native<Call>::template scratch_up_to<lazy>(static_cast<const routed_call*>(erased)->call, code, count);
  }

  template <class Sized, class Arch>
  static routes routes_on() {
    using on_image = route_on_image<Sized, Family, Call, Arch>;
    constexpr cub_lengths lengths = on_image::usual.cub;
    routes found{explain_call<Sized, Family, Call>, Arch::target, lengths};
    if constexpr (!lengths.is_all()) found.native_scratch = native_scratch;
    if constexpr (!lengths.is_none()) found.cub = launch_cub<Sized, tile_of<Sized, Arch>>;
    if constexpr (on_image::has_fallback)
      found.fallback = launch_cub<typename on_image::fallback, tile_of<typename on_image::fallback, Arch>>;
    return found;
  }
};

template <class Family, class Scratch, class Call, class Launch>
cudaError_t run_call(Scratch temp, const Call& call, Launch launch) {
  using typed = routed_call<Family, Call, Launch>;
  const typed routed{call, launch};
  if (temp.data != nullptr) cub_detail::load_routes();
  if constexpr (std::is_same_v<Scratch, given_scratch>) {
    const erased_call erased{&routed, call.count, typed::run, typed::find_routes};
    if (temp.data == nullptr) return erased.query(temp.bytes);
    const cudaError_t result = typed::run(&routed, temp.data, temp.bytes);
    return result == cudaErrorInvalidValue ? erased.fall_back(temp.data, temp.bytes) : result;
  } else if constexpr (std::is_same_v<Scratch, least_scratch>) {
    return erased_call{&routed, call.count, typed::run, typed::find_routes}.run_in_least(temp.data, temp.bytes);
  } else {
    return typed::run(&routed, temp.data, temp.bytes);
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
