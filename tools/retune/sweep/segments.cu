// Reductions and scans of segments.
#include "calls.cuh"

namespace sweep {

#define SEGMENTS p.count, p.offsets, p.offsets + 1

template <class T>
static void add_sums(const char* reduce_name, [[maybe_unused]] const char* scan_name) {
  SWEEP(reduce_name, segments, 64 * Mi, (of<small_number, T>), nothing, 0, DeviceSegmentedReduce::Sum,
        p.in.as<const T>(), p.out.as<T>(), SEGMENTS);
#if CCCL_VERSION >= 3003000
  SWEEP(scan_name, segments, 64 * Mi, (of<small_number, T>), nothing, sizeof(T),
        DeviceSegmentedScan::InclusiveSegmentedSum, p.in.as<const T>(), p.out.as<T>(), p.offsets, p.offsets + 1,
        p.count);
#endif
}

[[maybe_unused]] static const bool are_added = [] {
  add_sums<float>("Sum f32", "InclusiveSegmentedSum f32");
  add_sums<i64>("Sum i64", "InclusiveSegmentedSum i64");
  SWEEP("Max u8", segments, 64 * Mi, (of<any_number, u8>), nothing, 0, DeviceSegmentedReduce::Max, p.in.as<const u8>(),
        p.out.as<u8>(), SEGMENTS);
  using pair = cub::KeyValuePair<int, float>;
  SWEEP("ArgMax f32", segments, 64 * Mi, (of<any_number, float>), nothing, 0, DeviceSegmentedReduce::ArgMax,
        p.in.as<const float>(), p.out.as<pair>(), SEGMENTS);
  SWEEP("Sum gathered f32", segments, 16 * Mi, (of<small_number, float>), (of<any_index, int>), 0,
        DeviceSegmentedReduce::Sum, gathered<float>(p), p.out.as<float>(), SEGMENTS);
  SWEEP("Sum costly", segments, 16 * Mi, (of<any_number, int>), nothing, 0, DeviceSegmentedReduce::Sum,
        scrambled<costly>(p), p.out.as<unsigned>(), SEGMENTS);
#if CCCL_VERSION >= 3003000
  SWEEP("ExclusiveSegmentedSum transformed u32", segments, 64 * Mi, (of<any_number, int>), nothing, 4,
        DeviceSegmentedScan::ExclusiveSegmentedSum, scrambled<cheap>(p), p.out.as<unsigned>(), p.offsets, p.offsets + 1,
        p.count);
  SWEEP("InclusiveSegmentedSum gathered f32", segments, 16 * Mi, (of<small_number, float>), (of<any_index, int>), 4,
        DeviceSegmentedScan::InclusiveSegmentedSum, gathered<float>(p), p.out.as<float>(), p.offsets, p.offsets + 1,
        p.count);
#endif
  return true;
}();

}  // namespace sweep
