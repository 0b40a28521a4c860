// The kinds of input that top-k takes. Each has its own kernels, so a call compiles only what it uses.
//
// A kernel's `Source` is the item type for a batch behind a plain pointer, and an `input` for anything else.
#pragma once

#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/topk/keys.cuh>
#include <archpolicy/topk/options.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// What stands for the segments of a batch, and for the mask of an input without one.
struct no_segments {};
struct no_mask {};

struct bit_mask {
  const std::uint32_t* words;
  std::int64_t words_per_row;
};

// `Items` is a pointer, an iterator, or a function of the row and the column.
template <class Items, class Segments = no_segments, class Mask = no_mask>
struct input {
  Items items;
  Segments parts;
  Mask mask;
};

// This is never defined. Outside a function for the device, clang would pass over a `__device__` operator.
template <class Function>
__host__ __device__ auto item_at_origin(const Function* items) -> decltype((*items)(std::int64_t{}, std::int64_t{}));

template <class Items, class = void>
struct items_traits {
  static constexpr bool is_function = false;
  using item = item_of<Items>;
};
template <class Items>
struct items_traits<Items, std::void_t<decltype(topk::item_at_origin(static_cast<Items*>(nullptr)))>> {
  static constexpr bool is_function = true;
  using item = std::decay_t<decltype(topk::item_at_origin(static_cast<Items*>(nullptr)))>;
};

template <class Source>
struct input_for {
  using type = input<const Source*>;
};
template <class Items, class Segments, class Mask>
struct input_for<input<Items, Segments, Mask>> {
  using type = input<Items, Segments, Mask>;
};
template <class Source>
using input_in = typename input_for<Source>::type;

template <class Source>
using items_in = decltype(input_in<Source>::items);
template <class Source>
using item_in = typename items_traits<items_in<Source>>::item;

template <class Source>
inline constexpr bool is_in_memory = std::is_pointer_v<items_in<Source>>;
template <class Source>
inline constexpr bool is_masked = std::is_same_v<decltype(input_in<Source>::mask), bit_mask>;
template <class Source>
inline constexpr bool is_segmented = !std::is_same_v<decltype(input_in<Source>::parts), no_segments>;

// The consecutive items that a thread reads at once.
template <class Source>
inline constexpr unsigned items_per_load = is_in_memory<Source> ? 16 / sizeof(item_in<Source>) : 1;

// Stored rows apply only to the kind of call that the tuner times.
template <class Source>
inline constexpr const char* class_of_source =
    is_in_memory<Source> && !is_masked<Source> ? type_class_of<item_in<Source>>() : nullptr;

template <class In, class Segments>
input<input_of<In>, Segments> make_input(const In& in, const Segments& parts) {
  return {detail::unwrap(in), parts, {}};
}
template <class In, class Segments>
input<input_of<In>, Segments, bit_mask> make_input(const masked<In>& in, const Segments& parts) {
  return {detail::unwrap(in.in), parts, {in.bits, in.words_per_row}};
}

template <class In, class Segments = no_segments,
          class Input = decltype(topk::make_input(std::declval<In>(), std::declval<Segments>()))>
using source_for = std::conditional_t<std::is_same_v<Input, input<const item_in<Input>*>>, item_in<Input>, Input>;

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
