// An instruction of each feature, for ptxas to accept or refuse.
#pragma once

#include <archpolicy/arch.hpp>

namespace test {

struct instruction {
  archpolicy::feature feature;
  int since_ptx;  // The PTX ISA version that introduced it, times ten, where that is after 7.8.
  const char* text;
};

// The registers that the instructions use. `r9` and `a9` hold addresses.
inline constexpr const char* registers =
    ".reg .b8 c<2>; .reg .b16 h<4>; .reg .b32 r<16>; .reg .b64 a<16>; .reg .f32 f<8>; .reg .f64 d<4>;"
    ".reg .pred p;";

using f = archpolicy::feature;

// clang-format off
inline constexpr instruction instructions[] = {
    {f::fp16_arith, 0, "add.f16 h0, h1, h2;"},
    {f::atomic_add_f64, 0, "atom.global.add.f64 d0, [a9], d1;"},
    {f::dp4a, 0, "dp4a.u32.u32 r0, r1, r2, r3;"},
    {f::match_sync, 0, "match.any.sync.b32 r0, r1, -1;"},
    {f::nanosleep, 0, "nanosleep.u32 r0;"},
    {f::mma_f16_m8n8k4, 0, "mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 "
                           "{r0, r1, r2, r3}, {r4, r5}, {r6, r7}, {r0, r1, r2, r3};"},
    {f::mma_f16_m16n8k8, 0, "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r0, r1}, {r2, r3}, {r4}, {r0, r1};"},
    {f::mma_i8_m8n8k16, 0, "mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {r0, r1}, {r2}, {r3}, {r0, r1};"},
    {f::ldmatrix, 0, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {r0}, [r9];"},
    {f::movmatrix, 0, "movmatrix.sync.aligned.m8n8.trans.b16 r0, r1;"},
    {f::tanh_approx, 0, "tanh.approx.f32 f0, f1;"},
    {f::bf16_fma, 0, "fma.rn.bf16 h0, h1, h2, h3;"},
    {f::mma_f16_m16n8k16, 0, "mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                             "{f0, f1, f2, f3}, {r0, r1, r2, r3}, {r4, r5}, {f0, f1, f2, f3};"},
    {f::mma_i8_m16n8k32, 0, "mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
                            "{r0, r1, r2, r3}, {r4, r5, r6, r7}, {r8, r10}, {r0, r1, r2, r3};"
                            "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 "
                            "{r0, r1, r2, r3}, {r4, r5}, {r8}, {r0, r1, r2, r3};"},
    {f::mma_bf16, 0, "mma.sync.aligned.m16n8k8.row.col.f32.bf16.bf16.f32 "
                     "{f0, f1, f2, f3}, {r0, r1}, {r2}, {f0, f1, f2, f3};"},
    {f::mma_tf32, 0, "mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 "
                     "{f0, f1, f2, f3}, {r0, r1}, {r2}, {f0, f1, f2, f3};"},
    {f::mma_f64, 0, "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {d0, d1}, {d2}, {d3}, {d0, d1};"},
    {f::redux_int, 0, "redux.sync.add.s32 r0, r1, -1;"},
    {f::cp_async, 0, "cp.async.ca.shared.global [r9], [a9], 16;"},
    {f::mbarrier, 0, "mbarrier.init.shared.b64 [r9], 1;"},
    {f::l2_createpolicy, 0, "createpolicy.fractional.L2::evict_last.b64 a0, 1.0;"},
    {f::mma_fp8, 84, "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e4m3.f32 "
                     "{f0, f1, f2, f3}, {r0, r1, r2, r3}, {r4, r5}, {f0, f1, f2, f3};"},
    {f::cvt_fp8, 81, "cvt.rn.satfinite.e4m3x2.f32 h0, f0, f1;"},
    {f::bf16_add, 0, "add.rn.bf16 h0, h1, h2;"},
    {f::stmatrix, 0, "stmatrix.sync.aligned.m8n8.x1.shared.b16 [r9], {r0};"},
    {f::cp_async_bulk, 80, "cp.async.bulk.global.shared::cta.bulk_group [a9], [r9], 16;"},
    {f::cp_async_bulk_tensor, 80, "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [a9, {r0}], [r9];"},
    {f::cp_async_bulk_multicast, 80, "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
                                     ".multicast::cluster [r9], [a9], 16, [r9], h0;"},
    {f::cluster_mapa, 0, "mapa.shared::cluster.u32 r0, r9, r1;"},
    {f::elect_sync, 80, "elect.sync r0|p, -1;"},
    {f::griddepcontrol, 0, "griddepcontrol.wait;"},
    {f::atomic_128, 83, "{ .reg .b128 q<2>; atom.global.exch.b128 q0, [a9], q1; }"},
    {f::atomic_vec_f32, 81, "atom.global.add.v2.f32 {f0, f1}, [a9], {f2, f3};"},
    {f::wgmma, 80, "wgmma.fence.sync.aligned;"},
    {f::setmaxnreg, 80, "setmaxnreg.dec.sync.aligned.u32 40;"},
    {f::tensormap_replace, 83, "tensormap.replace.tile.global_address.global.b1024.b64 [a9], a0;"},
    {f::packed_f32x2, 86, "add.f32x2 a0, a1, a2;"},
    {f::clusterlaunchcontrol, 86, "clusterlaunchcontrol.try_cancel.async.shared::cta.mbarrier::complete_tx::bytes.b128 "
                                  "[r9], [r9];"},
    {f::ld_256, 88, "ld.global.v4.b64 {a0, a1, a2, a3}, [a9];"},
    {f::st_bulk, 86, "st.bulk.weak.shared::cta [r9], 64, 0;"},
    {f::redux_f32, 86, "redux.sync.max.f32 f0, f1, -1;"},
    {f::tcgen05, 86, "tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"},
    {f::tcgen05_mma_i8, 86, "tcgen05.mma.cta_group::1.kind::i8 [r9], a0, a1, r0, p;"},
    {f::cvt_e2m1, 86, "cvt.rn.satfinite.e2m1x2.f32 c0, f0, f1;"},
    {f::cvt_stochastic, 87, "cvt.rs.f16x2.f32 r0, f0, f1, r1;"},
    {f::mma_f8f6f4, 87, "mma.sync.aligned.m16n8k32.row.col.kind::f8f6f4.f32.e3m2.e2m3.f32 "
                        "{f0, f1, f2, f3}, {r0, r1, r2, r3}, {r4, r5}, {f0, f1, f2, f3};"},
    {f::mma_block_scale, 87, "mma.sync.aligned.m16n8k32.row.col.kind::mxf8f6f4.block_scale.scale_vec::1X"
                             ".f32.e4m3.e4m3.f32.ue8m0 {f0, f1, f2, f3}, {r0, r1, r2, r3}, {r4, r5}, {f0, f1, f2, f3}, "
                             "r6, {0, 0}, r7, {0, 0};"},
    {f::mma_sparse_mxf4, 87, "mma.sp::ordered_metadata.sync.aligned.m16n8k128.row.col.kind::mxf4.block_scale"
                             ".f32.e2m1.e2m1.f32.ue8m0 {f0, f1, f2, f3}, {r0, r1, r2, r3}, {r4, r5, r6, r7}, "
                             "{f0, f1, f2, f3}, r8, 0, r10, {0, 0}, r11, {0, 0};"},
};
// clang-format on

static_assert(sizeof(instructions) / sizeof(instruction) == archpolicy::feature_count, "a feature lacks a witness");

}  // namespace test
