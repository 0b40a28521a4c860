// Many long rows: a block for each. It runs on every target, and takes any k.
#pragma once

#include <archpolicy/topk/long_row_policy.cuh>
#include <archpolicy/topk/team_search.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::topk {

// One block as the `Team` of team_search.cuh.
template <class Arch>
struct lone_block {
  __device__ unsigned part() const { return 0; }
  __device__ unsigned parts() const { return 1; }

  // `__syncwarp` tells the compiler that the warp has converged, so it emits no divergent copy of what follows.
  __device__ void sync() const {
    __syncwarp();
    __syncthreads();
  }

  __device__ void open() const {}

  __device__ found_bin<unsigned> find_bin(unsigned nth, const histogram<unsigned>& counts, found_bin<unsigned>&) const {
    return topk::find_bin(Arch{}, nth, [&](unsigned, unsigned i) { return counts.cells[i]; });
  }

  __device__ void begin_last_pass(unsigned) const {}

  template <class Key>
  __device__ void collect(Key& slot, Key item) const {
    slot = item;
  }

  template <class Then>
  __device__ void end(Then then) const {
    sync();
    then();
  }
};

// Top-k with a block for each row. A wide block ends a row sooner, and small ones overlap more rows.
template <class Source, bool Wide = false>
struct topk_block : team_family<Source> {
  static constexpr const char* name = Wide ? "topk_wide_block" : "topk_block";

  // Where an SM has no room for three buffers, small blocks would leave it idle.
  __host__ __device__ static constexpr bool supports(target t) {
    const int buffers_per_sm = blocks_per_sm(t.limits(), warp_size, default_buffer_bytes + search_static_bytes);
    return path_family::supports(t) && (Wide || buffers_per_sm >= 3);
  }

  __host__ __device__ static constexpr long_row_policy select(target t) {
    return long_row_rule<item_in<Source>>(t, Wide ? 2 : 4, true);
  }

  template <class Arch>
  __device__ static void run(Arch, const params<Source>& args, const sample_plan<unsigned>& sampling, unsigned capacity,
                             const row_list& rows) {
    topk::for_each_row(Arch{}, rows, [&](unsigned index) {
      topk::search_as_team(Arch{}, lone_block<Arch>{}, args, index, sampling, capacity);
    });
  }

  template <class Local = context>
  static bool suits(const thresholds& p, const device& gpu, target code, const problem& shape) {
    if constexpr (Wide) {
      return topk_block::template keeps_sms_busy<topk_block>(p, gpu, code, shape, 1, p.wide_idle_bytes);
    } else {
      const std::int64_t bytes = shape.length * std::int64_t{sizeof(item_in<Source>)};
      return bytes <= grows_with_rows(0, p.block_bytes_per_row, max_items, shape.rows, gpu) &&
             shape.largest_k() < p.block_max_k &&
             topk_block::template holds_candidates<topk_block>(code, shape, p.block_buffer_bytes);
    }
  }

  static team_schedule schedule_for(const resources<long_row_policy>& at, const problem& p) {
    return topk_block::schedule_teams(at, p, 1);
  }
};

}  // namespace detail::topk
ARCHPOLICY_DETAIL_END_NAMESPACE
