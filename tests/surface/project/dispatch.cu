#include <archpolicy/dispatch.cuh>

using namespace archpolicy;

struct family {
  struct policy {
    int threads;
    int items;
    int shared_bytes;
    int min_blocks;
    int cluster_size;
    bool dependent_launch;
    bool waits_in_run;
    static constexpr const char* fields =
        "threads items shared_bytes min_blocks cluster_size dependent_launch waits_in_run";
  };
  static constexpr const char* name = "family";

  __host__ __device__ static constexpr bool supports(target t) { return t.has(feature::cluster_mapa); }
  __host__ __device__ static constexpr policy select(target) { return {128, 2, 1024, 1, 2, true, true}; }

  template <class Arch>
  __device__ static void run(Arch arch, float* x, const int& n) {
    static_assert(Arch::target == current_arch::target && Arch::policy.threads > 0);
    wait_for_previous_kernel(arch);
    release_next_kernel(arch);
    x[n] = *dynamic_shared<float>() + *dynamic_shared();
  }
};

static_assert(arch<90, suffix::a>::target != arch<90>::target);
static_assert(policy_of<family>(arch<90>::target).threads == 128);

status launches(float* x, cudaStream_t stream) {
  plan<family> kept;
  kept = prepare<family>();
  kept = prepare<family>(shared_cap{48 * 1024});
  kept = prepare<forced<family, 64, 1>>();
  if (!kept) return kept.status();

  const device& gpu = kept.device();
  const int facts[] = {gpu.id,
                       gpu.name[0],
                       gpu.sm.number,
                       gpu.sm_count,
                       gpu.l2_bytes,
                       gpu.max_threads_per_sm,
                       gpu.smem_per_sm,
                       gpu.smem_per_block_optin,
                       kept.target().sm.number,
                       kept.blocks_per_sm(),
                       kept.max_cluster_size(),
                       kept.max_shared_bytes(),
                       kept.explain()[0]};
  grid blocks = grid(blocks_for(100, kept.policy())).with_shared_bytes(64).with_cluster_size(1).without_overlap();
  blocks.y = blocks.x * blocks.z;
  if (blocks.y == 0) blocks = dim3(2, 2);
  return first_path([&] { return kept.launch(blocks, stream, x, facts[0]); },
                    [&] { return kept.launch(2, stream, x, 0); });
}

cudaError_t statuses() {
  device gpu;
  target code{};
  const status all[] = {{},
                        current_device(gpu),
                        loaded_target(code),
                        status::success("line"),
                        status::error(cudaErrorUnknown, "plain"),
                        status::error(cudaErrorUnknown, "%d", 1),
                        status::decline("%s", "why"),
                        status::from_cuda(cudaSuccess, "what")};
  text line = explain<family, forced<family, 32>>(code);
  line = explain_loaded<family>();
  line.append(all[0].message()).append("%s %d", all[0].explain(), text::capacity);
  if (text(line.c_str()).empty() || all[1].ok() || all[1].declined()) return all[1].code();
  if (with_arch(code, [](auto) { return cudaSuccess; }) != cudaSuccess) return all[2];
  return all[3];
}
