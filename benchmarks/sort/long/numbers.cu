// DeviceRadixSort on 64-bit keys.
#include <archpolicy/cub/device_radix_sort.cuh>

#include "rig.cuh"

namespace bench {
namespace {

using key = std::uint64_t;

template <class Sort, bool HasValues>
void sort_numbers(long_problem p, pattern kind) {
  const int end_bit = kind == pattern::tile_and_depth ? 45 : 64;
  std::size_t bytes = p.scratch.end - p.scratch.next;
  if constexpr (HasValues) {
    check(Sort::SortPairs(p.scratch.next, bytes, p.input_at<key>(0), p.at<key>(0), p.input_at<unsigned>(8),
                          p.at<unsigned>(8), p.count, 0, end_bit));
  } else {
    check(Sort::SortKeys(p.scratch.next, bytes, p.input_at<key>(0), p.at<key>(0), p.count, 0, end_bit));
  }
}

template <bool HasValues>
long_sort sort_of(const char* type) {
  std::vector<pattern> every;
  for (std::size_t i = 0; i < std::size(pattern_names); ++i) every.push_back(static_cast<pattern>(i));
  return {"radix_sort",
          type,
          HasValues ? 12 : 8,
          every,
          [](const long_problem& p, long_key keys) {
            fill(p.at<key>(0), p.count, keys);
            if (HasValues) fill(p.at<unsigned>(8), p.count);
          },
          sort_numbers<archpolicy::tuned::with<BENCH_POLICIES>::DeviceRadixSort, HasValues>,
          sort_numbers<cub::DeviceRadixSort, HasValues>};
}

}  // namespace

void add_number_sorts(std::vector<long_sort>& all) {
  all.push_back(sort_of<false>("u64"));
  all.push_back(sort_of<true>("u64+u32"));
}

}  // namespace bench
