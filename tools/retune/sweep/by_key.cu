// Run-length encode, and the reduce and scans by key.
#include "calls.cuh"

namespace sweep {

template <class Key, class T>
static void add_by_key(const char* reduce_name, const char* scan_name) {
  SWEEP(reduce_name, array, 64 * Mi, (of<small_number, T>), (of<key_in_runs, Key>), 0, DeviceReduce::ReduceByKey,
        p.other_in.as<const Key>(), p.other_out.as<Key>(), p.in.as<const T>(), p.out.as<T>(), p.number, plus{},
        p.items);
  SWEEP(scan_name, array, 64 * Mi, (of<small_number, T>), (of<key_in_runs, Key>), sizeof(T),
        DeviceScan::ExclusiveSumByKey, p.other_in.as<const Key>(), p.in.as<const T>(), p.out.as<T>(), p.items, equal{});
}

struct row_of {
  int length;

  __host__ __device__ int operator()(int index) const { return index / length; }
};

static auto row_keys(const problem& p) {
  return thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_of{p.run});
}

[[maybe_unused]] static const bool are_added = [] {
  add_by_key<int, float>("ReduceByKey i32 f32", "ExclusiveSumByKey i32 f32");
  add_by_key<short, float>("ReduceByKey i16 f32", "ExclusiveSumByKey i16 f32");
  add_by_key<i64, double>("ReduceByKey i64 f64", "ExclusiveSumByKey i64 f64");
  SWEEP("InclusiveSumByKey rows i32", array, 64 * Mi, (of<small_number, int>), nothing, 4,
        DeviceScan::InclusiveSumByKey, row_keys(p), p.in.as<const int>(), p.out.as<int>(), p.items, equal{});
  SWEEP("Encode i32", array, 64 * Mi, (of<key_in_runs, int>), nothing, 0, DeviceRunLengthEncode::Encode,
        p.in.as<const int>(), p.out.as<int>(), p.other_out.as<int>(), p.number, p.items);
  SWEEP("Encode u8", array, 64 * Mi, (of<key_in_runs, u8>), nothing, 0, DeviceRunLengthEncode::Encode,
        p.in.as<const u8>(), p.out.as<u8>(), p.other_out.as<int>(), p.number, p.items);
  SWEEP("Encode transformed u32", array, 64 * Mi, (of<key_in_runs, int>), nothing, 0, DeviceRunLengthEncode::Encode,
        scrambled<cheap>(p), p.out.as<unsigned>(), p.other_out.as<int>(), p.number, p.items);
  return true;
}();

}  // namespace sweep
