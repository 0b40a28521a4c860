// The routed calls of CUB's classes. A new one is one line.
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/tabulate_output_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <archpolicy/cub.cuh>

#include "call.cuh"

namespace conformance {

std::string last_route() { return archpolicy::tuned::explain().c_str(); }

// The arguments stand between the scratch and the stream.
#define THROUGH(SPACE, NAME, ...)                                                                              \
  way {                                                                                                        \
    [](problem& p, void* temp, std::size_t& bytes) { return SPACE::NAME(temp, bytes, __VA_ARGS__, p.stream); } \
  }
#define CALL(NAME, ...) \
  calls.push_back(      \
      {#NAME "(" #__VA_ARGS__ ")", THROUGH(cub, NAME, __VA_ARGS__), THROUGH(archpolicy::tuned, NAME, __VA_ARGS__)})

#define SEGMENTS p.segments, p.offsets, p.offsets + 1

#if CCCL_VERSION >= 3002000
// Top-k writes in any order, so each item goes to a place that depends on it alone.
struct keep_least {
  item* out;
  int places;

  __device__ void operator()(std::ptrdiff_t, item value) const {
    atomicMin(out + value % places, scramble{}(value) / 4);
  }
};

static auto unordered(item* out, const problem& p) {
  return thrust::make_tabulate_output_iterator(keep_least{out, std::max(p.count, 1)});
}

static auto any_order_on(cudaStream_t stream) {
  namespace exec = cuda::execution;
  return cuda::std::execution::env{cuda::stream_ref(stream),
                                   exec::require(exec::determinism::not_guaranteed, exec::output_ordering::unsorted)};
}

#define TOPK_THROUGH(SPACE, NAME, ...)                                                  \
  way {                                                                                 \
    [](problem& p, void* temp, std::size_t& bytes) {                                    \
      return SPACE::DeviceTopK::NAME(temp, bytes, __VA_ARGS__, any_order_on(p.stream)); \
    }                                                                                   \
  }
#define TOPK(NAME, ...)                                                              \
  calls.push_back({#NAME "(" #__VA_ARGS__ ")", TOPK_THROUGH(cub, NAME, __VA_ARGS__), \
                   TOPK_THROUGH(archpolicy::tuned, NAME, __VA_ARGS__)})
#endif

void add_cub_calls(std::vector<call>& calls) {
  using pair = cub::KeyValuePair<int, item>;
  using plus = cuda::std::plus<>;
  using equal = cuda::std::equal_to<>;

  CALL(DeviceReduce::Sum, p.in, p.out, p.count);
  CALL(DeviceReduce::Min, p.in, p.out, p.count);
  CALL(DeviceReduce::Max, p.in, p.out, p.count);
  CALL(DeviceReduce::Reduce, p.in, p.out, p.count, plus{}, 7U);
  CALL(DeviceReduce::TransformReduce, p.in, p.out, p.count, exclusive_or{}, scramble{}, 7U);
  CALL(DeviceReduce::ArgMin, p.in, p.out, p.number, p.count);
  CALL(DeviceReduce::ArgMax, p.in, p.out, p.number, p.count);
  CALL(DeviceReduce::ReduceByKey, p.runs, p.other_out, p.in, p.out, p.number, plus{}, p.count);

  CALL(DeviceScan::InclusiveSum, p.in, p.out, p.count);
  CALL(DeviceScan::InclusiveSum, thrust::make_transform_iterator(p.in, scramble{}), p.out, p.count);
  CALL(DeviceScan::InclusiveScan, p.in, p.out, plus{}, p.count);
  CALL(DeviceScan::InclusiveScanInit, p.in, p.out, exclusive_or{}, 7U, p.count);
  CALL(DeviceScan::ExclusiveSum, p.in, p.out, p.count);
  CALL(DeviceScan::ExclusiveSum, static_cast<const item*>(p.keys.Current()), p.keys.Current(), p.count);
  CALL(DeviceScan::ExclusiveScan, p.in, p.out, plus{}, 7U, p.count);
  CALL(DeviceScan::InclusiveSumByKey, p.runs, p.in, p.out, p.count, equal{});
  CALL(DeviceScan::InclusiveScanByKey, p.runs, p.in, p.out, plus{}, p.count, equal{});
  CALL(DeviceScan::ExclusiveSumByKey, p.runs, p.in, p.out, p.count, equal{});
  CALL(DeviceScan::ExclusiveScanByKey, p.runs, p.in, p.out, plus{}, 7U, p.count, equal{});

  CALL(DeviceSelect::If, p.in, p.out, p.number, p.count, is_odd{});
  CALL(DeviceSelect::If, p.keys.Current(), p.number, p.count, is_odd{});
  CALL(DeviceSelect::Flagged, p.in, p.flags, p.out, p.number, p.count);
  CALL(DeviceSelect::FlaggedIf, p.in, p.runs, p.out, p.number, p.count, is_odd{});
  CALL(DeviceSelect::Unique, p.runs, p.out, p.number, p.count);
  CALL(DevicePartition::If, p.in, p.out, p.number, p.count, is_odd{});
  CALL(DevicePartition::Flagged, p.in, p.flags, p.out, p.number, p.count);
  CALL(DeviceRunLengthEncode::Encode, p.runs, p.other_out, p.out, p.number, p.count);

  CALL(DeviceSegmentedReduce::Sum, p.in, p.out, SEGMENTS);
  CALL(DeviceSegmentedReduce::Reduce, p.in, p.out, SEGMENTS, plus{}, 7U);
  CALL(DeviceSegmentedReduce::Min, p.in, p.out, SEGMENTS);
  CALL(DeviceSegmentedReduce::Max, p.in, p.out, SEGMENTS);
  CALL(DeviceSegmentedReduce::ArgMin, p.in, reinterpret_cast<pair*>(p.out), SEGMENTS);
  CALL(DeviceSegmentedReduce::ArgMax, p.in, reinterpret_cast<pair*>(p.out), SEGMENTS);
#if CCCL_VERSION >= 3001000
  using row_pair = cuda::std::pair<int, item>;
  CALL(DeviceSegmentedReduce::Sum, p.in, p.out, p.count / 100, 100);
  CALL(DeviceSegmentedReduce::Sum, p.in, p.out, 3, p.count / 3);
  CALL(DeviceSegmentedReduce::ArgMax, p.in, reinterpret_cast<row_pair*>(p.out), p.count / 100, 100);
#endif
#if CCCL_VERSION >= 3003000
  CALL(DeviceSegmentedScan::InclusiveSegmentedSum, p.in, p.out, p.offsets, p.offsets + 1, p.segments);
  CALL(DeviceSegmentedScan::InclusiveSegmentedScan, p.in, p.out, p.offsets, p.offsets + 1, p.segments, plus{});
  CALL(DeviceSegmentedScan::InclusiveSegmentedScanInit, p.in, p.out, p.offsets, p.offsets + 1, p.segments, plus{}, 7U);
  CALL(DeviceSegmentedScan::ExclusiveSegmentedSum, p.in, p.out, p.offsets, p.offsets + 1, p.segments);
  CALL(DeviceSegmentedScan::ExclusiveSegmentedScan, p.in, p.out, p.offsets, p.offsets + 1, p.segments, plus{}, 7U);
#endif
#if CCCL_VERSION >= 3002000
  // As floats, some of the items are NaNs of either sign.
  TOPK(MaxPairs, reinterpret_cast<const float*>(p.in), thrust::make_discard_iterator(), p.in, unordered(p.out, p),
       p.count, 50);
  TOPK(MinKeys, p.runs, unordered(p.out, p), p.count, p.count / 3 + 1);
#endif

  CALL(DeviceRadixSort::SortKeys, p.in, p.out, p.count, 0, 32);
  CALL(DeviceRadixSort::SortKeys, p.keys, p.count, 3, 21);
  CALL(DeviceRadixSort::SortPairsDescending, p.runs, p.other_out, p.in, p.out, p.count, 0, 32);
  CALL(DeviceRadixSort::SortPairsDescending, p.keys, p.values, p.count, 0, 32);
  CALL(DeviceRadixSort::SortPairs, wide(p.in), wide(p.out), p.runs, p.other_out, (p.count + 1) / 2, 0, 64);
  CALL(DeviceMergeSort::StableSortPairs, p.keys.Current(), p.values.Current(), p.count, by_low_bits{});
  CALL(DeviceMergeSort::SortPairsCopy, p.in, p.runs, p.out, p.other_out, p.count, by_low_bits{});
  CALL(DeviceSegmentedSort::SortKeys, p.in, p.out, p.covered, SEGMENTS);
  CALL(DeviceSegmentedSort::StableSortKeys, p.keys, p.covered, SEGMENTS);
  CALL(DeviceSegmentedRadixSort::SortPairsDescending, p.runs, p.other_out, p.in, p.out, p.covered, SEGMENTS, 0, 32);
  CALL(DeviceSegmentedRadixSort::SortPairsDescending, p.keys, p.values, p.covered, SEGMENTS, 0, 32);
}

}  // namespace conformance
