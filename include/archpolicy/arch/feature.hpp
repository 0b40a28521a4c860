// The instruction set features that the table records.
#pragma once

#include <archpolicy/core/compiler.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// A group of PTX instructions. A target has one if ptxas accepts it there, which does not say that it is fast.
enum class feature {
  fp16_arith,               ///< add.f16
  atomic_add_f64,           ///< atom.add.f64
  dp4a,                     ///< dp4a
  match_sync,               ///< match.sync
  nanosleep,                ///< nanosleep
  mma_f16_m8n8k4,           ///< mma.m8n8k4 on f16
  mma_f16_m16n8k8,          ///< mma.m16n8k8 on f16
  mma_i8_m8n8k16,           ///< mma.m8n8k16 on s8 and u8
  ldmatrix,                 ///< ldmatrix
  movmatrix,                ///< movmatrix
  tanh_approx,              ///< tanh.approx
  bf16_fma,                 ///< fma.bf16
  mma_f16_m16n8k16,         ///< mma.m16n8k16 on f16
  mma_i8_m16n8k32,          ///< mma.m16n8k32 and mma.m16n8k16 on s8 and u8
  mma_bf16,                 ///< mma on bf16
  mma_tf32,                 ///< mma on tf32
  mma_f64,                  ///< mma on f64
  redux_int,                ///< redux.sync on 32-bit integers
  cp_async,                 ///< cp.async
  mbarrier,                 ///< mbarrier
  l2_createpolicy,          ///< createpolicy
  mma_fp8,                  ///< mma on e4m3 and e5m2
  cvt_fp8,                  ///< cvt to e4m3x2 and e5m2x2
  bf16_add,                 ///< add.bf16
  stmatrix,                 ///< stmatrix
  cp_async_bulk,            ///< cp.async.bulk
  cp_async_bulk_tensor,     ///< cp.async.bulk.tensor
  cp_async_bulk_multicast,  ///< cp.async.bulk with .multicast::cluster
  cluster_mapa,             ///< mapa: clusters and distributed shared memory
  elect_sync,               ///< elect.sync
  griddepcontrol,           ///< griddepcontrol: programmatic dependent launch
  atomic_128,               ///< atom on b128
  atomic_vec_f32,           ///< atom.add on vectors of f32
  wgmma,                    ///< wgmma
  setmaxnreg,               ///< setmaxnreg
  tensormap_replace,        ///< tensormap.replace
  packed_f32x2,             ///< add, mul and fma on f32x2
  clusterlaunchcontrol,     ///< clusterlaunchcontrol
  ld_256,                   ///< 256-bit ld.global
  st_bulk,                  ///< st.bulk
  redux_f32,                ///< redux.sync on f32
  tcgen05,                  ///< tcgen05
  tcgen05_mma_i8,           ///< tcgen05.mma.kind::i8
  cvt_e2m1,                 ///< cvt to e2m1x2
  cvt_stochastic,           ///< cvt.rs
  mma_f8f6f4,               ///< mma.kind::f8f6f4
  mma_block_scale,          ///< mma with .block_scale
  mma_sparse_mxf4,          ///< mma.sp.kind::mxf4
};

/// The features are numbered from 0 to `feature_count - 1`.
inline constexpr int feature_count = static_cast<int>(feature::mma_sparse_mxf4) + 1;

/// The feature's name as the enumerator spells it.
ARCHPOLICY_HOST_DEVICE constexpr const char* name_of(feature f) {
  // clang-format off
  constexpr const char* names[] = {
      "fp16_arith", "atomic_add_f64", "dp4a", "match_sync", "nanosleep", "mma_f16_m8n8k4", "mma_f16_m16n8k8",
      "mma_i8_m8n8k16", "ldmatrix", "movmatrix", "tanh_approx", "bf16_fma", "mma_f16_m16n8k16", "mma_i8_m16n8k32",
      "mma_bf16", "mma_tf32", "mma_f64", "redux_int", "cp_async", "mbarrier", "l2_createpolicy", "mma_fp8", "cvt_fp8",
      "bf16_add", "stmatrix", "cp_async_bulk", "cp_async_bulk_tensor", "cp_async_bulk_multicast", "cluster_mapa",
      "elect_sync", "griddepcontrol", "atomic_128", "atomic_vec_f32", "wgmma", "setmaxnreg", "tensormap_replace",
      "packed_f32x2", "clusterlaunchcontrol", "ld_256", "st_bulk", "redux_f32", "tcgen05", "tcgen05_mma_i8", "cvt_e2m1",
      "cvt_stochastic", "mma_f8f6f4", "mma_block_scale", "mma_sparse_mxf4"};
  // clang-format on
  static_assert(sizeof(names) / sizeof(names[0]) == feature_count);
  return names[static_cast<int>(f)];
}

ARCHPOLICY_DETAIL_END_NAMESPACE
