// The sort of one array of any keys, behind any iterators. It is the sample sort alone.
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/common/host/segments.cuh>
#include <archpolicy/common/sample_sort/path.cuh>
#include <archpolicy/sort/options.cuh>
#include <archpolicy/sort/permute.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sort {

inline constexpr int max_compared_key_bytes = sample_sort::max_item_bytes - 16;
inline constexpr no_value* no_values = nullptr;

// The other forms of a sort have one of these where a comparator stands.
template <class T>
inline constexpr bool is_comparator = !std::is_same_v<T, sort_options>;
template <class Begins, class Ends>
inline constexpr bool is_comparator<segments<Begins, Ends>> = false;
template <class T>
using if_comparator = std::enable_if_t<is_comparator<T>, int>;

// An input that is a pointer has the output's type, so that a sort in place and a copying one share their kernel.
template <class In, class Out, class Plain = unwrapped<In>>
using source_for = std::conditional_t<sample_sort::points_to<Plain, item_of<Out>>, item_of<Out>*, Plain>;

template <class Out, class In>
source_for<In, Out> source_of(const In& in) {
  if constexpr (sample_sort::points_to<unwrapped<In>, item_of<Out>>) {
    return const_cast<item_of<Out>*>(detail::unwrap(in));
  } else {
    return detail::unwrap(in);
  }
}

// `Order` is one of sample_sort's. The outputs have been through `unwrap`.
template <class Order, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut>
struct any_sort {
  static constexpr bool by_position = moves_by_position<item_of<ValuesOut>>;
  template <class Keys, class Values>
  using arrays = sample_sort::columns<Keys, std::conditional_t<by_position, position*, Values>>;
  using job = sample_sort::job<Order, arrays<KeysIn, ValuesIn>, arrays<KeysOut, ValuesOut>>;
  using path = sample_sort::path<job>;

  Order order;
  KeysIn keys_in;
  KeysOut keys_out;
  ValuesIn values_in;
  ValuesOut values_out;

  struct layout : scratch_layout {
    scratch_array<position> positions;
    scratch_array<packed<item_of<ValuesOut>>> values;
    scratch_array<unsigned char> for_sort;

    layout(std::int64_t length, std::size_t sort_bytes)
        : positions(add<position>(length)),
          values(add<packed<item_of<ValuesOut>>>(length)),
          for_sort(add<unsigned char>(sort_bytes)) {}
  };

  template <class Local = context>
  static std::size_t scratch_up_to(target code, std::int64_t length) {
    const std::size_t own = path::scratch_up_to(code, length);
    return by_position ? layout(length, own + scratch_alignment).bytes() : own;
  }

  template <class Context>
  status run(std::int64_t length, const Context& ctx) const {
    if constexpr (by_position) {
      if (status valid = check_positions(length); !valid.ok()) return valid;
      job args{order, {keys_in, nullptr}, {keys_out, nullptr}, {}};
      std::size_t sort_bytes = 0;
      scratch query(nullptr, sort_bytes);
      if (status asked = detail::run_path<path>(batch(length), args, {query, ctx.stream}); !asked.ok()) return asked;
      const layout all(length, sort_bytes);
      if (status got = ctx.memory.acquire(all.bytes()); !got.ok() || ctx.memory.is_query()) return got;
      args.out.values = all.positions.in(ctx.memory.data());
      scratch given(all.for_sort.in(ctx.memory.data()), sort_bytes);
      return sort::permute(values_in, values_out, all.values.in(ctx.memory.data()), args.out.values, length, ctx.stream,
                           [&] {
                             return detail::run_path<path>(batch(length), args, {given, ctx.stream});
                           });
    } else {
      return detail::run_path<path>(batch(length), job{order, {keys_in, values_in}, {keys_out, values_out}, {}}, ctx);
    }
  }
};

template <class Order, class KeysIn, class KeysOut, class ValuesIn, class ValuesOut>
auto make_any_sort(Order order, KeysIn keys_in, KeysOut keys_out, ValuesIn values_in, ValuesOut values_out) {
  return any_sort<Order, source_for<KeysIn, KeysOut>, unwrapped<KeysOut>, source_for<ValuesIn, ValuesOut>,
                  unwrapped<ValuesOut>>{order, sort::source_of<KeysOut>(keys_in), detail::unwrap(keys_out),
                                        sort::source_of<ValuesOut>(values_in), detail::unwrap(values_out)};
}

template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class Less>
static status by_comparator(const char* algorithm, scratch&& memory, KeysIn keys_in, KeysOut keys_out,
                            ValuesIn values_in, ValuesOut values_out, std::int64_t length, Less less,
                            cudaStream_t stream) {
  static_assert(is_plain_item<item_of<KeysOut>> && is_plain_item<item_of<ValuesOut>>,
                "archpolicy: a sort's keys and values must have a default constructor and a trivial destructor");
  static_assert(sizeof(item_of<KeysOut>) <= max_compared_key_bytes,
                "archpolicy: a key has at most 64 bytes. Sort indices, with a comparator that looks the keys up");
  const auto call = sort::make_any_sort(sample_sort::compared<Less>{less}, keys_in, keys_out, values_in, values_out);
  const bool has_keys = !memory.is_query() && length > 0;
  const bool has_values = has_keys && !std::is_same_v<ValuesOut, no_value*>;
  const status valid = detail::first_failure(
      {detail::check_shape(algorithm, length), detail::check_pointer(algorithm, "keys_in", call.keys_in, has_keys),
       detail::check_pointer(algorithm, "keys_out", call.keys_out, has_keys),
       detail::check_pointer(algorithm, "values_in", call.values_in, has_values),
       detail::check_pointer(algorithm, "values_out", call.values_out, has_values),
       detail::check_in_place(algorithm, call.keys_in, call.keys_out, has_keys ? length : 0, true),
       detail::check_in_place(algorithm, call.keys_out, call.keys_in, has_keys ? length : 0, true),
       detail::check_in_place(algorithm, call.values_in, call.values_out, has_values ? length : 0, true),
       detail::check_in_place(algorithm, call.values_out, call.values_in, has_values ? length : 0, true)});
  return valid.ok() ? call.run(length, context{memory, stream}) : valid;
}

}  // namespace detail::sort
ARCHPOLICY_DETAIL_END_NAMESPACE
