// One CALL as a user's file has it, through stock CUB or with -DOURS through the drop-in. build_cost.sh includes the
// headers of its classes.
#ifdef OURS
namespace library = archpolicy::tuned;
#else
namespace library = cub;
#endif

struct is_positive {
  __device__ bool operator()(float item) const { return item > 0; }
};

#if defined(CALL_scan) || defined(CALL_scan_of_8_types)
template <class... Types>
cudaError_t scan_each(void* temp, std::size_t& bytes, const void* in, void* out, int n) {
  cudaError_t result = cudaSuccess;
  ((result =
        library::DeviceScan::InclusiveSum(temp, bytes, static_cast<const Types*>(in), static_cast<Types*>(out), n)),
   ...);
  return result;
}
#endif

cudaError_t call(void* temp, std::size_t& bytes, float* in, float* out, int* ints, int* ints_out, long* longs, int n) {
#if defined(CALL_sum)
  return library::DeviceReduce::Sum(temp, bytes, static_cast<const float*>(in), out, n);
#elif defined(CALL_scan)
  return scan_each<float>(temp, bytes, in, out, n);
#elif defined(CALL_scan_of_8_types)
  return scan_each<float, double, int, unsigned, long, unsigned long, long long, short>(temp, bytes, in, out, n);
#elif defined(CALL_select)
  return library::DeviceSelect::If(temp, bytes, in, out, ints_out, n, is_positive{});
#elif defined(CALL_encode)
  return library::DeviceRunLengthEncode::Encode(temp, bytes, ints, ints_out, ints_out + n, ints_out + 2 * n, n);
#elif defined(CALL_reduce_by_key)
  return library::DeviceReduce::ReduceByKey(temp, bytes, ints, ints_out, in, out, ints_out + n, cuda::std::plus<>{}, n);
#elif defined(CALL_scan_by_key)
  return library::DeviceScan::InclusiveSumByKey(temp, bytes, ints, in, out, n);
#elif defined(CALL_segmented_sum)
  return library::DeviceSegmentedReduce::Sum(temp, bytes, in, out, n, ints, ints + 1);
#elif defined(CALL_segmented_scan)
  return library::DeviceSegmentedScan::InclusiveSegmentedSum(temp, bytes, in, out, ints, ints + 1, n);
#elif defined(CALL_sort_32)
  return library::DeviceRadixSort::SortPairs(temp, bytes, ints, ints_out, in, out, n);
#elif defined(CALL_sort_64)
  return library::DeviceRadixSort::SortPairs(temp, bytes, longs, longs + n, in, out, n);
#elif defined(CALL_segmented_sort)
  return library::DeviceSegmentedSort::SortPairs(temp, bytes, ints, ints_out, in, out, n, n, ints + n, ints + n + 1);
#else
#error "name a call"
#endif
}
