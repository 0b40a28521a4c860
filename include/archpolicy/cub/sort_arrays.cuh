// The arrays of a sort, from each of the four ways in which CUB's signatures give them.
#pragma once

#include <archpolicy/routes/calls.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

template <class Key, class Value = cub::NullType>
sort_arrays<Key, Value> arrays_of(const Key* keys_in, Key* keys_out, const Value* values_in = nullptr,
                                  Value* values_out = nullptr) {
  return {const_cast<Key*>(keys_in), keys_out, const_cast<Value*>(values_in), values_out, false};
}

template <class Key, class Value = cub::NullType>
sort_arrays<Key, Value> arrays_of(cub::DoubleBuffer<Key> keys, cub::DoubleBuffer<Value> values = {}) {
  return {keys.Current(), keys.Alternate(), values.Current(), values.Alternate(), true};
}

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
