// The adapters of the sorts by a comparator, and of those with zipped values.
#pragma once

#include <thrust/tuple.h>

#include <archpolicy/routes/native/common.cuh>
#include <archpolicy/sort/compared.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

// Under `less` or `greater`, an integer or a tuple of two ranks as one number, which is quicker to sort by.
template <class Key>
inline constexpr bool ranks_as_number = std::is_integral_v<Key> && sizeof(Key) <= 8;
template <template <class...> class Tuple, class High, class Low>
inline constexpr bool ranks_as_number<Tuple<High, Low>> =
    std::conjunction_v<std::is_integral<High>, std::is_integral<Low>,
                       std::bool_constant<sizeof(Tuple<High, Low>) <= 8>>&&
        is_any_of<Tuple<High, Low>, thrust::tuple<High, Low>>;

struct as_number {
  std::uint64_t flip;

  template <class Key>
  __device__ static std::uint64_t rank_of(const Key& key) {
    if constexpr (std::is_integral_v<Key>) {
      return detail::order_key<Key>(static_cast<detail::bits_of<Key>>(key));
    } else {
      return rank_of(thrust::get<0>(key)) << 32 | rank_of(thrust::get<1>(key));
    }
  }
  template <class Key>
  __device__ std::uint64_t operator()(const Key& key) const {
    return rank_of(key) ^ flip;
  }
};

namespace {

template <class Iterator, class Item>
constexpr bool is_sortable = is_movable<Item> && !std::is_volatile_v<std::remove_pointer_t<Iterator>> &&
                             std::is_same_v<value_t<Iterator>, Item> && std::is_same_v<detail::item_of<Iterator>, Item>;

template <class KeysIn, class KeysOut, class ValuesIn, class ValuesOut, class Less>
struct native<merge_sort_call<KeysIn, KeysOut, ValuesIn, ValuesOut, Less>> : adapter {
  using call_type = merge_sort_call<KeysIn, KeysOut, ValuesIn, ValuesOut, Less>;
  using key = value_t<KeysOut>;
  using value = value_t<ValuesOut>;
  static constexpr bool is_by_number = ranks_as_number<key> && (is_ascending<Less, key> || is_descending<Less, key>);
  static constexpr const char* refusal =
      is_sortable<KeysIn, key> && is_sortable<KeysOut, key> && is_sortable<ValuesIn, value> &&
              is_sortable<ValuesOut, value> && sizeof(key) <= 32
          ? nullptr
          : "archpolicy's sort takes only plain keys of up to 32 bytes, and plain values of up to 128";
  static constexpr const char* name = "merge_sort";
  static constexpr long long max_count = detail::sort::moves_by_position<value> ? detail::sort::max_positions : no_end;

  // A comparator that follows a pointer needs the L1 cache, of which our tiles leave little.
  static constexpr bool may_look_up = sizeof(Less) >= sizeof(void*) || std::is_pointer_v<key>;
  // CUB's merges of such small items are quicker than our passes, above all where many keys are equal.
  static constexpr bool is_narrow = sizeof(key) + (std::is_same_v<value, cub::NullType> ? 0 : sizeof(value)) < 8;
  static constexpr const char* call_class = may_look_up                              ? "with a pointer"
                                            : is_narrow                              ? "narrow"
                                            : detail::sort::moves_by_position<value> ? "large values"
                                            : is_by_number                           ? "integers"
                                                                                     : "compared";

  template <class Lazy>
  static auto sort_of(const call_type& call) {
    const auto order = [&] {
      if constexpr (is_by_number) {
        return as_number{is_descending<Less, key> ? ~std::uint64_t{0} : 0};
      } else {
        return detail::sample_sort::compared<Less>{call.less};
      }
    }();
    if constexpr (std::is_same_v<value, cub::NullType>) {
      return detail::sort::make_any_sort(order, call.keys_in, call.keys_out, detail::sort::no_values,
                                         detail::sort::no_values);
    } else {
      return detail::sort::make_any_sort(order, call.keys_in, call.keys_out, call.values_in, call.values_out);
    }
  }

  template <class Lazy>
  static std::size_t scratch_up_to(const call_type& call, target code, long long length) {
    return decltype(sort_of<Lazy>(call))::scratch_up_to(code, length) + detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const call_type& call, void* temp, std::size_t& bytes) {
    if (status valid = detail::check_shape("sort", call.count); !valid.ok()) return valid;
    detail::scratch memory(temp, bytes);
    return sort_of<Lazy>(call).run(call.count, detail::context{memory, call.stream});
  }
};

// The keys take the route of any radix sort, with positions for values. These are the steps around that.
template <class Key, class Values>
struct native<zipped_sort_call<Key, Values>> : adapter {
  // The call makes two requests. The unused rest of the first one's piece of the pool may be as large as the second.
  // From values of 20 bytes, the three together are no more than Thrust takes.
  static constexpr const char* refusal =
      is_sortable<Values, value_t<Values>> && sizeof(value_t<Values>) >= 20 && sizeof(Key) >= 4
          ? nullptr
          : "positions pay only for plain values of 20 to 128 bytes, and keys of 4 or 8";
  static constexpr const char* name = "zipped_sort";
  static constexpr long long max_count = detail::sort::max_positions;

  static status check(const zipped_sort_call<Key, Values>& call) { return detail::sort::check_positions(call.count); }

  template <class Lazy, class SortPositions>
  static status run(const zipped_sort_call<Key, Values>& call, void* room, unsigned* positions,
                    SortPositions sort_positions) {
    return detail::sort::permute(call.values, call.values, room, positions, call.count, call.stream, sort_positions);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
