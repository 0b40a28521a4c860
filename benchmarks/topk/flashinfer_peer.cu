// FlashInfer's top-k, from the headers in its Python package. It chooses between its radix and filtered kernels.
#include <flashinfer/math.cuh>
#include <flashinfer/topk.cuh>

#include "peers.cuh"

namespace bench {

ready_call flashinfer_topk(const topk_task<float>& task) {
  namespace sampling = flashinfer::sampling;
  if (task.length > (1 << 20)) return {};  // It keeps a row in the shared memory of resident blocks.

  // Zeroed once, as its own bindings do: the kernels leave it so.
  const auto state = std::make_shared<array<char>>(1 << 20);
  check(cudaMemset(state->get(), 0, state->size()));
  return [=] {
    check(sampling::TopKDispatch<float, int>(const_cast<float*>(task.in), task.indices, task.values, task.rows, task.k,
                                             task.length, reinterpret_cast<sampling::RadixRowState*>(state->get()),
                                             task.sorted));
  };
}

}  // namespace bench
