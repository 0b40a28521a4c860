// Each family here makes one mistake, and the comment above it has the start of the one error that sm_80 must give.
// clang-format off
#include <cuda.h>
#include <archpolicy/dispatch.cuh>

using archpolicy::target;

struct sound {
  struct policy {
    int threads;
    int shared_bytes;
    int min_blocks;
    int cluster_size;
  };
  __host__ __device__ static constexpr policy select(target) { return {32, 0, 0, 0}; }
  template <class Arch>
  __device__ static void run(Arch) {}
};

// error: archpolicy: a family needs a member 'struct policy
struct no_policy {};

// error: archpolicy: a policy needs a field 'threads'
struct no_threads {
  struct policy {};
};

// error: archpolicy: a family needs '__host__ __device__ static constexpr policy select(target)'
struct no_select {
  using policy = sound::policy;
};

// error: archpolicy: 'select' must be constexpr
struct select_at_run_time : sound {
  __host__ __device__ static policy select(target) { return {32, 0, 0, 0}; }
};

// error: archpolicy: a family needs one 'template <class Arch> __device__ static void run(Arch, ...)'
struct second_template_parameter : sound {
  template <class Arch, class T>
  __device__ static void run(Arch, T*) {}
};

// error: archpolicy: 'run' must be static, return void and take 'Arch' first
struct run_not_static : sound {
  template <class Arch>
  __device__ void run(Arch) {}
};

// error: archpolicy: 'run' must take its arguments by value or by const reference
struct writes_to_argument : sound {
  template <class Arch>
  __device__ static void run(Arch, int&) {}
};

// error: archpolicy: 'threads' must be from 1 to max_threads_per_block (1024), but is not for the target with __CUDA_ARCH__ 800
using too_many_threads = archpolicy::forced<sound, 2048>;

// error: archpolicy: 'shared_bytes' exceeds smem_per_block_optin of the target with __CUDA_ARCH__ 800
using too_much_shared = archpolicy::forced<sound, 32, 166913>;

// error: archpolicy: 'min_blocks' exceeds max_threads_per_sm, max_blocks_per_sm or smem_per_sm of the target with __CUDA_ARCH__ 800
using too_many_blocks = archpolicy::forced<sound, 512, 0, 5>;

// error: archpolicy: 'cluster_size' needs feature::cluster_mapa, which the target with __CUDA_ARCH__ 800 lacks
using cluster_too_early = archpolicy::forced<sound, 32, 0, 0, 2>;

// error: archpolicy: 'fields' must name the policy's members
struct reordered : sound {
  struct policy { int items; int threads; static constexpr const char* fields = "threads items"; };
  __host__ __device__ static constexpr policy select(target) { return {4, 32}; }
};

// error: archpolicy: 'fields' must name the policy's members
struct lost_a_member : sound {
  struct policy { int threads; int depth; static constexpr const char* fields = "threads width depth"; };
  __host__ __device__ static constexpr policy select(target) { return {32, 1}; }
};

// error: archpolicy: 'fields' must name the policy's members
struct own_fields_reordered : sound {
  struct policy { int threads; int depth; int width; ARCHPOLICY_FIELDS(threads, width, depth); };
  __host__ __device__ static constexpr policy select(target) { return {32, 1, 1}; }
};

// error: archpolicy: 'supports' must be a public
struct supports_not_static : sound {
  __host__ __device__ constexpr bool supports(target) const { return false; }
};

// error: archpolicy: 'supports' must be a public
struct supports_private : sound {
 private:
  __host__ __device__ static constexpr bool supports(target) { return false; }
};

// error: archpolicy: 'run' must take a CUtensorMap by const&
struct copies_map : sound {
  template <class Arch>
  __device__ static void run(Arch, CUtensorMap) {}
};

// error: archpolicy: 'restrict_pointers' copies every argument
struct restricts_with_map : sound {
  static constexpr bool restrict_pointers = true;
  template <class Arch>
  __device__ static void run(Arch, const CUtensorMap&) {}
};

// error: archpolicy: 'shared_alignment' must be a power of two, up to 1024
struct overaligned : sound {
  static constexpr int shared_alignment = 2048;
};

// error: archpolicy: give the family 'static constexpr int shared_alignment'
__global__ void has_no_alignment() { archpolicy::dynamic_shared_of<sound>(); }

// error: archpolicy: a kernel of your own has no entry to wait for it
struct never_waits {
  struct policy { int threads; bool dependent_launch; };
  __host__ __device__ static constexpr policy select(target) { return {32, true}; }
};
__global__ void __launch_bounds__(32) own() {}
auto without_a_wait() { return archpolicy::prepare<never_waits, own>(); }

// error: archpolicy: in prepare<Family, kernel>(), 'kernel' must be a __global__ function
auto of_no_kernel() { return archpolicy::prepare<sound, 7>(); }

// error: archpolicy: 'configure' needs room for four attributes
auto with_little_room(cudaLaunchConfig_t& config, cudaLaunchAttribute (&two)[2]) {
  return archpolicy::prepare<sound>().configure(1, nullptr, config, two);
}

// error: archpolicy: write '__host__ __device__' before 'select'
struct select_on_host : sound {
  static constexpr policy select(target) { return {32, 0, 0, 0}; }
};
auto still_launches() { return archpolicy::prepare<select_on_host>().launch(1, nullptr); }

// error: archpolicy: an 'sm' has no order, and is no integer
struct compares_sms : sound {
  __host__ __device__ static constexpr policy select(target t) { return {t.sm >= 80 ? 64 : 32, 0, 0, 0}; }
};

struct bare {
  struct policy { int threads; };
  __host__ __device__ static constexpr policy select(target) { return {32}; }
  template <class Arch>
  __device__ static void run(Arch) {}
};

// error: archpolicy: blocks_for needs a policy with 'items'
auto without_items() { return archpolicy::blocks_for(1, bare::policy{32}); }

// error: archpolicy: 'shared_bytes', 'min_blocks', 'cluster_size', 'dependent_launch' and 'waits_in_run' are read from the policy
struct shared_on_family : bare { static constexpr int shared_bytes = 1024; };

// error: archpolicy: 'shared_bytes', 'min_blocks', 'cluster_size', 'dependent_launch' and 'waits_in_run' are read from the policy
struct blocks_on_family : bare { static constexpr int min_blocks = 2; };

// error: archpolicy: 'block_at_launch', 'restrict_pointers' and 'shared_alignment' are read from the family
struct block_in_policy : bare {
  struct policy { int threads; bool block_at_launch; };
  __host__ __device__ static constexpr policy select(target) { return {32, true}; }
};

// These are the family's own.
struct has_helpers : sound { static constexpr int min_blocks = 2; };
struct has_function : bare { static constexpr int shared_bytes(int rows) { return 4 * rows; } };

// error: archpolicy: this family has rows for classes of problem
ARCHPOLICY_TUNING_V1("sized", "card", "driver", "nvcc", {"sm_80", "", "large", "threads=64", 2.0})
struct sized {
  struct policy { int threads; ARCHPOLICY_FIELDS(threads); };
  static constexpr const char* name = "sized";
  __host__ __device__ static constexpr policy select(target) { return {32}; }
};
auto with_one_kernel() { return archpolicy::prepare_for<sized, own>(1); }

// error: the_text_names_no_target
constexpr target misspelt = *archpolicy::parse_target("sm_90f");

template <class... Families>
void prepare_each() {
  (archpolicy::prepare<Families>(), ...);
}

void prepare_all() {
  prepare_each<sound, archpolicy::forced<sound, 1024, 166912, 1>, no_policy, no_threads, no_select, select_at_run_time,
               second_template_parameter, run_not_static, writes_to_argument, too_many_threads, too_much_shared,
               too_many_blocks, cluster_too_early, reordered, lost_a_member, own_fields_reordered, supports_not_static,
               supports_private, copies_map, restricts_with_map, overaligned, compares_sms, shared_on_family,
               blocks_on_family, block_in_policy, has_helpers, has_function>();
}
