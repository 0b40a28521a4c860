#include <archpolicy/arch.hpp>

using namespace archpolicy;

ARCHPOLICY_HOST_DEVICE constexpr target hopper() { return {sm{90}, suffix::a}; }

constexpr optional_target parsed = parse_target("sm_90a");
static_assert(parsed && *parsed == hopper() && parsed->sm.number == 90 && parsed->suffix != suffix::f);
static_assert(hopper() != target{sm{90}, suffix::none} && hopper().sm == sm{90} && hopper().sm != sm{80});
static_assert(hopper().known() && hopper().runs_on(sm{90}) && is_known(known_sm(known_sm_count - 1)));
constexpr target_name name = hopper().name();
static_assert(name.c_str()[0] == 's');

// clang-format off
constexpr feature features[] = {
    feature::fp16_arith, feature::atomic_add_f64, feature::dp4a, feature::match_sync, feature::nanosleep,
    feature::mma_f16_m8n8k4, feature::mma_f16_m16n8k8, feature::ldmatrix, feature::tanh_approx, feature::bf16_fma,
    feature::mma_bf16, feature::mma_tf32, feature::mma_f64, feature::redux_int, feature::cp_async, feature::mbarrier,
    feature::l2_createpolicy, feature::mma_fp8, feature::cvt_fp8, feature::bf16_add, feature::stmatrix,
    feature::cp_async_bulk, feature::cp_async_bulk_tensor, feature::cp_async_bulk_multicast, feature::cluster_mapa,
    feature::elect_sync, feature::griddepcontrol, feature::atomic_128, feature::atomic_vec_f32, feature::wgmma,
    feature::setmaxnreg, feature::tensormap_replace, feature::packed_f32x2, feature::clusterlaunchcontrol,
    feature::ld_256, feature::st_bulk, feature::redux_f32, feature::tcgen05, feature::tcgen05_mma_i8,
    feature::cvt_e2m1, feature::cvt_stochastic, feature::mma_f8f6f4, feature::mma_block_scale,
    feature::mma_sparse_mxf4};
// clang-format on
static_assert(feature_count >= 44 && hopper().has(features[0]) && name_of(feature::wgmma)[0] == 'w');

constexpr limits most = limits_of(sm{90});
static_assert(most.max_threads_per_sm + most.max_blocks_per_sm + most.smem_per_sm + most.smem_per_block_optin +
                  most.reserved_smem_per_block + most.regs_per_sm + most.regs_per_block + most.max_regs_per_thread +
                  most.smem_granularity + most.reg_partitions >
              0);
static_assert(blocks_per_sm(hopper().limits(), max_threads_per_block) == 2);
static_assert(blocks_per_sm(hopper().portable_limits(), warp_size, 1024, 32) == 32);

constexpr image images[] = {cubin(hopper()), cubin(target{{80}}, target{{86}}), ptx(target{{80}})};
static_assert(images[1].kind == image_kind::cubin && images[1].marked != images[1].code && can_load(sm{86}, images[1]));
static_assert(images[2].kind == image_kind::ptx);
constexpr load_result loaded = image_for(sm{90}, images);
static_assert(loaded && loaded.outcome == load_outcome::native && loaded.index == 0);
static_assert(image_for(sm{90}, images, jit_mode::forced).outcome == load_outcome::jit);
static_assert(image_for(sm{120}, images, 3, jit_mode::disabled).outcome == load_outcome::jit_disabled);
static_assert(image_for(sm{75}, images, jit_mode::allowed).outcome == load_outcome::no_image);
