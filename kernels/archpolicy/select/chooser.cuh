// Which path takes a select. Both are those of common/host/tile_paths.cuh. The map of this folder:
//
//   enqueue.cuh         checks the arguments
//   chooser.cuh         this file
//   selected_tile.cuh   the arguments, and a block's work on one tile
#pragma once

#include <archpolicy/select/selected_tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::select {

template <class Job>
struct select_block : tile_block<Job> {
  static constexpr const char* name = "select_block";
};

template <class Job>
struct select_grid : tile_grid<Job> {
  static constexpr const char* name = "select_grid";
};

template <class Job>
struct chooser : tile_chooser<Job, select_block<Job>, select_grid<Job>> {
  static constexpr const char* name = "select_paths";
};

}  // namespace detail::select
ARCHPOLICY_DETAIL_END_NAMESPACE
