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
  using scanner = typename chooser::scan_family::scanner;
  using tiles = scan_tiles<In, Out, Op, Result>;
  using ring = scan_grid<In, Out, Op, Result>;
  using paths = path_list<scan_lanes<In, Out, Op, Result>, scan_rows<In, Out, Op, Result>, tiles, ring>;
  static constexpr const char* name = "scan_paths";

  // Bytes are those of one row, in the wider of the input's and the output's type.
  struct policy {
    int lane_bytes;             // A lane takes rows of up to this size that are not whole vectors,
    int lane_rows_per_sm;       // if there are this many.
    int warp_bytes;             // A warp takes rows of this size, however few they are.
    int warp_bytes_per_row;     // It also takes rows of this size times rows / SMs,
    int warp_max_bytes;         // but none above this size.
    int two_launch_l2_percent;  // The input is read twice only if all of it is at most this much of L2.
    ARCHPOLICY_FIELDS(lane_bytes, lane_rows_per_sm, warp_bytes, warp_bytes_per_row, warp_max_bytes,
                      two_launch_l2_percent);
  };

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
    return max_of(ring::lay_out(in_ring).scratch.bytes(), tiles::scratch_up_to(length));
  }

  // One block beats the other paths on any row that it can hold.
  template <class Tiles = tiles>
  static path_set suits(const policy& p, const device& gpu, target code, const batch& shape) {
    const std::int64_t bytes = shape.length * scanner::widest;
    const auto tile = archpolicy::with_size_class<Tiles>(
        shape.items(), [code](auto sized) { return archpolicy::policy_of<decltype(sized)>(code); });
    const bool is_one_tile = scanner::max_packs(shape) <= tile.threads * register_packs<scanner>(tile.vectors);
    const bool stays_in_l2 = bytes * shape.rows <= std::int64_t{gpu.l2_bytes} * p.two_launch_l2_percent / 100;
    return path_mask(bytes <= p.lane_bytes && bytes % vector_bytes != 0 &&
                         shape.rows >= std::int64_t{p.lane_rows_per_sm} * gpu.sm_count,
                     bytes <= grows_with_rows(p.warp_bytes, p.warp_bytes_per_row, p.warp_max_bytes, shape.rows, gpu),
                     is_one_tile || stays_in_l2);
  }
};

}  // namespace detail::scan
ARCHPOLICY_DETAIL_END_NAMESPACE
