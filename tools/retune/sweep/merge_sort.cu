// Sorts by a comparator. Each has ties, and both sides are stable.
#include <thrust/iterator/zip_iterator.h>

#include "calls.cuh"

namespace sweep {

struct by_high_bits {
  __device__ bool operator()(i64 left, i64 right) const { return left >> 40 < right >> 40; }
};

struct by_two_fields {
  __device__ bool operator()(const four& left, const four& right) const {
    return left.c != right.c ? left.c < right.c : left.b < right.b;
  }
};

struct by_table {
  const float* table;

  __device__ bool operator()(int left, int right) const { return table[left] < table[right]; }
};

[[maybe_unused]] static const bool are_added = [] {
  SWEEP("merge SortKeys i32", array, 64 * Mi, (of<any_number, int>), nothing, 4, DeviceMergeSort::SortKeysCopy,
        p.in.as<const int>(), p.out.as<int>(), p.items, cuda::std::less<>{});
  SWEEP("merge SortKeys 16 bytes", array, 32 * Mi, (of<any_number, four>), nothing, 16,
        DeviceMergeSort::StableSortKeysCopy, p.in.as<const four>(), p.out.as<four>(), p.items, by_two_fields{});
  SWEEP("merge SortPairs i64 i32", array, 32 * Mi, (of<any_number, i64>), (of<any_index, int>), 12,
        DeviceMergeSort::SortPairsCopy, p.in.as<const i64>(), p.other_in.as<const int>(), p.out.as<i64>(),
        p.other_out.as<int>(), p.items, by_high_bits{});
  SWEEP("merge SortKeys zipped i32 i32", array, 32 * Mi, (of<any_index, int>), (of<any_number, int>), 8,
        DeviceMergeSort::SortKeysCopy, thrust::make_zip_iterator(p.in.as<int>(), p.other_in.as<int>()),
        thrust::make_zip_iterator(p.out.as<int>(), p.other_out.as<int>()), p.items, cuda::std::less<>{});
  SWEEP("merge SortKeys i32 by a table", array, 8 * Mi, (of<any_index, int>), (of<any_number, float>), 4,
        DeviceMergeSort::SortKeysCopy, p.in.as<const int>(), p.out.as<int>(), p.items,
        by_table{p.other_in.as<const float>()});
  return true;
}();

}  // namespace sweep
