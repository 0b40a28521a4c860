// The table itself: a row an architecture, in ascending order.
#pragma once

#include <archpolicy/arch/feature.hpp>
#include <archpolicy/arch/limits.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace detail {

using feature_set = unsigned long long;
static_assert(feature_count <= 64, "feature_set needs more bits");

template <class... Features>
ARCHPOLICY_HOST_DEVICE constexpr feature_set set_of(Features... features) {
  return ((feature_set{1} << static_cast<int>(features)) | ...);
}

struct sm_row {
  int number;
  // Cubins and `f` code run on the later members of their group. A Tegra part is a group of its own: nothing promises
  // that its cubins run elsewhere, or others' on it. 10.1 and 11.0 are two names of one chip.
  int group;
  archpolicy::limits limits;
  feature_set plain;
  feature_set family;    // What the `f` target adds. Empty where there is no such target.
  feature_set specific;  // What the `a` target adds to that.
};

template <int Rows>
struct sm_rows {
  sm_row rows[Rows];

  ARCHPOLICY_HOST_DEVICE constexpr const sm_row* begin() const { return rows; }
  ARCHPOLICY_HOST_DEVICE constexpr const sm_row* end() const { return rows + Rows; }
};

ARCHPOLICY_DETAIL_CONSTEXPR auto make_sm_table() {
  using f = feature;
  constexpr auto isa53 = set_of(f::fp16_arith);
  constexpr auto isa60 = isa53 | set_of(f::atomic_add_f64);
  constexpr auto isa61 = isa60 | set_of(f::dp4a);
  constexpr auto isa70 = isa61 | set_of(f::match_sync, f::nanosleep, f::mma_f16_m8n8k4);
  constexpr auto isa75 =
      isa70 | set_of(f::mma_f16_m16n8k8, f::mma_i8_m8n8k16, f::ldmatrix, f::movmatrix, f::tanh_approx);
  constexpr auto isa80 = isa75 | set_of(f::bf16_fma, f::mma_f16_m16n8k16, f::mma_i8_m16n8k32, f::mma_bf16, f::mma_tf32,
                                        f::mma_f64, f::redux_int, f::cp_async, f::mbarrier, f::l2_createpolicy);
  constexpr auto isa89 = isa80 | set_of(f::mma_fp8, f::cvt_fp8);
  constexpr auto isa90 =
      isa89 | set_of(f::bf16_add, f::stmatrix, f::cp_async_bulk, f::cp_async_bulk_tensor, f::cp_async_bulk_multicast,
                     f::cluster_mapa, f::elect_sync, f::griddepcontrol, f::atomic_128, f::atomic_vec_f32);
  constexpr auto isa100 = isa90 | set_of(f::packed_f32x2, f::clusterlaunchcontrol, f::ld_256, f::st_bulk);
  constexpr auto hopper = set_of(f::wgmma, f::setmaxnreg, f::tensormap_replace);
  constexpr auto blackwell = set_of(f::setmaxnreg, f::tensormap_replace, f::cvt_e2m1);
  constexpr auto fam100 = blackwell | set_of(f::tcgen05, f::redux_f32);
  constexpr auto fam110 = blackwell | set_of(f::tcgen05);
  constexpr auto fam120 = blackwell | set_of(f::mma_f8f6f4, f::mma_block_scale);
  constexpr auto mma_i8 = set_of(f::tcgen05_mma_i8);
  constexpr auto cvt_rs = set_of(f::cvt_stochastic);
  constexpr auto sparse = set_of(f::mma_sparse_mxf4);

  // clang-format off
  constexpr sm_row rows[] = {
  //             threads blocks  shared memory         registers           granularity
  //  sm  group     /SM  /SM     /SM  /block  reserved /SM  /block /thread  smem regs  plain   f       a
    { 50,  50,    {2048, 32,  65536,  49152,    0, 65536, 65536, 255,      256, 4},    0,      0,      0},
    { 52,  50,    {2048, 32,  98304,  49152,    0, 65536, 65536, 255,      256, 4},    0,      0,      0},
    { 53,  53,    {2048, 32,  65536,  49152,    0, 65536, 32768, 255,      256, 4},    isa53,  0,      0},
    { 60,  60,    {2048, 32,  65536,  49152,    0, 65536, 65536, 255,      256, 2},    isa60,  0,      0},
    { 61,  60,    {2048, 32,  98304,  49152,    0, 65536, 65536, 255,      256, 4},    isa61,  0,      0},
    { 62,  62,    {2048, 32,  65536,  49152,    0, 65536, 32768, 255,      256, 4},    isa61,  0,      0},
    { 70,  70,    {2048, 32,  98304,  98304,    0, 65536, 65536, 255,      256, 4},    isa70,  0,      0},
    { 72,  72,    {2048, 32,  98304,  98304,    0, 65536, 65536, 255,      256, 4},    isa70,  0,      0},
    { 75,  70,    {1024, 16,  65536,  65536,    0, 65536, 65536, 255,      256, 4},    isa75,  0,      0},
    { 80,  80,    {2048, 32, 167936, 166912, 1024, 65536, 65536, 255,      128, 4},    isa80,  0,      0},
    { 86,  80,    {1536, 16, 102400, 101376, 1024, 65536, 65536, 255,      128, 4},    isa80,  0,      0},
    { 87,  87,    {1536, 16, 167936, 166912, 1024, 65536, 65536, 255,      128, 4},    isa80,  0,      0},
    { 88,  88,    {1536, 16, 102400, 101376, 1024, 65536, 65536, 255,      128, 4},    isa80,  0,      0},
    { 89,  80,    {1536, 24, 102400, 101376, 1024, 65536, 65536, 255,      128, 4},    isa89,  0,      0},
    { 90,  90,    {2048, 32, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa90,  0,      hopper},
    {100, 100,    {2048, 32, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa100, fam100, mma_i8 | cvt_rs},
    {101, 110,    {1536, 24, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa100, fam110, mma_i8},
    {103, 100,    {2048, 32, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa100, fam100, cvt_rs},
    {107, 100,    {1024, 16, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa100, fam100, cvt_rs},
    {110, 110,    {1536, 24, 233472, 232448, 1024, 65536, 65536, 255,      128, 4},    isa100, fam110, mma_i8},
    {120, 120,    {1536, 24, 102400, 101376, 1024, 65536, 65536, 255,      128, 4},    isa100, fam120, sparse},
    {121, 120,    {1536, 24, 102400, 101376, 1024, 65536, 65536, 255,      128, 4},    isa100, fam120, sparse},
  };
  // clang-format on

  sm_rows<sizeof(rows) / sizeof(rows[0])> table{};
  sm_row* next = table.rows;
  for (const sm_row& row : rows) *next++ = row;
  return table;
}

inline constexpr auto stored_sm_table = make_sm_table();

// Device code cannot read a constexpr array at namespace scope, so there it is a local copy.
#if ARCHPOLICY_DETAIL_PASS_SM == 0
ARCHPOLICY_HOST_DEVICE constexpr const auto& sm_table() { return stored_sm_table; }
#else
ARCHPOLICY_HOST_DEVICE constexpr auto sm_table() {
  constexpr auto copy = stored_sm_table;
  return copy;
}
#endif

// The row of an SM. One that the table lacks gets only what is promised: the plain features of the last SM before it,
// whose PTX it must run, the cubins of its major version, and capacities that no GPU since Turing falls below.
ARCHPOLICY_HOST_DEVICE constexpr sm_row row_of(sm gpu) {
  sm_row cautious{0, gpu.number / 10 * 10, {1024, 16, 65536, 49152, 1024, 65536, 65536, 255, 256, 4}, 0, 0, 0};
  for (const sm_row& row : sm_table()) {
    if (row.number == gpu.number) return row;
    if (row.number < gpu.number) cautious.plain = row.plain;
  }
  return cautious;
}

// The largest cluster that NVIDIA's tuning guides promise on a GPU that has clusters. Eight is the portable size.
ARCHPOLICY_HOST_DEVICE constexpr int largest_cluster_of(sm gpu) {
  const int group = row_of(gpu).group;
  return group == 90 || group == 100 ? 16 : 8;
}

// Whether two numbers name one chip.
ARCHPOLICY_HOST_DEVICE constexpr bool same_chip(sm code, sm gpu) {
  return code == gpu || (code == sm{101} && gpu == sm{110});
}

// Whether `gpu` is `code` or a later member of its group.
ARCHPOLICY_HOST_DEVICE constexpr bool in_group(sm code, sm gpu) {
  return code.number <= gpu.number && row_of(code).group == row_of(gpu).group;
}

}  // namespace detail
ARCHPOLICY_DETAIL_END_NAMESPACE
