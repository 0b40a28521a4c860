// Sorts by a comparator. Both sides are stable.
#include <thrust/iterator/zip_iterator.h>

#include "calls.cuh"

namespace sweep {

struct by_high_bits {
  template <class Key>
  __device__ bool operator()(Key left, Key right) const {
    return left >> 8 < right >> 8;
  }
};

struct by_two_fields {
  __device__ bool operator()(const four& left, const four& right) const {
    return left.c != right.c ? left.c < right.c : left.b < right.b;
  }
};

template <class T>
struct position {
  explicit position(const problem&) {}
  __device__ T operator()(std::uint64_t i) const { return static_cast<T>(i); }
};

struct by_table {
  const i64* table;

  __device__ bool operator()(int left, int right) const { return table[left] < table[right]; }
};

template <class Key, class Less>
static void add_keys(const char* name) {
  SWEEP(name, array, 64 * Mi, (of<key_with_ties, Key>), nothing, sizeof(Key), DeviceMergeSort::StableSortKeysCopy,
        p.in.as<const Key>(), p.out.as<Key>(), p.items, Less{});
}

template <class Key, class Value, class Less>
static void add_pairs(const char* name) {
  SWEEP(name, array, 32 * Mi, (of<key_with_ties, Key>), (of<any_number, Value>), sizeof(Key) + sizeof(Value),
        DeviceMergeSort::SortPairsCopy, p.in.as<const Key>(), p.other_in.as<const Value>(), p.out.as<Key>(),
        p.other_out.as<Value>(), p.items, Less{});
}

[[maybe_unused]] static const bool are_added = [] {
  add_keys<int, by_high_bits>("merge SortKeys i32");
  add_keys<four, by_two_fields>("merge SortKeys 16 bytes");
  add_pairs<int, int, by_high_bits>("merge SortPairs i32 i32");
  add_pairs<int, int, cuda::std::less<>>("merge SortPairs i32 i32 by less");
  add_pairs<i64, int, by_high_bits>("merge SortPairs i64 i32");
  add_pairs<int, record<20>, by_high_bits>("merge SortPairs i32 20 bytes");
  add_pairs<i64, record<64>, cuda::std::less<>>("merge SortPairs i64 64 bytes");
  SWEEP("merge SortKeys zipped i32 i32", array, 32 * Mi, (of<key_with_ties, int>), (of<key_with_ties, int>), 8,
        DeviceMergeSort::SortKeysCopy, thrust::make_zip_iterator(p.in.as<int>(), p.other_in.as<int>()),
        thrust::make_zip_iterator(p.out.as<int>(), p.other_out.as<int>()), p.items, cuda::std::less<>{});
#ifndef SWEEP_OWN_KERNELS  // No line is fitted to this, since one table cannot stand for every look-up.
  SWEEP("merge SortKeys i32 by a table", array, 16 * Mi, (of<position, int>), (of<key_with_ties, i64>), 4,
        DeviceMergeSort::SortKeysCopy, p.in.as<const int>(), p.out.as<int>(), p.items, by_table{p.other_in.as<i64>()});
#endif
  return true;
}();

}  // namespace sweep
