// The pages on segments, select, sort and sampling.
#include <archpolicy/by_key.cuh>
#include <archpolicy/cub.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/sample.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/select.cuh>
#include <archpolicy/sort.cuh>

void over_segments(void* d_temp, std::size_t bytes, float* in, float* out, float* totals, int count, int* offsets,
                   int* begins, int* ends, cudaStream_t stream) {
  auto status = archpolicy::sum(in, totals, archpolicy::segments(count, offsets), stream);
  if (!status.ok()) return;
  status = archpolicy::inclusive_sum(in, out, archpolicy::segments(count, begins, ends), stream);
  archpolicy::tuned::DeviceSegmentedReduce::Sum(d_temp, bytes, in, totals, count, offsets, offsets + 1);
}

struct is_positive {
  __device__ bool operator()(float item) const { return item > 0; }
};

void selects(void* d_temp, std::size_t bytes, float* in, float* out, int* keys, int* keys_out, int* kept, int* runs,
             int n, cudaStream_t stream) {
  auto status = archpolicy::select_if(in, out, kept, n, is_positive{}, stream);
  if (!status.ok()) return;
  status = archpolicy::reduce_by_key(keys, in, keys_out, out, runs, n, archpolicy::plus{}, stream);
  archpolicy::tuned::DeviceSelect::If(d_temp, bytes, in, out, kept, n, is_positive{});
}

void sorts(void* d_temp, std::size_t bytes, int* keys, int* keys_out, int* values, int* values_out, int n, int count,
           int* offsets, cudaStream_t stream) {
  auto status = archpolicy::sort_pairs(keys, keys_out, values, values_out, n, {}, stream);
  if (!status.ok()) return;
  archpolicy::sort_options options;
  options.descending = true;
  status =
      archpolicy::sort_indices(keys, keys_out, values_out, n, archpolicy::segments(count, offsets), options, stream);
  archpolicy::tuned::DeviceRadixSort::SortPairs(d_temp, bytes, keys, keys_out, values, values_out, n);
}

struct splat {
  float x, y, depth;
};
struct by_depth {
  __device__ bool operator()(const splat& left, const splat& right) const { return left.depth < right.depth; }
};

void sorts_splats(void* d_temp, std::size_t bytes, splat* splats, splat* splats_out, int n, cudaStream_t stream) {
  auto status = archpolicy::sort_keys(splats, splats_out, n, by_depth{}, stream);
  if (!status.ok()) return;
  archpolicy::tuned::DeviceMergeSort::SortKeys(d_temp, bytes, splats, n, by_depth{});
}

bool draws(const float* logits, int* tokens, int rows, int vocabulary, const float* temperatures,
           const std::uint64_t* seeds, int step, cudaStream_t stream) {
  archpolicy::sample_options options;
  options.temperature = temperatures;
  options.top_p = 0.9f;
  options.seed = seeds;
  options.offset = step;
  auto status = archpolicy::sample(logits, tokens, {rows, vocabulary}, options, stream);
  return status.ok();
}
