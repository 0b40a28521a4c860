// A block for each tile, and no block waits for another. Rows of one tile take one launch. A few rows that stay in L2
// take two: the first leaves each tile's total in scratch, and the second, which can load its tiles meanwhile, scans.
// That is sooner done than clearing scratch, taking tickets and polling.
#pragma once

#include <archpolicy/scan/scanner.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

// Five vectors and their prefixes fit the 64 registers that a thread has when half of the fullest SM's threads run.
inline constexpr int register_vectors = 5;

// The most packs that a thread holds under a policy's `vectors`, and at least one.
template <class Scanner>
__host__ __device__ constexpr int register_packs(int vectors) {
  const int fitting = vectors * vector_bytes / (Scanner::pack_size * Scanner::widest);
  return clamp(fitting, 1, vectors);
}

// A block's tile, in registers, which has less latency than a trip through shared memory. Each warp has `packs`
// consecutive runs of 32 packs. All threads make each call.
template <class Arch, class Scanner>
class register_tile {
  using partial = typename Scanner::partial;
  using items = typename Scanner::items;
  static constexpr int threads = Arch::policy.threads;
  static constexpr int max_packs = register_packs<Scanner>(Arch::policy.vectors);
  static constexpr int size = Scanner::pack_size;
  static constexpr int run_size = warp_size * size;

 public:
  using storage = block_storage<partial, threads>;

  // Starts the loads of tile `index` of a row.
  __device__ register_tile(const Scanner& job, const batch& shape, unsigned row, unsigned index, int packs)
      : job_(job) {
    const int warp_items = packs * run_size;
    const int unaligned_head = job.unaligned_head(row * shape.stride);
    const std::int64_t tile_start = std::int64_t{index} * (storage::warps * warp_items) - unaligned_head;
    tile_end_ = clamp_count(shape.length - tile_start, storage::warps * warp_items);
    const int offset = warp() * warp_items + lane() * size;
    first_ = row * shape.stride + tile_start + offset;
    begin_ = index == 0 ? unaligned_head - offset : 0;
    warp_end_ = clamp(tile_end_ - warp() * warp_items, 0, warp_items);
    busy_warps_ = Scanner::is_sum ? storage::warps : ceil_div<unsigned>(tile_end_, warp_items);
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      held_[i] = {};
      if (end(i) > 0) held_[i] = job.load(first_ + i * run_size, begin(i), end(i));
    }
  }

  // The last tiles of a row may be empty.
  __device__ bool has_items() const { return tile_end_ > 0; }

  // Returns the tile's total, which means nothing if it is empty. It includes a `__syncthreads`.
  __device__ partial reduce_tile(storage& shared) {
    // Each warp scans the totals of its packs, run by run.
    optional_total<partial> local_warp = Scanner::nothing();
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      // A sum needs no branch, so its shuffles overlap.
      const int busy = Scanner::is_sum ? warp_size : ceil_div(warp_end_ - i * run_size, size);
      if (busy <= 0) continue;
      optional_total<partial> local = Scanner::nothing();
      job_.add(Arch{}, local, detail::bits_as<items>(held_[i]), begin(i), end(i));
      const scanned<partial> run = archpolicy::warp_scan(Arch{}, local.value, job_.append.combine, busy);
      before_[i] = local_warp;
      if (lane() > 0 && lane() < busy) job_.append(before_[i], run.exclusive);
      job_.append(local_warp, run.total);
    }
    if (lane() == 0) shared[warp()] = local_warp.value;
    __syncthreads();

    // Every warp scans the warps' totals for itself, which saves a second barrier.
    constexpr int width = ceil_power_of_two(storage::warps);
    const int nth = lane() % width;
    const auto all =
        archpolicy::warp_scan(Arch{}, shared[nth < storage::warps ? nth : 0], job_.append.combine, busy_warps_, width);
    earlier_warps_ = archpolicy::shuffle(all.inclusive, warp() - 1, width);
    return all.total;
  }

  // `prefix` is the total of all before the tile.
  __device__ void finish(optional_total<partial> prefix) const {
    if (warp() > 0 && warp_end_ > 0) job_.append(prefix, earlier_warps_);
#pragma unroll
    for (int i = 0; i < max_packs; ++i) {
      if (end(i) <= 0) continue;
      optional_total<partial> sum = prefix;
      if (before_[i].exists) job_.append(sum, before_[i].value);
      job_.store(first_ + i * run_size, job_.scan(Arch{}, sum, detail::bits_as<items>(held_[i]), begin(i), end(i)),
                 begin(i), end(i));
    }
  }

 private:
  __device__ static int warp() { return static_cast<int>(threadIdx.x / warp_size); }
  __device__ static int lane() { return static_cast<int>(threadIdx.x % warp_size); }

  // Where the items of the thread's `i`-th pack begin and end, from that pack's start.
  __device__ int begin(int i) const { return i == 0 ? begin_ : 0; }
  __device__ int end(int i) const { return warp_end_ - i * run_size - lane() * size; }

  const Scanner& job_;
  std::int64_t first_;
  int begin_;
  int tile_end_;
  int warp_end_;
  int busy_warps_;
  packed<typename Scanner::item, size> held_[max_packs];
  optional_total<partial> before_[max_packs];  // The total of the warp's items before each pack.
  partial earlier_warps_;
};

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct scan_tiles : scan_family<In, Out, Op, Result> {
  using scanner = typename scan_tiles::scan_family::scanner;
  using partial = typename scanner::partial;
  // Each thread joins this many totals of earlier tiles in registers, which caps the tiles of a row.
  static constexpr int fan_in = sizeof(partial) <= 8 ? 4 : 1;

  struct policy {
    int threads;
    int vectors;  // The most that each thread holds.
    int min_blocks;
    bool dependent_launch;  // The second launch overlaps the first.
    static constexpr bool waits_in_run = true;
    ARCHPOLICY_FIELDS(threads, vectors, min_blocks, dependent_launch);
  };
  static constexpr const char* name = "scan_tiles";

  __host__ __device__ static constexpr policy select(target t) {
    const int threads = threads_to_fill(t, 8);
    // A sum has 64 registers a thread, in which five vectors of bf16 would spill. A user's operator gets all that it
    // wants.
    const int vectors = register_vectors - (std::is_same_v<Result, __nv_bfloat16> ? 1 : 0);
    const int blocks = scanner::is_sum && std::is_pointer_v<In> ? blocks_per_sm(t.limits(), threads, 0, 64) : 0;
    return {threads, vectors, blocks, t.has(feature::griddepcontrol)};
  }

  template <class Arch>
  __device__ static void run(Arch arch, const scanner& job, batch shape, int packs, partial* totals, bool only_totals) {
    using local_tile = register_tile<Arch, scanner>;
    __shared__ typename local_tile::storage storage;
    __shared__ typename local_tile::storage prefix_storage;
    partial* row_totals = totals + blockIdx.x * gridDim.y;
    const int index = static_cast<int>(blockIdx.y);

    // Load and reduce the tile, which is all that the first launch does. The second may read the input early: the first
    // is an ordinary one, so all before it has ended.
    if (only_totals) archpolicy::release_next_kernel(arch);
    local_tile tile(job, shape, blockIdx.x, index, packs);
    const partial total = tile.reduce_tile(storage);
    if (only_totals) {
      if (threadIdx.x == 0) row_totals[index] = total;
      return;
    }

    // Join the earlier tiles' totals. Even the first block waits: in place, the first launch may still be reading.
    archpolicy::wait_for_previous_kernel(arch);
    optional_total<partial> prefix = job.init;
    if (index > 0 && tile.has_items()) {
      // Where one warp can join them, each does so for itself, which saves a barrier.
      const int count = ceil_div(index, fan_in);
      const int first = static_cast<int>(count <= warp_size ? threadIdx.x % warp_size : threadIdx.x) * fan_in;
      const partial local = detail::tree_of<fan_in>(row_totals + first, index - first, job.append.combine);
      // `redux` runs on both branches. Alone under a uniform condition, it can get a wrong predicate from ptxas 13.0.
      partial joined = local;
      if (suits_redux<partial, Op> || count <= warp_size) {
        joined = archpolicy::shuffle(warp_reduce(arch, local, job.append.combine, count), 0);
      }
      if (count > warp_size)
        joined = archpolicy::block_scan(arch, prefix_storage, local, job.append.combine, count).total;
      job.append(prefix, joined);
    }

    // Scan the tile from its prefix, and store it.
    tile.finish(prefix);
  }

  // One block beats the other paths on any row that it can hold.
  template <class Local = context>
  static bool suits(const thresholds& p, const device& gpu, target code, const batch& shape) {
    const policy tile = detail::policy_for<scan_tiles>(code, shape.items());
    return scanner::max_packs(shape) <= tile.threads * register_packs<scanner>(tile.vectors) ||
           shape.items() * scanner::widest <= std::int64_t{gpu.l2_bytes} * p.two_launch_l2_percent / 100;
  }

  struct schedule : basic_schedule {
    int packs;  // Each thread holds this many.
    scratch_array<partial> totals;
  };

  // The scratch that serves one row of up to `length` items under any policy. A tile has at least a warp's packs.
  static std::size_t scratch_up_to(std::int64_t length) {
    const std::int64_t tiles = ceil_div<std::int64_t>(scanner::max_packs(length), warp_size);
    scratch_layout most;
    most.add<partial>(clamp_count(tiles, max_threads_per_block * fan_in));
    return most.bytes();
  }

  static schedule schedule_for(const resources<policy>& at, const batch& shape) {
    const std::int64_t threads = at.policy.threads;
    const int max_packs = register_packs<scanner>(at.policy.vectors);
    const std::int64_t row_packs = scanner::max_packs(shape);
    // A row that needs two launches anyway is cut into tiles that are small enough to give each SM one.
    const std::int64_t wanted_tiles =
        row_packs <= threads * max_packs ? 1 : ceil_div<std::int64_t>(at.sm_count, max_of<std::int64_t>(shape.rows, 1));
    schedule s{};
    s.packs = max_of(clamp_count(ceil_div(row_packs, wanted_tiles * threads), max_packs), 1);
    const std::int64_t tiles = ceil_div(row_packs, threads * s.packs);
    if (tiles > threads * fan_in) return refuse<schedule>("a block cannot join the totals of so many tiles");
    s.totals = s.scratch.template add<partial>(tiles > 1 ? shape.rows * tiles : 0);
    return s;
  }

  template <class Plan, class Context>
  static status launch(const Plan& plan, const schedule& s, const batch& shape, const scanner& job,
                       const Context& ctx) {
    grid all(shape.rows);
    all.y = shape.length > 0 ? ceil_div<std::int64_t>(job.packs(shape), plan.policy().threads * s.packs) : 0;
    partial* const totals = s.totals.in(ctx.memory.data());
    if (all.y > 1) {
      const status first = plan.launch(all.without_overlap(), ctx.stream, job, shape, s.packs, totals, true);
      if (!first.ok()) return first;
    }
    return plan.launch(all.y > 1 ? all : all.without_overlap(), ctx.stream, job, shape, s.packs, totals, false);
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
