// Each CUB algorithm as a family without a kernel of its own: a name, a type class and a `select`. So rows, size
// classes, explanations and the tuner serve them as they serve any other.
#pragma once

#include <archpolicy/dispatch.cuh>
#include <archpolicy/routes/cccl.cuh>
#include <archpolicy/routes/retile/policies.cuh>
#include <archpolicy/tunings/cub.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

template <class T>
inline constexpr bool has_class = type_class_of<T>() != nullptr;

// "f32", or "i8/i32" where the accumulator is of another class.
template <class Item, class Accum>
inline constexpr joined_class accumulated =
    std::is_same_v<Item, Accum> ? joined_class{type_class_of<Item>()}
                                : joined_class{type_class_of<Item>(), "/", type_class_of<Accum>()};

template <class Key, class Value>
inline constexpr joined_class paired =
    std::is_same_v<Value, cub::NullType> ? joined_class{type_class_of<Key>()}
                                         : joined_class{type_class_of<Key>(), "+", type_class_of<Value>()};

template <class Op, class T>
inline constexpr bool is_sum =
    is_any_of<Op, ::cuda::std::plus<>, ::cuda::std::plus<T>, thrust_functors::plus<>, thrust_functors::plus<T>>;

// The policies of a user who gives none.
struct no_policies {};

// Defines `NAME_from<Policies, Types...>`, whose `select` is `Policies::NAME<Types...>` if there is one. It is found by
// name alone, so that one of the wrong form is a compile error and is never passed over.
#define ARCHPOLICY_DETAIL_SELECT_FROM(NAME, POLICY)                                                            \
  struct NAME##_decoy {                                                                                        \
    int NAME;                                                                                                  \
  };                                                                                                           \
  template <class Policies>                                                                                    \
  struct NAME##_lookup : Policies, NAME##_decoy {};                                                            \
  template <class Policies, class = void>                                                                      \
  inline constexpr bool gives_##NAME = true;                                                                   \
  template <class Policies>                                                                                    \
  inline constexpr bool gives_##NAME<Policies, std::void_t<decltype(&NAME##_lookup<Policies>::NAME)>> = false; \
  template <class Policies, class... Types>                                                                    \
  struct NAME##_from {                                                                                         \
    using policies = Policies;                                                                                 \
    using policy = tuned::POLICY;                                                                              \
    static constexpr bool ignores_suffix = true;                                                               \
    static constexpr bool takes_rows = !gives_##NAME<Policies> || std::is_base_of_v<tuned::rules, Policies>;   \
    __host__ __device__ static constexpr policy select([[maybe_unused]] target t) {                            \
      if constexpr (gives_##NAME<Policies>) {                                                                  \
        return Policies::template NAME<Types...>(t);                                                           \
      } else {                                                                                                 \
        return {};                                                                                             \
      }                                                                                                        \
    }                                                                                                          \
  }

ARCHPOLICY_DETAIL_SELECT_FROM(reduce, reduce_policy);
ARCHPOLICY_DETAIL_SELECT_FROM(arg_reduce, reduce_policy);
ARCHPOLICY_DETAIL_SELECT_FROM(scan, scan_policy);
ARCHPOLICY_DETAIL_SELECT_FROM(sort, sort_policy);

#undef ARCHPOLICY_DETAIL_SELECT_FROM

// Whether CUB's kernel compiles with this tile, which takes `shared_bytes` of static shared memory.
template <class Policy>
__host__ __device__ constexpr bool is_tile(const Policy& p, long long shared_bytes) {
  if (p.threads == 0) return p.items == 0;
  return p.threads > 0 && p.threads <= max_threads_per_block && p.threads % warp_size == 0 && p.items >= 1 &&
         p.items <= 256 && shared_bytes <= 48 * 1024;
}

__host__ __device__ constexpr bool is_reduce_tile(const tuned::reduce_policy& p) {
  return is_tile(p, 0) &&
         (p.threads == 0 || ((p.vector == 1 || p.vector == 2 || p.vector == 4) && p.items % p.vector == 0));
}

// `Plain` says that a call is of the kind that the tuner times. No row describes any other: a large tile that suits a
// sum over a pointer may spill registers under a heavy iterator or operator. `untuned` is the family that always has
// CUB's own tuning.

template <class Policies, class Item, class Accum, bool Plain>
struct reduce_family : reduce_from<Policies, Accum> {
  using untuned = reduce_family<no_policies, Item, Accum, false>;
  static constexpr const char* name = "cub_reduce";
  static constexpr const char* route_name = "reduce_route";
  static constexpr const char* type_class =
      accumulated<Item, Accum>.only_if(Plain && reduce_from<Policies, Accum>::takes_rows);

  __host__ __device__ static constexpr bool accepts(const tuned::reduce_policy& p, target) { return is_reduce_tile(p); }
};

template <class Policies, class Item, bool Plain>
struct arg_reduce_family : arg_reduce_from<Policies, Item> {
  using untuned = arg_reduce_family<no_policies, Item, false>;
  static constexpr const char* name = "cub_arg_reduce";
  static constexpr const char* route_name = "arg_reduce_route";
  static constexpr const char* type_class =
      accumulated<Item, Item>.only_if(Plain && arg_reduce_from<Policies, Item>::takes_rows);

  __host__ __device__ static constexpr bool accepts(const tuned::reduce_policy& p, target) { return is_reduce_tile(p); }
};

template <class Policies, class Item, class Accum, bool Plain>
struct scan_family : scan_from<Policies, Accum> {
  using untuned = scan_family<no_policies, Item, Accum, false>;
  static constexpr const char* name = "cub_scan";
  static constexpr const char* route_name = "scan_route";
  static constexpr const char* type_class =
      accumulated<Item, Accum>.only_if(Plain && scan_from<Policies, Accum>::takes_rows);

  // CUB sums 8- and 16-bit integers as ints, and then drops the high bits. Under a policy they are summed as they are,
  // which gives the same bits and lets the tile be larger.
  static constexpr bool narrows = knows_cccl && Plain && std::is_integral_v<Accum> && std::is_integral_v<Item> &&
                                  has_class<Item> && sizeof(Item) < sizeof(int) && sizeof(Item) < sizeof(Accum);
  using tile_accum = std::conditional_t<narrows, Item, Accum>;

  // The tile is transposed through shared memory, padded if `items` is a power of two. Above 128 bytes an item, it goes
  // a warp at a time.
  __host__ __device__ static constexpr bool accepts(const tuned::scan_policy& p, target) {
    const long long items = 1LL * (sizeof(Accum) > 128 ? warp_size : p.threads) * p.items;
    const bool padded = p.items > 4 && (p.items & (p.items - 1)) == 0;
    return is_tile(p, (items + (padded ? items / warp_size : 0)) * static_cast<long long>(sizeof(tile_accum)));
  }
};

template <class Policies, class Key, class Value, bool Plain>
struct sort_family : sort_from<Policies, Key, Value> {
  using untuned = sort_family<no_policies, Key, Value, false>;
  static constexpr const char* name = "cub_sort";
  static constexpr const char* route_name = "sort_route";
  static constexpr const char* type_class =
      paired<Key, Value>.only_if(Plain && sort_from<Policies, Key, Value>::takes_rows);

  // Keys and values take turns in shared memory, beside an offset for each of 256 digits. In the look-back, the threads
  // that have a digit vote as whole warps. With 96 threads the last digits end within a warp, and the kernel hangs.
  __host__ __device__ static constexpr bool accepts(const tuned::sort_policy& p, target) {
    constexpr long long widest = sizeof(Key) > sizeof(Value) ? sizeof(Key) : sizeof(Value);
    constexpr int digits = 256;
    if (!is_tile(p, widest * p.threads * p.items + digits * 8)) return false;
    return p.threads == 0 || digits % ((digits + p.threads - 1) / p.threads * warp_size) == 0;
  }
};

// A call for which CUB's route is the stock call, and takes no policy. `Rows` has its `name` and `route_name`. Rows of
// the route apply if it is `Plain`.
template <class Policies, class Rows, class Item, bool Plain>
struct stock_family : Rows {
  using policies = Policies;
  using untuned = stock_family;
  struct policy {
    int threads;
    int items;
    ARCHPOLICY_FIELDS(threads, items);
  };
  static constexpr bool ignores_suffix = true;
  static constexpr const char* type_class = Plain ? type_class_of<Item>() : nullptr;

  __host__ __device__ static constexpr policy select(target) { return {}; }
  __host__ __device__ static constexpr bool accepts(const policy& p, target) { return p.threads == 0; }
};

template <class Policies, class Call>
using stock_family_for = stock_family<Policies, typename Call::rows, typename Call::item, Call::reads_pointer>;

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
