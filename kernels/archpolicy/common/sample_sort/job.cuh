// What a sample sort is given, and how it moves an item. path.cuh has the words.
#pragma once

#include <archpolicy/common/device/digit_tile.cuh>
#include <archpolicy/common/device/iterators.cuh>
#include <archpolicy/common/device/sort_ptx.cuh>
#include <archpolicy/primitives/pack.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::sample_sort {

// Pointers or iterators. Keys alone have a `no_value*`. In an input, a null pointer to integers stands for positions.
template <class Keys, class Values>
struct columns {
  Keys keys;
  Values values;
};

// An order is this, or a function from a key to an unsigned integer of up to 64 bits that ranks as the key does.
template <class Less>
struct compared {
  Less less;

  // As in CUB, neither the function nor its parameters need be const.
  template <class Key>
  __device__ bool operator()(Key& a, Key& b) const {
    Less own(less);
    return static_cast<bool>(own(a, b));
  }
};

template <class Order>
inline constexpr bool is_compared = false;
template <class Less>
inline constexpr bool is_compared<compared<Less>> = true;

// A rival is a later kernel that sorts some inputs faster. The first sample says which of the two does the work:
//
//   takes_varying(bits)          The sampled keys differ only in these bits.
//   takes_copies(copies, count)  So many of them equal the one before.
//   cancel()
struct no_rival {};

// The levels also read `out`. It may be `in`.
template <class Order, class In, class Out = In, class Rival = no_rival>
struct job {
  using key = item_of<decltype(Out::keys)>;
  using value = item_of<decltype(Out::values)>;
  using spare = columns<key*, value*>;
  static constexpr bool has_values = !std::is_same_v<value, no_value>;
  static constexpr bool compares = is_compared<Order>;
  static constexpr bool has_rival = !std::is_same_v<Rival, no_rival>;
  static constexpr int item_bytes = sizeof(key) + (has_values ? sizeof(value) : 0);
  static constexpr bool upsets_ranks = false;  // A test's job sets this, to force the repair in held_items.cuh.

  Order order;
  In in;
  Out out;
  Rival rival;
};

// A struct moves by accesses that are wider than its alignment, if its array allows them.
template <class T>
using widest_access = access_for<sizeof(T)>;

template <class T>
__device__ bool allows_widest(const T* items) {
  return alignof(T) >= sizeof(widest_access<T>) ||
         reinterpret_cast<std::uintptr_t>(items) % sizeof(widest_access<T>) == 0;
}

template <class Access, class T, class Copy>
__device__ __forceinline__ void copy_as(T* to, const T* from, Copy copy) {
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / sizeof(Access); ++i)
    copy(reinterpret_cast<Access*>(to) + i, reinterpret_cast<const Access*>(from) + i);
}

template <class Iterator, class T>
inline constexpr bool points_to = std::is_same_v<Iterator, T*> || std::is_same_v<Iterator, const T*>;

template <class Arch, class Iterator, class T>
inline constexpr bool loads_async = std::is_same_v<T, no_value> ||
                                    (points_to<Iterator, T> && alignof(T) >= 4 && Arch::target.has(feature::cp_async));

template <class T>
__device__ __forceinline__ void load_async(bool is_wanted, T* to, const T* items, std::int64_t at) {
  const auto copy = [&](auto* word, const auto* from) { detail::copy_word_async(is_wanted, word, from); };
  if (sample_sort::allows_widest(items)) {
    sample_sort::copy_as<widest_access<T>>(to, items + at, copy);
  } else {
    sample_sort::copy_as<access_for<alignof(T)>>(to, items + at, copy);
  }
}

// `from` is in shared memory, in an array that is aligned to 16 bytes.
template <class Iterator, class T>
__device__ __forceinline__ void store_item(Iterator items, std::int64_t at, const T& from) {
  if constexpr (points_to<Iterator, T> && std::is_class_v<T>) {
    if (sample_sort::allows_widest(items))
      return sample_sort::copy_as<widest_access<T>>(items + at, &from, [](auto* to, const auto* word) { *to = *word; });
  }
  items[at] = from;
}

}  // namespace detail::sample_sort
ARCHPOLICY_DETAIL_END_NAMESPACE
