// What CUB's calls share on their way to our kernels: which types those take, and in which they work.
#pragma once

#include <archpolicy/common/device/restarting_scan.cuh>
#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/cub/own_kernels.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// These are not local to the file, which would make the kernels' names longer and so their launches slower.

// CUB passes its operators variables, and they need not be const.
template <class Accum, class Op>
struct joining {
  Op op;

  __device__ Accum operator()(Accum left, Accum right) const { return Op(op)(left, right); }
};

template <class Accum, class Transform>
struct giving {
  Transform transform;

  template <class Item>
  __device__ Accum operator()(Item item, std::int64_t = 0) const {
    return Transform(transform)(item);
  }
};

namespace {

// Our kernels move items as bytes.
template <class T>
constexpr bool is_movable =
    sizeof(T) <= 128 &&
    std::is_default_constructible_v<T>&& std::is_copy_assignable_v<T>&& std::is_trivially_destructible_v<T>;

template <class In, class Accum>
struct own_call {
  using item = value_t<In>;
  // CUB constructs only accumulators on the device, so an item's own constructor may be for the host.
  static constexpr bool takes_types =
      is_movable<item> && is_movable<Accum> &&
      (std::is_same_v<item, Accum> ||
       std::is_trivially_default_constructible_v<item>)&&!std::is_volatile_v<std::remove_pointer_t<In>> &&
      std::is_same_v<detail::item_of<In>, item>;
  static constexpr const char* refusal =
      takes_types ? nullptr : "archpolicy's kernels take only plain types of up to 128 bytes";
  static constexpr std::size_t item_bytes = sizeof(item);
  static constexpr route ahead{always_own};

  static constexpr bool supports(target t) { return detail::path_family::supports(t); }
};

// Our kernel for fewer items than this.
template <class In>
constexpr route own_below(int ki_items) {
  return {{ki_items * int{sizeof(value_t<In>)}, route_policy::never}};
}

template <class Call, class Other>
constexpr const char* either_refusal = detail::is_given(Call::refusal) ? Call::refusal : Other::refusal;

template <class Otherwise, class Given>
auto given_or([[maybe_unused]] const Given& given) {
  if constexpr (std::is_same_v<Given, absent>) {
    return Otherwise{};
  } else {
    return given;
  }
}

template <class Op, class Accum>
constexpr bool adds_numbers = is_sum<Op, Accum>&& detail::is_number_sum<Accum, plus>;

// CUB's accumulator, or the output's type where that gives the same bits: a sum of integers that is cut short at the
// end may as well be cut short all along.
template <class Op, class Term, class Accum, class Out, class Stored = std::remove_pointer_t<Out>>
using result_for =
    std::conditional_t<adds_numbers<Op, Accum> && std::is_integral_v<Term> && detail::is_integer<Accum> &&
                           detail::is_integer<Stored> && !std::is_volatile_v<Stored> &&
                           sizeof(Accum) >= sizeof(std::conditional_t<detail::is_integer<Stored>, Stored, char>),
                       Stored, Accum>;

template <class Op, class Accum>
using operator_for = std::conditional_t<adds_numbers<Op, Accum>, plus, joining<Accum, Op>>;

template <class Accum, class Op>
operator_for<Op, Accum> operator_of([[maybe_unused]] const Op& op) {
  if constexpr (adds_numbers<Op, Accum>) {
    return {};
  } else {
    return {op};
  }
}

template <class Result, class Accum, class Op, class Init>
auto restart_of(const Op& op, [[maybe_unused]] const Init& init) {
  if constexpr (std::is_same_v<Init, absent>) {
    return detail::restart<Result>(cub_detail::operator_of<Accum>(op));
  } else {
    return detail::restart<Result>(cub_detail::operator_of<Accum>(op), detail::convert<Accum>(init));
  }
}

// Completes a `Call` that has a `count`, a `stream`, and a `job()` for the chooser or path `Route`.
template <class Call, template <class> class Route>
struct own_job : Call {
  template <class... Arguments>
  explicit own_job(const Arguments&... arguments) : Call{{}, arguments...} {}

  template <class Arch>
  using route_on = Route<decltype(std::declval<std::enable_if_t<sizeof(Arch) != 0, Call>>().job())>;

  template <class Arch>
  static std::size_t scratch_up_to(Arch, long long length) {
    return route_on<Arch>::scratch_up_to(Arch::target, length) + detail::scratch_alignment;
  }

  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    const std::enable_if_t<sizeof(Arch) != 0, Call>& call = *this;
    if (status valid = detail::check_shape(route_on<Arch>::name, call.count); !valid.ok()) return valid;
    detail::scratch memory(temp, bytes);
    return detail::run_on<route_on<Arch>>(batch(call.count), call.job(), {memory, call.stream});
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
