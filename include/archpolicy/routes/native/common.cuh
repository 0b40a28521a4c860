// What the adapters share: which types our kernels take, and in which they work. calls.cuh says what an adapter has.
#pragma once

#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/segmented_scan.cuh>
#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/routes/calls.cuh>
#include <archpolicy/routes/retile/families.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// These are not local to the file, which would make the kernels' names longer and so their launches slower.

// CUB passes its operators variables, and they need not be const.
template <class Accum, class Op>
struct op_wrapper {
  Op op;

  __device__ Accum operator()(Accum left, Accum right) const { return Op(op)(left, right); }
};

template <class Accum, class Transform>
struct transform_wrapper {
  Transform transform;

  template <class Item>
  __device__ Accum operator()(Item item, std::int64_t = 0) const {
    return Transform(transform)(item);
  }
};

namespace {

template <class T>
constexpr bool is_movable = sizeof(T) <= 128 && detail::is_plain_item<T>;

template <class In, class Accum, class Item = value_t<In>>
constexpr const char* refusal_of_types =
    // CUB constructs only accumulators on the device, so an item's own constructor may be for the host.
    is_movable<Item>&& is_movable<Accum> &&
            (std::is_same_v<Item, Accum> ||
             std::is_trivially_default_constructible_v<Item>)&&!std::is_volatile_v<std::remove_pointer_t<In>> &&
            std::is_same_v<detail::item_of<In>, Item>
        ? nullptr
        : "archpolicy's kernels take only plain types of up to 128 bytes";

constexpr const char* first_refusal(const char* one, const char* other) { return detail::is_given(one) ? one : other; }

struct adapter {
  static constexpr const char* call_class = "any";

  static constexpr bool supports(target t) { return detail::path_family::supports(t); }
};

// The class of a reduce or a scan of segments. Any accumulator but an integer may round, and counts as a float.
template <class Accum, class In>
inline constexpr const char* segments_class = std::is_integral_v<Accum>
                                                  ? (std::is_pointer_v<In> ? "int" : "int iterator")
                                                  : (std::is_pointer_v<In> ? "float" : "float iterator");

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
using operator_for = std::conditional_t<adds_numbers<Op, Accum>, plus, op_wrapper<Accum, Op>>;

template <class Accum, class Op>
operator_for<Op, Accum> operator_of([[maybe_unused]] const Op& op) {
  if constexpr (adds_numbers<Op, Accum>) {
    return {};
  } else {
    return {op};
  }
}

template <class Result, class Accum, class Op, class Init>
auto segmented_scan_of(const Op& op, [[maybe_unused]] const Init& init) {
  if constexpr (std::is_same_v<Init, absent>) {
    return detail::make_segmented_scan<Result>(cub_detail::operator_of<Accum>(op));
  } else {
    return detail::make_segmented_scan<Result>(cub_detail::operator_of<Accum>(op), detail::convert<Accum>(init));
  }
}

// An adapter whose `job(call)` is for the chooser or path `Route`, and whose problem is the call's count.
template <class Call, template <class> class Route>
struct job_adapter : adapter {
  template <class Lazy>
  using route_on = Route<decltype(std::enable_if_t<sizeof(Lazy) != 0, native<Call>>::job(std::declval<Call>()))>;

  template <class Lazy>
  static std::size_t scratch_up_to(const Call&, target code, long long length) {
    return route_on<Lazy>::scratch_up_to(code, length) + detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const Call& call, void* temp, std::size_t& bytes) {
    if (status valid = detail::check_shape(route_on<Lazy>::name, call.count); !valid.ok()) return valid;
    detail::scratch memory(temp, bytes);
    return detail::run_on<route_on<Lazy>>(batch(call.count), native<Call>::job(call), {memory, call.stream});
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
