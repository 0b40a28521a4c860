// Scans of an array.
#include "calls.cuh"

namespace sweep {

template <class T>
static void add_sum(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<small_number, T>), nothing, sizeof(T), DeviceScan::InclusiveSum, p.in.as<const T>(),
        p.out.as<T>(), p.items);
}

template <int Rounds>
static void add_transformed(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<any_number, int>), nothing, 4, DeviceScan::ExclusiveSum, scrambled<Rounds>(p),
        p.out.as<unsigned>(), p.items);
}

[[maybe_unused]] static const bool are_added = [] {
  add_sum<u8>("InclusiveSum u8");
  add_sum<int>("InclusiveSum i32");
  add_sum<i64>("InclusiveSum i64");
  SWEEP("InclusiveScan struct16", array, 16 * Mi, (of<any_number, four>), nothing, 16, DeviceScan::InclusiveScan,
        p.in.as<const four>(), p.out.as<four>(), join_fours{}, p.items);
  SWEEP("ExclusiveScan u8 to i64", array, 64 * Mi, (of<any_number, u8>), nothing, 8, DeviceScan::ExclusiveScan,
        p.in.as<const u8>(), p.out.as<i64>(), plus{}, i64{0}, p.items);
  SWEEP("InclusiveScan max f32", array, 64 * Mi, (of<any_number, float>), nothing, 4, DeviceScan::InclusiveScan,
        p.in.as<const float>(), p.out.as<float>(), cuda::maximum<>{}, p.items);
  add_transformed<cheap>("ExclusiveSum transformed u32");
  add_transformed<costly>("ExclusiveSum costly");
  return true;
}();

}  // namespace sweep
