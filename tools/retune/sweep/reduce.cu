// Reductions of an array and of rows.
#include "calls.cuh"

namespace sweep {

template <class T>
static void add_sum(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<small_number, T>), nothing, 0, DeviceReduce::Sum, p.in.as<const T>(), p.out.as<T>(),
        p.items);
}

template <int Rounds>
static void add_transformed(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<any_number, int>), nothing, 0, DeviceReduce::TransformReduce,
        p.in.as<const unsigned>(), p.out.as<unsigned>(), p.items, plus{}, scramble<Rounds>{}, 0U);
}

template <class T>
static void add_argmax(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<any_number, T>), nothing, 0, DeviceReduce::ArgMax, p.in.as<const T>(), p.out.as<T>(),
        p.other_out.as<i64>(), p.items);
}

[[maybe_unused]] static const bool are_added = [] {
  add_sum<std::int8_t>("Sum i8");
  add_sum<float>("Sum f32");
  add_sum<i64>("Sum i64");
  SWEEP("Max f16", array, 64 * Mi, (of<any_number, __half>), nothing, 0, DeviceReduce::Max, p.in.as<const __half>(),
        p.out.as<__half>(), p.items);
  SWEEP("Reduce struct16", array, 16 * Mi, (of<any_number, four>), nothing, 0, DeviceReduce::Reduce,
        p.in.as<const four>(), p.out.as<four>(), p.items, join_fours{}, four(0));
  add_transformed<cheap>("TransformReduce u32");
  add_transformed<costly>("TransformReduce costly");
  SWEEP("Sum gathered f64", array, 16 * Mi, (of<small_number, double>), (of<any_index, int>), 0, DeviceReduce::Sum,
        gathered<double>(p), p.out.as<double>(), p.items);
  add_argmax<u8>("ArgMax u8");
  add_argmax<float>("ArgMax f32");
  add_argmax<double>("ArgMax f64");
#if CCCL_VERSION >= 3001000
  SWEEP("Sum f32", rows, 64 * Mi, (of<small_number, float>), nothing, 0, DeviceSegmentedReduce::Sum,
        p.in.as<const float>(), p.out.as<float>(), p.count, p.items / p.count);
  SWEEP("Max u8", rows, 64 * Mi, (of<any_number, u8>), nothing, 0, DeviceSegmentedReduce::Max, p.in.as<const u8>(),
        p.out.as<u8>(), p.count, p.items / p.count);
  using pair = cuda::std::pair<int, float>;
  SWEEP("ArgMax f32", rows, 64 * Mi, (of<any_number, float>), nothing, 0, DeviceSegmentedReduce::ArgMax,
        p.in.as<const float>(), p.out.as<pair>(), p.count, p.items / p.count);
#endif
  return true;
}();

}  // namespace sweep
