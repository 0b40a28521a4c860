// Policies that no CUB has, and that differ from target to target.
#pragma once

#include <archpolicy/cub.cuh>

namespace test {

namespace thrust_functors = archpolicy::cub_detail::thrust_functors;

struct witness {
  // check_ptx.cmake and link_part.cu expect these.
  __host__ __device__ static constexpr int threads(archpolicy::target t) {
    return t.has(archpolicy::feature::wgmma) ? 352 : t.has(archpolicy::feature::cluster_mapa) ? 160 : 224;
  }

  template <class T>
  __host__ __device__ static constexpr archpolicy::tuned::reduce_policy reduce(archpolicy::target t) {
    return {threads(t), 6, 2};
  }
  template <class T>
  __host__ __device__ static constexpr archpolicy::tuned::reduce_policy arg_reduce(archpolicy::target t) {
    return {threads(t), 3, 1};
  }
  template <class T>
  __host__ __device__ static constexpr archpolicy::tuned::scan_policy scan(archpolicy::target t) {
    return {threads(t), 3};
  }
  template <class Key, class Value>
  __host__ __device__ static constexpr archpolicy::tuned::sort_policy sort(archpolicy::target t) {
    return {threads(t), 3};
  }
};

using witnessed = archpolicy::tuned::with<witness>;

}  // namespace test
