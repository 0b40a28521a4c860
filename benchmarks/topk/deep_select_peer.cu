// DeepSelect's top-k, from the headers in SGLang's Python package, under each tuning that the package has for a task.
#include <cuda_kernels/v3/topk_select.cuh>
#include <cuda_kernels/v3_cluster/topk_select.cuh>
#include <cuda_kernels/v3_fp32/topk_select.cuh>

#include "peers.cuh"

namespace bench {
namespace {

enum class output { indices, values, sorted_values };

template <class T, output Output, int MaxK, int Threads, int Occupancy, int Threshold, int Depth, int Cluster = 1>
using tuning = TopkSelectConfig<T, int, Output == output::sorted_values, false, Output != output::indices, MaxK,
                                Threads, Occupancy, 16 * Threads, Threshold, Depth, 512, Cluster>;

// Its own launcher encodes the tensor map and sets the attributes in every call. Here they are left out of the timing.
template <class Config, class Kernel, class SharedMemory, class Entry>
ready_call prepare(Entry entry, const topk_task<typename Config::ValueT>& task) {
  TopkSelectArgs args{};
  args.batch_size = task.rows;
  args.vocab_size = task.length;
  args.topk = task.k;
  args.input = const_cast<typename Config::ValueT*>(task.in);
  args.output_value = task.values;
  args.output_index = task.indices;
  args.stride_input_batch = task.length;
  args.stride_output_value_batch = args.stride_output_index_batch = task.k;
  args.sorted_value = Config::sorted_value;
  args.return_value = Config::return_value;
  const typename Kernel::TmaParams map{Kernel::make_topk_tensor_map(args)};

  constexpr unsigned blocks = Config::cluster_size;
  const auto cluster = std::make_shared<cudaLaunchAttribute>();
  cluster->id = cudaLaunchAttributeClusterDimension;
  cluster->val.clusterDim = {blocks, 1, 1};
  cudaLaunchConfig_t config{dim3(args.batch_size), dim3(Config::num_threads), sizeof(SharedMemory)};
  check(cudaFuncSetAttribute(entry, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(SharedMemory)));
  if (blocks > 1) {
    config.gridDim = dim3(blocks, args.batch_size);
    config.attrs = cluster.get();
    config.numAttrs = 1;
    check(cudaFuncSetAttribute(entry, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    int resident = 0;
    check(cudaOccupancyMaxActiveClusters(&resident, entry, &config));
    if (resident == 0) return {};
  }
  return [config, cluster, entry, args, map] { check(cudaLaunchKernelEx(&config, entry, args, map)); };
}

template <class Config>
ready_call prepare(const topk_task<typename Config::ValueT>& task) {
  if constexpr (std::is_same_v<typename Config::ValueT, float>) {
    using kernel = topk_select_fp32::TopkSelectKernelFP32<Config>;
    return prepare<Config, kernel, typename kernel::SharedMemoryPlanFP32>(topk_select_fp32::topk_kernel<kernel>, task);
  } else if constexpr (Config::cluster_size == 1) {
    using kernel = topk_select_bf16_normal::TopkSelectKernelBF16Normal<Config>;
    return prepare<Config, kernel, typename kernel::SharedMemoryPlan>(topk_select_bf16_normal::topk_kernel<kernel>,
                                                                      task);
  } else {
    using kernel = topk_select_bf16_cluster::TopkSelectKernelBF16Cluster<Config>;
    return prepare<Config, kernel, typename kernel::PlanT>(topk_select_bf16_cluster::topk_kernel<kernel>, task);
  }
}

template <class... Configs, class T>
void add(std::vector<ready_call>& calls, const topk_task<T>& task) {
  for (const ready_call& call : {prepare<Configs>(task)...}) {
    if (call) calls.push_back(call);
  }
}

template <output Output>
std::vector<ready_call> tunings(const topk_task<float>& task) {
  if (task.k <= 512) return {prepare<tuning<float, Output, 512, 512, 1, 4096, 3>>(task)};
  if (task.k <= 1024) return {prepare<tuning<float, Output, 1024, 512, 1, 4096, 3>>(task)};
  return {prepare<tuning<float, Output, 4096, 256, 1, 4096, 3>>(task)};
}

template <output Output, int Blocks>
using clustered = tuning<__nv_bfloat16, Output, 1024, 512, 1, 4096, 5, Blocks>;

template <output Output>
std::vector<ready_call> tunings(const topk_task<__nv_bfloat16>& task) {
  using T = __nv_bfloat16;
  std::vector<ready_call> calls;
  if (task.k <= 512) {
    add<tuning<T, Output, 512, 512, 1, 4096, 5>, tuning<T, Output, 512, 256, 2, 4096, 4>,
        tuning<T, Output, 512, 256, 3, 2048, 2>>(calls, task);
  } else if (task.k <= 1024) {
    add<tuning<T, Output, 1024, 512, 1, 4096, 5>, tuning<T, Output, 1024, 256, 2, 4096, 3>>(calls, task);
  } else {
    add<tuning<T, Output, 4096, 512, 1, 4096, 3>>(calls, task);
  }
  if (task.k <= 1024 && task.length > 16384 && task.rows <= 512) {
    add<clustered<Output, 2>, clustered<Output, 3>, clustered<Output, 4>, clustered<Output, 8>, clustered<Output, 16>>(
        calls, task);
  }
  return calls;
}

// It reads rows in pieces of 128 bytes, and on sm_90 writes them in pieces of 16.
template <class T>
bool fits(const topk_task<T>& task) {
  int device = 0, major = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, device));
  const std::size_t narrowest_output = task.values != nullptr ? sizeof(T) : sizeof(int);
  return major == 9 && task.k <= 4096 && task.k < task.length && task.length < MAX_VOCAB_SIZE &&
         task.length * sizeof(T) % 128 == 0 && task.k * narrowest_output % 16 == 0;
}

}  // namespace

std::vector<ready_call> deep_select_topk(const topk_task<float>& task) {
  if (!fits(task) || (task.sorted && task.values == nullptr)) return {};
  if (task.sorted) return tunings<output::sorted_values>(task);
  return task.values != nullptr ? tunings<output::values>(task) : tunings<output::indices>(task);
}

std::vector<ready_call> deep_select_topk(const topk_task<__nv_bfloat16>& task) {
  if (!fits(task) || task.sorted) return {};
  return task.values != nullptr ? tunings<output::values>(task) : tunings<output::indices>(task);
}

}  // namespace bench
