#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>

using namespace archpolicy;

struct negated {
  __device__ float operator()(float x) const { return -x; }
};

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
                        explain_reduce<const float*, float*, plus, negated>(target{{90}}),
                        explain_scan<const float*, float*, plus>(target{{90}}), explain_topk<float, int>(target{{90}})};

  return !lines[0].empty() && BOTH(sum, in, out, shape) && BOTH(reproducible_sum, in, out, shape) &&
         BOTH(reduce, in, out, shape, plus{}, 0.0f) &&
         BOTH(transform_reduce, in, out, shape, plus{}, negated{}, 0.0f) && BOTH(archpolicy::min, in, out, shape) &&
         BOTH(archpolicy::max, in, out, shape) && BOTH(argmin, in, out, indices, shape) &&
         BOTH(argmax, in, nullptr, indices, shape) && BOTH(inclusive_sum, in, out, shape) &&
         BOTH(exclusive_sum, in, out, shape) && BOTH(inclusive_scan, in, out, shape, plus{}) &&
         BOTH(inclusive_scan_init, in, out, shape, plus{}, 1.0f) &&
         BOTH(exclusive_scan, in, out, shape, plus{}, 1.0f) && BOTH(topk, in, out, indices, shape, 3, options) &&
         topk(in, nullptr, indices, shape, 3).ok() && topk(in, out, nullptr, shape, 3, {}, stream).ok();
}
