// Which path takes a call by key. Both are those of common/host/tile_paths.cuh. The map of this folder:
//
//   enqueue.cuh         checks the arguments
//   chooser.cuh         this file
//   keyed_tile.cuh      the arguments, and a block's work on one tile
#pragma once

#include <archpolicy/by_key/keyed_tile.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail::by_key {

template <class Job>
struct by_key_block : tile_block<Job> {
  static constexpr const char* name = "by_key_block";
};

template <class Job>
struct by_key_grid : tile_grid<Job> {
  static constexpr const char* name = "by_key_grid";
};

template <class Job>
struct chooser : tile_chooser<Job, by_key_block<Job>, by_key_grid<Job>> {
  static constexpr const char* name = "by_key_paths";
};

}  // namespace detail::by_key
ARCHPOLICY_DETAIL_END_NAMESPACE
