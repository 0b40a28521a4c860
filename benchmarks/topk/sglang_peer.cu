// SGLang's top-k, from the headers in its Python package. It writes unsorted indices and no values.
// A macro sets its item type, so this file is built twice: with SGL_TOPK_SCORE_BF16 and without.
#define SGL_CUDA_ARCH 900
#define SGL_TOPK_MODE 1  // Its default: exact, with no tie rule. Mode 0 is approximate.

#include <deepseek_v4/topk_v2.cuh>
#ifdef SGL_TOPK_SCORE_BF16
#include <deepseek_v4/topk_bf16_small.cuh>
#endif

#include "peers.cuh"

namespace bench {
namespace {

using sglang::kBlockSize;
using sglang::score_t;
constexpr auto indices_only = sglang::TopKMode::INDICES;

// What its kernels read besides the items.
struct row_tables {
  array<int> lengths;
  array<int> zeros;
  array<sglang::PlanItem> plan;

  row_tables(unsigned rows, int length) : lengths(rows), zeros(rows), plan(rows + 1) {
    check(cudaMemcpy(lengths.get(), std::vector<int>(rows, length).data(), rows * sizeof(int), cudaMemcpyHostToDevice));
    check(cudaMemset(zeros.get(), 0, rows * sizeof(int)));
    // With a threshold of 0, the plan gives the persistent clusters every row of more than 32768 items.
    sglang::topk_plan_cluster<<<1, kBlockSize>>>(reinterpret_cast<unsigned*>(lengths.get()), plan.get(), rows, 0);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());  // The kernels read these before they wait for the previous launch.
  }
};

struct call_list {
  std::shared_ptr<row_tables> tables;
  std::vector<ready_call> calls;

  // A dependent launch, as its bindings make on sm_90. A cluster spans the grid's y.
  template <class Params>
  void add(void (*kernel)(Params), const Params& params, dim3 grid, unsigned threads = kBlockSize, int bytes = 0) {
    const auto attributes = std::make_shared<std::array<cudaLaunchAttribute, 2>>();
    auto& [cluster, dependent] = *attributes;
    cluster.id = cudaLaunchAttributeClusterDimension;
    cluster.val.clusterDim = {1, grid.y, 1};
    dependent.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    dependent.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config{grid, dim3(threads), static_cast<std::size_t>(bytes), nullptr, &dependent, 1};
    if (bytes > 0) check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    if (grid.y > 8) check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    if (grid.y > 1) {
      config.attrs = &cluster;
      int resident = 0;
      check(cudaOccupancyMaxActiveClusters(&resident, kernel, &config));
      if (resident == 0) return;
      config.numAttrs = 2;
    }
    calls.push_back(
        [config, attributes, kernel, params, tables = tables] { check(cudaLaunchKernelEx(&config, kernel, params)); });
  }

  template <unsigned Blocks, unsigned Occupancy>
  void add_cluster_per_row(const sglang::TopKPagedParams& params) {
    add(sglang::topk_small_batch_cluster_kernel<true, indices_only, Blocks, Occupancy>, params,
        dim3(params.batch_size, Blocks), kBlockSize, sglang::kMaxTopK * sizeof(int));
  }
};

}  // namespace

std::vector<ready_call> sglang_topk(const topk_task<score_t>& task) {
  int device = 0, major = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  if (major != 9 || task.sorted || task.values != nullptr || task.k > sglang::kMaxTopK) return {};
  if (task.length % 4 != 0) return {};  // It would write NaN over the items that share a vector with the row's ends.

  const unsigned rows = task.rows, length = task.length, k = task.k;
  call_list list{std::make_shared<row_tables>(rows, task.length)};
  const row_tables& tables = *list.tables;
  const sglang::TopKPagedParams params{.scores = task.in,
                                       .seq_lens = tables.lengths.get(),
                                       .page_indices = task.indices,
                                       .metadata = tables.plan.get(),
                                       .score_stride = length,
                                       .topk = k,
                                       .static_cluster_floor = 0,
                                       .batch_size = rows,
                                       .out_stride = k,
                                       .out_cols = k};

  // A block per row: its decode kernel for this length, and its prefill kernel.
  list.add(length <= sglang::kReg2MaxSeqLen   ? sglang::topk_main_kernel<true, 0, indices_only>
           : length <= sglang::kReg4MaxSeqLen ? sglang::topk_main_kernel<true, 1, indices_only>
                                              : sglang::topk_main_kernel<true, 2, indices_only>,
           params, rows);
  list.add(sglang::topk_ragged_kernel<true>,
           {.scores = const_cast<score_t*>(task.in),
            .seq_lens = tables.lengths.get(),
            .out_offsets = tables.zeros.get(),
            .topk_indices = task.indices,
            .score_stride = length,
            .topk = k},
           rows);

  if (length > sglang::kReg4MaxSeqLen && rows <= sglang::kClusterMaxBatch) {
    // Its dispatch has 8 and 16 for this output. It uses 2 and 4 for another, and they suit more rows.
    list.add_cluster_per_row<2, 2>(params);
    list.add_cluster_per_row<4, 2>(params);
    list.add_cluster_per_row<8, 2>(params);
    list.add_cluster_per_row<16, 1>(params);
    // Its dispatch adds a launch for the rows that the plan leaves out. There are none here.
    if (length > 32768 && rows > sglang::kNumPersistentClusters)
      list.add(sglang::topk_persistent_cluster_kernel<true, 8>, params, dim3(sglang::kNumPersistentClusters, 8));
  }

#ifdef SGL_TOPK_SCORE_BF16
  // This kernel always reads a page table. One page, numbered 0, leaves the positions as they are.
  using small = sglang::TopKBF16Config;
  if (length <= small::kMaxSeqLen && length % small::kVecSize == 0) {
    list.add(sglang::topk_bf16_small_kernel<true>,
             {.scores = task.in,
              .seq_lens = tables.lengths.get(),
              .page_table = tables.zeros.get(),
              .page_indices = task.indices,
              .score_stride = length,
              .page_indices_stride = k,
              .topk = k,
              .page_bits = std::countr_zero(small::kMaxSeqLen)},
             rows, small::kBlockSize);
  }
#endif
  return list.calls;
}

}  // namespace bench
