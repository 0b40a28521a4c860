// Sorts of segments. CUB takes tens of milliseconds over one long segment, which bounds their items.
#include "calls.cuh"

namespace sweep {

template <class Key>
static void add_keys(const char* name) {
  SWEEP(name, segments, 8 * Mi, (of<any_number, Key>), nothing, sizeof(Key), DeviceSegmentedSort::StableSortKeys,
        p.in.as<const Key>(), p.out.as<Key>(), p.items, p.count, p.offsets, p.offsets + 1);
  variants().back().stock_waits = true;
}

[[maybe_unused]] static const bool are_added = [] {
  add_keys<u8>("StableSortKeys u8");
  add_keys<float>("StableSortKeys f32");
  SWEEP("radix SortPairs f32 i32", segments, 8 * Mi, (of<any_number, float>), (of<any_index, int>), 8,
        DeviceSegmentedRadixSort::SortPairs, p.in.as<const float>(), p.out.as<float>(), p.other_in.as<const int>(),
        p.other_out.as<int>(), p.items, p.count, p.offsets, p.offsets + 1, 0, 32);
  return true;
}();

}  // namespace sweep
