// CUB's radix sort of keys of the type TUNING_ITEM: alone and, from 32 bits on, with 32-bit values.
#include <archpolicy/cub/tune.cuh>

#include "jobs.cuh"

namespace {

using namespace archpolicy::tuned;
using item = TUNING_ITEM;

constexpr bool wide = sizeof(item) == 8;
constexpr sort_policy space[] = {{256, wide ? 12 : 15}, {wide ? 256 : 512, wide ? 21 : 15}, {384, wide ? 12 : 21}};

template <class Key>
archpolicy::status tune_keys(archpolicy::tuner& to) {
  const archpolicy::status keys = tune_sort<Key, cub::NullType, space>(to, tuning::sizes(3 * sizeof(Key)));
  if constexpr (sizeof(Key) >= 4) {
    if (keys.ok()) return tune_sort<Key, int, space>(to, tuning::sizes(3 * (sizeof(Key) + sizeof(int))));
  }
  return keys;
}

const tuning::add_jobs jobs{tune_keys<item>};

}  // namespace
