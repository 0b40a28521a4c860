// Each routed form of the segmented reduce and scan, against stock CUB.
#include "against_stock.cuh"

namespace {

using namespace test;
namespace tuned = archpolicy::tuned;
using own = tuned::with<tuned::own_kernels>;
using reduces = class_pair<own::DeviceSegmentedReduce, cub::DeviceSegmentedReduce>;
using pair = cub::KeyValuePair<int, int>;

struct bit_xor {
  __device__ int operator()(int a, int b) const { return a ^ b; }
};

TEST_CASE("segmented reductions and scans give CUB's results") {
  for (const segment_list& list : segment_lists(200'003, false)) {
    INFO(list.name);
    const auto items = generate<int>(list.items, exact_item<std::int8_t>);
    const buffer<int> in(items);
    const device_segments at(list);
    int *const from = in.get(), *const begins = at.begins.get(), *const ends = at.first_end;
    const int count = list.count();
    // CUB 2.8 gives a segment that ends before it begins no defined result.
    bool falls = false;
    for (int s = 0; s < count; ++s) falls |= list.ends[s] < list.begins[s];
    if (falls) continue;

    const std::vector<int> before(count, 7);
    const std::vector<pair> pairs(count, pair(7, 7));
    SAME_AS_STOCK(reduces, std::vector<std::int64_t>(count), count, Sum, from, out, n, begins, ends);
    SAME_AS_STOCK(reduces, before, count, Min, from, out, n, begins, ends);
    SAME_AS_STOCK(reduces, before, count, Max, from, out, n, begins, ends, nullptr);
    SAME_AS_STOCK(reduces, before, count, Reduce, from, out, n, begins, ends, bit_xor{}, 99);
    SAME_AS_STOCK(reduces, pairs, count, ArgMin, from, out, n, begins, ends);
    SAME_AS_STOCK(reduces, pairs, count, ArgMax, from, out, n, begins, ends);
#if ARCHPOLICY_DETAIL_HAS_SEGMENTED_SCAN
    using scans = class_pair<own::DeviceSegmentedScan, cub::DeviceSegmentedScan>;
    if (list.overlaps) continue;
    SAME_AS_STOCK(scans, items, count, InclusiveSegmentedSum, from, out, begins, ends, n);
    SAME_AS_STOCK(scans, items, count, ExclusiveSegmentedSum, out, out, begins, ends, n);
    SAME_AS_STOCK(scans, items, count, InclusiveSegmentedScan, from, out, begins, ends, n, bit_xor{});
    SAME_AS_STOCK(scans, items, count, InclusiveSegmentedScanInit, from, out, begins, ends, n, bit_xor{}, 99);
    SAME_AS_STOCK(scans, items, count, ExclusiveSegmentedScan, from, out, begins, ends, n, bit_xor{}, 99);
#endif
  }
}

#if CCCL_VERSION >= 3001000
TEST_CASE("reductions of segments of one size give CUB's results") {
  const buffer<int> in(generate<int>(1 << 22, exact_item<std::int8_t>));
  int* const from = in.get();
  for (const int length : {0, 1, 33, 5000, 400'001}) {
    const int count = length > 5000 ? 10 : 800;
    CAPTURE(length);
    const std::vector<int> before(count, 7);
    const std::vector<cuda::std::pair<int, int>> pairs(count);
    SAME_AS_STOCK(reduces, before, count, Sum, from, out, n, length);
    SAME_AS_STOCK(reduces, before, count, Min, from, out, n, length, cudaStream_t{});
    SAME_AS_STOCK(reduces, before, count, Max, from, out, n, length);
    SAME_AS_STOCK(reduces, before, count, Reduce, from, out, n, length, bit_xor{}, 99);
    SAME_AS_STOCK(reduces, pairs, count, ArgMin, from, out, n, length);
    SAME_AS_STOCK(reduces, pairs, count, ArgMax, from, out, n, length);
  }
}
#endif

}  // namespace
