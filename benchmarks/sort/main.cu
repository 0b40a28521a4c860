// bench_sort [CSV]: the sorts through CUB's names, beside stock CUB. In the CSV, `k` is the key's bits that are sorted,
// and the `length` of segments is that of all together.
#include "cases.cuh"

int main(int argc, char** argv) {
  using namespace bench;
  sort_rig rig(argc > 1 ? argv[1] : nullptr);
  time_arrays<std::uint32_t, std::uint32_t>(rig);
  time_arrays<std::uint64_t, std::uint32_t>(rig);
  time_segments<float, std::uint32_t>(rig);
  time_rows<float, std::uint32_t>(rig);
#ifdef ALL_TYPES
  time_arrays<std::uint32_t, cub::NullType>(rig);
  time_arrays<std::uint64_t, std::uint64_t>(rig);
  time_arrays<std::uint32_t, std::uint64_t>(rig);
  time_arrays<std::uint16_t, std::uint32_t>(rig);
  time_arrays<std::uint8_t, std::uint32_t>(rig);
  time_arrays<float, std::uint32_t>(rig);
  time_arrays<double, std::uint32_t>(rig);
  time_arrays<std::uint8_t, cub::NullType>(rig);
  time_arrays<std::uint16_t, cub::NullType>(rig);
  time_arrays<std::int32_t, cub::NullType>(rig);
  time_arrays<std::uint64_t, cub::NullType>(rig);
  time_arrays<float, cub::NullType>(rig);
  time_arrays<double, cub::NullType>(rig);
  time_segments<std::uint64_t, std::uint32_t>(rig);
  // CUB gives these half a warp each, and we a whole one.
  comparison<float, cub::NullType>(rig, 800'000 * 78, keys_are::random)
      .segmented_sort("short_rows", row_offsets(800'000, 78), 78, "random");
#endif
}
