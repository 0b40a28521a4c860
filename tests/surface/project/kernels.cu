#include <archpolicy/algorithms.cuh>
#include <archpolicy/by_key.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/sample.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/select.cuh>
#include <archpolicy/sort.cuh>
#include <archpolicy/topk.cuh>

#include <iterator>

#include "returns.hpp"

using namespace archpolicy;

struct is_positive {
  __device__ bool operator()(float x) const { return x > 0; }
};

struct halved {
  __device__ float operator()(float x) const { return x / 2; }
};

struct score {
  __device__ float operator()(std::int64_t row, std::int64_t column) const { return row - column; }
};

extern void* scratch;
extern std::size_t bytes;
extern cudaStream_t stream;
extern const std::int64_t length;
extern const float* in;
extern float* out;
extern const int* keys;
extern int* keys_out;
extern int* count;
extern int* indices;
extern const bool* flags;
extern const std::uint32_t* mask;
extern const std::reverse_iterator<const float*> reversed;
extern const segments<const int*> parts;
extern const device gpu;

// Each call with the pool's scratch and with the caller's, on the default stream and on another.
#define ALL_FORMS(call, ...)                          \
  RETURNS(status, call(__VA_ARGS__));                 \
  RETURNS(status, call(__VA_ARGS__, stream));         \
  RETURNS(status, call(scratch, bytes, __VA_ARGS__)); \
  RETURNS(status, call(scratch, bytes, __VA_ARGS__, stream))

// The same for a call whose last argument before the stream is its options.
#define WITH_OPTIONS(options, call, ...)              \
  RETURNS(status, call(__VA_ARGS__));                 \
  RETURNS(status, call(scratch, bytes, __VA_ARGS__)); \
  RETURNS(status, call(__VA_ARGS__, {}, stream));     \
  ALL_FORMS(call, __VA_ARGS__, options{})

static_assert(batch{2, 5, 8}.items() == 10);

using mixed_segments = segments<const int*, const long long*>;
RETURNS(segments<const int*>, segments(3, keys));
RETURNS(mixed_segments, segments(length, keys, static_cast<const long long*>(nullptr)));
RETURNS(std::int64_t, parts.count);
RETURNS(const int*, mixed_segments::begins);
RETURNS(const long long*, mixed_segments::ends);

ALL_FORMS(sum, in, out, parts);
ALL_FORMS(reduce, in, out, parts, plus{}, 0.0f);
ALL_FORMS(transform_reduce, in, out, parts, plus{}, halved{}, 0.0f);
ALL_FORMS(archpolicy::min, in, out, parts);
ALL_FORMS(archpolicy::max, in, out, parts);
ALL_FORMS(argmin, in, out, indices, parts);
ALL_FORMS(argmax, in, nullptr, indices, parts);
ALL_FORMS(inclusive_sum, in, out, parts);
ALL_FORMS(exclusive_sum, in, out, parts);
ALL_FORMS(inclusive_scan, in, out, parts, plus{});
ALL_FORMS(inclusive_scan_init, in, out, parts, plus{}, 1.0f);
ALL_FORMS(exclusive_scan, in, out, parts, plus{}, 1.0f);

ALL_FORMS(select_if, in, out, count, length, is_positive{});
ALL_FORMS(select_flagged, in, flags, out, count, length);
ALL_FORMS(unique, in, out, count, length);
ALL_FORMS(partition_if, in, out, count, length, is_positive{});
ALL_FORMS(partition_flagged, in, flags, out, count, length);

ALL_FORMS(reduce_by_key, keys, in, keys_out, out, count, length, plus{});
ALL_FORMS(run_length_encode, keys, keys_out, indices, count, length);
ALL_FORMS(inclusive_scan_by_key, keys, in, out, length, plus{});
ALL_FORMS(exclusive_scan_by_key, keys, in, out, length, plus{}, 1.0f);

constexpr sort_options by_default;
static_assert(!by_default.descending && by_default.begin_bit == 0 && by_default.end_bit == -1);
constexpr sort_options in_order{true, 4, 12};
static_assert(in_order.descending && in_order.begin_bit == 4 && in_order.end_bit == 12);

WITH_OPTIONS(sort_options, sort_keys, keys, keys_out, length);
WITH_OPTIONS(sort_options, sort_keys, keys, keys_out, {2, 5});
WITH_OPTIONS(sort_options, sort_keys, keys, keys_out, length, parts);
WITH_OPTIONS(sort_options, sort_pairs, keys, keys_out, in, out, {2, 5});
WITH_OPTIONS(sort_options, sort_pairs, keys, keys_out, in, out, length, parts);
WITH_OPTIONS(sort_options, sort_indices, in, out, indices, {2, 5});
WITH_OPTIONS(sort_options, sort_indices, in, out, indices, length, parts);

struct is_before {
  __device__ bool operator()(int left, int right) const { return left < right; }
};
RETURNS(status, sort_keys(keys, keys_out, length, is_before{}));
RETURNS(status, sort_pairs(keys, keys_out, in, out, length, is_before{}, nullptr));

WITH_OPTIONS(sample_options, sample, in, indices, {2, 5});
constexpr sample_options drawn{0.5f, 50, 0.9f, 0.1f, 1, 2};
static_assert(std::is_constructible_v<per_row<float>, const float*, int> &&
              drawn.temperature.value + drawn.top_p.value + drawn.min_p.value > 0 &&
              drawn.top_k.value + drawn.seed.value + drawn.offset.value == 53);

constexpr unsigned narrow[] = {1};
constexpr unsigned long long wide[] = {1};
constexpr topk_options for_each_row{false, false, nullptr, nullptr, false, narrow, wide};
static_assert(for_each_row.starts.item_bytes == 4 && for_each_row.ks.item_bytes == 8);

RETURNS(masked<const float*>, masked(in, mask));
RETURNS(masked<score>, masked(score{}, keys, length));
RETURNS(score, masked<score>::in);
RETURNS(const std::uint32_t*, masked<score>::bits);
RETURNS(std::int64_t, masked<score>::words_per_row);

WITH_OPTIONS(topk_options, topk, in, out, static_cast<unsigned*>(nullptr), {2, 5}, 3);
WITH_OPTIONS(topk_options, topk, reversed, out, indices, {2, 5}, 3);
WITH_OPTIONS(topk_options, topk, score{}, nullptr, indices, {2, 5}, 3);
WITH_OPTIONS(topk_options, topk, masked(in, mask), out, nullptr, length, 3);
WITH_OPTIONS(topk_options, topk, masked(score{}, mask, 1), out, indices, {2, 5}, 3);
WITH_OPTIONS(topk_options, topk, in, out, indices, length, parts, 3);
WITH_OPTIONS(topk_options, topk, masked(reversed, mask), out, indices, length, parts, 3);

constexpr target code{{90}};
RETURNS(path_choice, explain_reduce<const float*, float*>(gpu, code, length));
RETURNS(path_choice, explain_reduce<const float*, float*, plus, halved>(gpu, code, {2, 5}));
RETURNS(path_choice, explain_scan<const float*, float*>(gpu, code, length));
RETURNS(path_choice, explain_scan<const float*, float*, plus>(gpu, code, {2, 5}));
RETURNS(path_choice, explain_sort<int>(gpu, code, length));
RETURNS(path_choice, explain_sort<int, float>(gpu, code, {2, 5}, sort_options{}));
RETURNS(path_choice, explain_topk<float>(gpu, code, length, 3));
RETURNS(path_choice, explain_topk<float, long long>(gpu, code, {2, 5}, 3, topk_options{}));
RETURNS(const char*, path_choice::path);
RETURNS(text, path_choice::line);
RETURNS(text, path_choice::thresholds);

// The signatures of reduce and scan take any shape, and those of top-k any indices, so these are instantiated.
bool compiled(const float* from, float* to, const int* offsets) {
  const segments shape(2, offsets);
  explain_algorithms<float>(described_device(sm{90}, 132, 1 << 20), code, 5, [](const char*, const path_choice&) {});
  return sum(from, to, shape).ok() && inclusive_sum(from, to, shape).ok() &&
         !explain_topk<float, unsigned>(described_device(sm{90}, 132, 1 << 20), code, 5, 3).line.empty() &&
         release_scratch().ok();
}

// Each call with the pool's scratch on the default stream, and with the caller's on another.
#define BOTH(call, ...) (call(__VA_ARGS__).ok() && call(scratch, bytes, __VA_ARGS__, stream).ok())

bool calls(void* scratch, std::size_t& bytes, const float* in, float* out, int* indices, cudaStream_t stream) {
  const batch shapes[] = {5, {2, 5}, {2, 5, 8}};
  const batch shape{shapes[0].rows, shapes[1].length, shapes[2].stride};
  topk_options options;
  options.smallest = options.sorted = options.shared_ids = true;
  options.lengths = static_cast<const long long*>(nullptr);
  options.ids = integer_array(indices);
  const text lines[] = {explain_reduce<const float*, float*>(target{{90}}),
                        explain_reduce<const float*, float*, plus, halved>(target{{90}}),
                        explain_scan<const float*, float*, plus>(target{{90}}), explain_topk<float, int>(target{{90}})};

  return !lines[0].empty() && BOTH(sum, in, out, shape) && BOTH(reproducible_sum, in, out, shape) &&
         BOTH(reduce, in, out, shape, plus{}, 0.0f) && BOTH(transform_reduce, in, out, shape, plus{}, halved{}, 0.0f) &&
         BOTH(archpolicy::min, in, out, shape) && BOTH(archpolicy::max, in, out, shape) &&
         BOTH(argmin, in, out, indices, shape) && BOTH(argmax, in, nullptr, indices, shape) &&
         BOTH(inclusive_sum, in, out, shape) && BOTH(exclusive_sum, in, out, shape) &&
         BOTH(inclusive_scan, in, out, shape, plus{}) && BOTH(inclusive_scan_init, in, out, shape, plus{}, 1.0f) &&
         BOTH(exclusive_scan, in, out, shape, plus{}, 1.0f) && BOTH(topk, in, out, indices, shape, 3, options) &&
         topk(in, nullptr, indices, shape, 3).ok() && topk(in, out, nullptr, shape, 3, {}, stream).ok();
}
