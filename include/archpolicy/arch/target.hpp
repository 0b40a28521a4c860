// A compilation target, and what the table says of it.
#pragma once

#include <archpolicy/arch/table.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE

/// Whether the table has a row for this SM. Any other works too, with cautious values.
ARCHPOLICY_HOST_DEVICE constexpr bool is_known(sm gpu) { return detail::row_of(gpu).number != 0; }

/// The capacities of this SM.
ARCHPOLICY_HOST_DEVICE constexpr limits limits_of(sm gpu) { return detail::row_of(gpu).limits; }

/// The SMs of the table are `known_sm(0)` to `known_sm(known_sm_count - 1)`, in ascending order.
inline constexpr int known_sm_count = sizeof(detail::sm_table()) / sizeof(detail::sm_row);
ARCHPOLICY_HOST_DEVICE constexpr sm known_sm(int index) { return sm{detail::sm_table().rows[index].number}; }

/// A target's suffix: `f` code runs on the later GPUs of its family, `a` code on one compute capability only.
enum class suffix { none, f, a };

/// A target's name, such as "sm_90a".
struct target_name {
  char chars[16];

  ARCHPOLICY_HOST_DEVICE constexpr const char* c_str() const { return chars; }
};

/// What code is compiled for. It decides the instructions; the capacities belong to the GPU that loads the code.
struct target {
  archpolicy::sm sm;
  archpolicy::suffix suffix = archpolicy::suffix::none;

  /// Whether code for this target may use the feature.
  ARCHPOLICY_HOST_DEVICE constexpr bool has(feature f) const {
    const detail::sm_row row = detail::row_of(sm);
    detail::feature_set features = row.plain;
    if (suffix != archpolicy::suffix::none) features |= row.family;
    if (suffix == archpolicy::suffix::a) features |= row.specific;
    return (features & detail::set_of(f)) != 0;
  }

  /// Whether the table has this target: it has the SM, and the SM has the suffix.
  ARCHPOLICY_HOST_DEVICE constexpr bool known() const {
    const detail::sm_row row = detail::row_of(sm);
    if (suffix == archpolicy::suffix::f) return row.family != 0;
    if (suffix == archpolicy::suffix::a) return (row.family | row.specific) != 0;
    return row.number != 0;
  }

  /// Whether this target's code can run on the GPU, as a cubin or through its PTX.
  ARCHPOLICY_HOST_DEVICE constexpr bool runs_on(archpolicy::sm gpu) const {
    if (suffix == archpolicy::suffix::a) return detail::same_chip(sm, gpu);
    if (suffix == archpolicy::suffix::f) return detail::in_group(sm, gpu);
    return sm.number <= gpu.number;
  }

  /// The capacities of the target's own SM.
  ARCHPOLICY_HOST_DEVICE constexpr archpolicy::limits limits() const { return limits_of(sm); }

  /// The least capacities, and greatest overheads, over the known GPUs that can run this target's code.
  ARCHPOLICY_HOST_DEVICE constexpr archpolicy::limits portable_limits() const {
    using all = archpolicy::limits;
    using field_of = int all::*;
    constexpr field_of capacities[] = {&all::max_threads_per_sm,   &all::max_blocks_per_sm, &all::smem_per_sm,
                                       &all::smem_per_block_optin, &all::regs_per_sm,       &all::regs_per_block,
                                       &all::max_regs_per_thread};
    constexpr field_of overheads[] = {&all::reserved_smem_per_block, &all::smem_granularity, &all::reg_partitions};
    all worst = limits();
    for (const detail::sm_row& row : detail::sm_table()) {
      if (!runs_on({row.number})) continue;
      for (const auto field : capacities) {
        if (row.limits.*field < worst.*field) worst.*field = row.limits.*field;
      }
      for (const auto field : overheads) {
        if (row.limits.*field > worst.*field) worst.*field = row.limits.*field;
      }
    }
    return worst;
  }

  /// The name that nvcc uses.
  ARCHPOLICY_HOST_DEVICE constexpr target_name name() const {
    target_name result{"sm_"};
    int end = 4;
    for (int rest = sm.number; rest >= 10; rest /= 10) ++end;
    for (int at = end, rest = sm.number; at > 3; rest /= 10) result.chars[--at] = static_cast<char>('0' + rest % 10);
    if (suffix != archpolicy::suffix::none) result.chars[end] = suffix == archpolicy::suffix::a ? 'a' : 'f';
    return result;
  }

  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator==(target a, target b) {
    return a.sm == b.sm && a.suffix == b.suffix;
  }
  ARCHPOLICY_HOST_DEVICE friend constexpr bool operator!=(target a, target b) { return !(a == b); }
};

ARCHPOLICY_DETAIL_END_NAMESPACE
