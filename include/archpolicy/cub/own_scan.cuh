// CUB's scans as jobs of our kernels. own_kernels.cuh says what the struct has.
#pragma once

#include <archpolicy/cub/own_call.cuh>
#include <archpolicy/scan/enqueue.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Init>
constexpr bool is_future = false;
template <class T, class Pointer>
constexpr bool is_future<cub::FutureValue<T, Pointer>> = true;

// Without an initial value (`cub::NullType`) the scan is inclusive. With one it is exclusive, unless `Inclusive`.
template <bool Inclusive, class Accum, class In, class Out, class Op, class Init>
struct own_scan : own_call<In, Accum> {
  static constexpr const char* refusal =
      is_future<Init> ? "archpolicy's scan takes no FutureValue" : own_call<In, Accum>::refusal;

  using result = result_for<Op, value_t<In>, Accum, Out>;
  using kind = operator_for<Op, Accum>;

  // Past short inputs, and until the ring has had many rounds, only a sum between pointers keeps its lead
  // over CUB's kernel. So do structs of over 8 bytes, which CUB scans slowly, and narrow items.
  static constexpr route ahead{[] {
    constexpr int item = sizeof(value_t<In>);
    constexpr int widest =
        detail::greater<int>(detail::greater<int>(item, sizeof(result)), sizeof(stored_t<Out, result>));
    constexpr bool is_direct = std::is_pointer_v<In> && std::is_same_v<Out, result*>;
    if (is_direct && (adds_numbers<Op, Accum> || widest > 8 || widest < 4)) return always_own;
    const int below_ki = widest > 4 ? 20 : std::is_pointer_v<In> ? 2048 : 80;
    return route_policy{below_ki * item, 8192 * item};
  }()};

  // One row is no faster on the two paths for short rows, so those kernels are left out.
  template <class Arch>
  using chooser = detail::without_first_path<detail::without_first_path<
      detail::scan::chooser<std::enable_if_t<sizeof(Arch) != 0, detail::input_of<In>>, Out, kind, result>>>;

  In in;
  Out out;
  long long count;
  Op op;
  Init init;
  cudaStream_t stream;

  own_scan(In from, Out to, long long length, Op join, Init first, cudaStream_t queue)
      : in(from), out(to), count(length), op(join), init(first), stream(queue) {}

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long length) {
    return chooser<Arch>::scratch_up_to(Arch::target, length) + detail::scratch_alignment;
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    using scanner = typename chooser<Arch>::scanner;
    if (status valid = detail::check_shape("scan", count); !valid.ok()) return valid;
    if (count == 0) return status::success("no items");
    scanner job{in, out, {cub_detail::operator_of<Accum>(op)}, no_init<scanner>(), false};
    if constexpr (!std::is_same_v<Init, cub::NullType>) {
      job.init = {detail::to_accumulator<result, kind>(detail::convert<Accum>(init)), true};
      job.is_exclusive = !Inclusive;
    }
    detail::scratch memory(temp, bytes);
    // CUB forbids an overlap and does not check for one. Its kernel, as our ring does, writes a tile only after all
    // before it have been read, so programs get away with an output that starts ahead of the input.
    const batch shape(count);
    if (detail::scan::overlap(job.in, job.out, shape))
      return detail::run_path<typename chooser<Arch>::ring>(shape, job, {memory, stream});
    return detail::run_chosen<chooser<Arch>>(shape, job, {memory, stream});
  }

 private:
  template <class Scanner>
  static auto no_init() {
    if constexpr (Scanner::is_sum) {
      return Scanner::nothing();
    } else {
      return detail::no_total<typename Scanner::partial>();
    }
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
