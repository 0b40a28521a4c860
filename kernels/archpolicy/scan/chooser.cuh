// Which path takes a scan. The map of this folder:
//
//   enqueue.cuh         checks the arguments
//   chooser.cuh         this file
//   lanes_path.cuh      a lane for each row
//   rows_path.cuh       a warp, or part of one, for each row
//   tiles_path.cuh      a block for each tile, in one launch or two
//   grid_path.cuh       one pass through a ring of tiles, with a look-back
//   segments_path.cuh   the one path for segments, and its checks
//   staged_tile.cuh     a tile in shared memory, for the grid path
//   scanner.cuh         the arguments, and the work on one pack of items
#pragma once

#include <archpolicy/common/host/chooser.cuh>
#include <archpolicy/scan/grid_path.cuh>
#include <archpolicy/scan/lanes_path.cuh>
#include <archpolicy/scan/rows_path.cuh>
#include <archpolicy/scan/tiles_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::scan {

template <class In, class Out, class Op = plus, class Result = result_of<In, Out>>
struct chooser : scan_family<In, Out, Op, Result> {
  using policy = thresholds;
  using scanner = typename chooser::scan_family::scanner;
  using tiles = scan_tiles<In, Out, Op, Result>;
  using ring = scan_grid<In, Out, Op, Result>;
  using paths = path_list<scan_lanes<In, Out, Op, Result>, scan_rows<In, Out, Op, Result>, tiles, ring>;
  static constexpr const char* name = "scan_paths";

  // A warp wastes lanes on rows of a few vectors, which shows once they fill the SMs. A warp's trips to memory follow
  // one another, and further rows on the SM hide them. Two launches pay only if they overlap, and while input and
  // output stay in one half of L2 with room to spare. An iterator may be costly to read twice.
  __host__ __device__ static constexpr policy select(target t) {
    constexpr int warp = warp_size * scanner::pack_size * scanner::widest;
    const bool reads_twice = std::is_pointer_v<In> && t.has(feature::griddepcontrol);
    return {16 * vector_bytes,   t.limits().max_threads_per_sm / 8, warp, warp, warps_per_sm(t) * warp,
            reads_twice ? 17 : 0};
  }

  // The scratch that serves one row of up to `length` items on any path.
  static std::size_t scratch_up_to(target code, std::int64_t length) {
    const auto in_ring = detail::max_over_policies<ring>(code, [length](auto p) { return ring::tiles_in(p, length); });
    return max_of(typename ring::schedule{}.add_arrays(in_ring), tiles::scratch_up_to(length));
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
