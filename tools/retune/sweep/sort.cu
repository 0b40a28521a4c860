// Radix sorts of an array.
#include "calls.cuh"

namespace sweep {

template <class Key>
static void add_keys(const char* name) {
  SWEEP(name, array, 32 * Mi, (of<any_number, Key>), nothing, sizeof(Key), DeviceRadixSort::SortKeys,
        p.in.as<const Key>(), p.out.as<Key>(), p.items, 0, 8 * sizeof(Key));
}

template <class Key>
static void add_pairs(const char* name) {
  SWEEP(name, array, 32 * Mi, (of<any_number, Key>), (of<any_index, int>), sizeof(Key) + 4, DeviceRadixSort::SortPairs,
        p.in.as<const Key>(), p.out.as<Key>(), p.other_in.as<const int>(), p.other_out.as<int>(), p.items, 0,
        8 * sizeof(Key));
}

[[maybe_unused]] static const bool are_added = [] {
  add_keys<short>("SortKeys i16");
  add_keys<float>("SortKeys f32");
  add_keys<double>("SortKeys f64");
  add_pairs<short>("SortPairs i16 i32");
  add_pairs<double>("SortPairs f64 i32");
  add_pairs<int>("SortPairs i32 i32");
  add_pairs<i64>("SortPairs i64 i32");
  return true;
}();

}  // namespace sweep
