// This is built before and after tuning, and the header is the only difference.
#ifdef TUNED
#include "matvec_tuning.cuh"
#endif

#include "family.cuh"

constexpr auto kernels = [](auto family) { return matvec_kernel<decltype(family)>; };

cudaError_t matvec_after(const operands& on, cudaStream_t stream) {
  return archpolicy::prepare_for<matvec, kernels>(on.size).launch(on.size.rows / tile_rows, stream, on);
}
