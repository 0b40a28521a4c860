// The algorithms on 16-bit floats. It is compiled without their operators and conversions, as PyTorch's extensions are.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <archpolicy/by_key.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/sample.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/select.cuh>
#include <archpolicy/sort.cuh>
#include <archpolicy/topk.cuh>

bool of_half(const __half* in, __half* out, int* numbers) {
  const archpolicy::segments<const int*> rows{10, numbers, numbers + 1};
  return archpolicy::sum(in, out, rows).ok() && archpolicy::argmax(in, out, numbers, 100).ok() &&
         archpolicy::inclusive_sum(in, out, 100).ok() && archpolicy::unique(in, out, numbers, 100).ok() &&
         archpolicy::topk(in, out, numbers, 100, 5).ok() && archpolicy::sample(in, numbers, 100).ok();
}

bool of_bfloat16(const __nv_bfloat16* in, __nv_bfloat16* out, int* numbers) {
  return archpolicy::sum(in, out, 100).ok() && archpolicy::sort_keys(in, out, 100).ok() &&
         archpolicy::reduce_by_key(in, in, out, out, numbers, 100, archpolicy::plus{}).ok();
}
