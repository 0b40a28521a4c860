// A scan, on our kernel or on CUB's under a policy.
#pragma once

#include <archpolicy/routes/retile/scan.cuh>
#include <archpolicy/routes/run.cuh>
#if ARCHPOLICY_DETAIL_HAS_KERNELS
#include <archpolicy/routes/native/scan.cuh>
#endif

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

// `init` is a value, a `cub::FutureValue`, or `cub::NullType` for none.
template <class Family, class Accum, bool Inclusive, class Scratch, class In, class Out, class Op, class Init,
          class Count>
cudaError_t run_scan(Scratch temp, In in, Out out, Op op, Init init, Count count, cudaStream_t stream) {
  const scan_call<Inclusive, Accum, In, Out, Op, Init> call{{}, in,   out,   static_cast<long long>(count),
                                                            op, init, stream};
  return cub_detail::run_call<Family>(
      temp, call, [&](auto family, auto tile, void* data, std::size_t& bytes, long long items) {
        // A kernel has one accumulator in all its images. Those without a policy keep CUB's, in a kernel of their own.
        constexpr bool apart = Family::narrows && decltype(tile)::is_stock;
        using kernel_family =
            std::conditional_t<apart, scan_family<no_policies, Accum, Accum, false>, decltype(family)>;
        using accum = std::conditional_t<apart, Accum, typename Family::tile_accum>;
        return cub_detail::launch_scan<kernel_family, decltype(tile), accum, Inclusive>(
            data, bytes, in, out, op, init, static_cast<offset_t<Count>>(items), stream);
      });
}

// Integers of 32 bits share their kernels, as do those of 64, since a sum has the same bits whatever the sign. Neither
// stored rows nor CUB's tunings tell them apart, but a user's policies may.
template <class Policies, class In, class Accum, class Op, class Init>
constexpr bool sums_as_unsigned =
    std::is_integral_v<Accum> && (sizeof(Accum) == 4 || sizeof(Accum) == 8) &&
    is_any_of<In, Accum*, const Accum*>&& std::is_same_v<Op, sum_op>&& is_any_of<Init, cub::NullType, Accum> &&
    !gives_scan<Policies>;

template <class Policies, class Accum, bool Inclusive = false, class Scratch, class In, class Out, class Op, class Init,
          class Count>
cudaError_t scan_as(Scratch temp, In in, Out out, Op op, Init init, Count count, cudaStream_t stream) {
  using item = value_t<In>;
  constexpr bool plain =
      std::is_pointer_v<unwrapped_t<In>> && std::is_same_v<unwrapped_t<Out>, item*> && is_sum<Op, Accum>;
  if constexpr (plain && sums_as_unsigned<Policies, unwrapped_t<In>, Accum, Op, Init>) {
    using bits = std::conditional_t<sizeof(item) == 4, std::uint32_t, std::uint64_t>;
    using source = std::conditional_t<std::is_same_v<unwrapped_t<In>, item*>, bits, const bits>;
    using start = std::conditional_t<std::is_same_v<Init, item>, bits, Init>;
    return cub_detail::run_scan<scan_family<Policies, bits, bits, true>, bits, Inclusive>(
        temp, reinterpret_cast<source*>(cub_detail::unwrap(in)), reinterpret_cast<bits*>(cub_detail::unwrap(out)), op,
        static_cast<start>(init), count, stream);
  } else {
    return cub_detail::run_scan<scan_family<Policies, item, Accum, plain>, Accum, Inclusive>(
        temp, cub_detail::unwrap(in), cub_detail::unwrap(out), op, init, count, stream);
  }
}

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
