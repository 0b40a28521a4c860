// The route table: the lengths at which CUB's kernel takes a call, by call, class and target. It is plain C++17.
#pragma once

#include <initializer_list>
#include <string_view>

#include <archpolicy/arch.hpp>
#include <archpolicy/core/math.hpp>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {

inline constexpr long long Ki = 1 << 10;
inline constexpr long long Mi = 1 << 20;
inline constexpr long long no_end = 1LL << 62;

// CUB's kernel takes the counts of items in [from, to), and those below `below`. Ours takes the rest.
struct cub_lengths {
  long long from = no_end;
  long long to = no_end;
  long long below = 0;

  constexpr bool has(long long count) const {
    return is_all() || (below > 0 && count < below) || (from <= count && count < to);
  }
  constexpr bool is_none() const { return below == 0 && from >= to; }
  constexpr bool is_all() const { return from <= below && to == no_end; }
  constexpr cub_lengths and_all_from(long long count) const { return {detail::min_of(from, count), no_end, below}; }
};

inline constexpr cub_lengths never_cub{};
inline constexpr cub_lengths always_cub{0};

// The adapter of a call, in native/, gives its name and its class.
struct route_line {
  const char* call;
  const char* call_class;
  int sm;
  cub_lengths cub;
  const char* origin;
};

inline constexpr int any_sm = 0;
inline constexpr const char* on_h200 = "measured on an H200";
inline constexpr const char* by_balance = "derived from its better balance";
inline constexpr const char* for_results = "needed for stock's results";
inline constexpr const char* by_rule = "derived from the line for sm_90";

// clang-format off
inline constexpr route_line route_table[] = {
    // Computed items may take any time. CUB's kernel balances a long input of them better, and ours gains nothing on
    // the 16 KiB of accumulators that CUB's does in one block.
    {"reduce",        "pointer",           90, never_cub,                      on_h200},
    {"reduce",        "computed",          90, {4 * Mi, no_end, 4 * Ki + 1},   on_h200},
    {"reduce",        "wide computed",     90, {4 * Mi, no_end, 2 * Ki + 1},   on_h200},
    {"row_reduce",    "any",               90, never_cub,                      on_h200},
    {"arg_reduce",    "any",               90, never_cub,                      on_h200},
    // A program may specialise the functor, as CuPy does so that a NaN wins. Our kernel does not call it.
    {"arg_reduce",    "by functor",    any_sm, always_cub,                     for_results},

    // Past one tile, and until the ring has had many rounds, only a direct scan keeps its lead.
    {"scan",          "direct",            90, never_cub,                      on_h200},
    {"scan",          "wide",              90, {2 * Ki + 1, 8 * Mi},           on_h200},
    {"scan",          "iterator",          90, {4 * Ki + 1, 8 * Mi},           on_h200},
    {"scan",          "pointer",           90, {2 * Mi, 8 * Mi},               on_h200},

    // On long inputs CUB's kernels are the faster where items need no load, and at a reduce with few runs.
    {"select",        "by predicate",      90, never_cub,                      on_h200},
    {"select",        "plain",             90, never_cub,                      on_h200},
    {"select",        "iterator by flags", 90, {2 * Mi},                       on_h200},
    {"encode",        "pointer",           90, never_cub,                      on_h200},
    {"encode",        "iterator",          90, {2 * Mi},                       on_h200},
    {"reduce_by_key", "narrow",            90, {1 * Mi},                       on_h200},
    {"reduce_by_key", "wide",              90, {128 * Ki},                     on_h200},
    {"scan_by_key",   "narrow",            90, never_cub,                      on_h200},
    {"scan_by_key",   "narrow iterator",   90, {4 * Mi},                       on_h200},
    {"scan_by_key",   "wide",              90, {512 * Ki},                     on_h200},

    // Memory bounds a long sort. CUB's is ahead on pairs, unless ours can skip a digit of a 64-bit integer, and on
    // doubles that make only a few waves of our tiles.
    {"sort",          "keys",              90, never_cub,                      on_h200},
    {"sort",          "f64 keys",          90, {3 * Mi, 16 * Mi},              on_h200},
    {"sort",          "pairs",             90, {5 * Mi / 2},                   on_h200},
    {"sort",          "i64 pairs",         90, never_cub,                      on_h200},

    // The host sees only the count of segments, so these have no threshold.
    {"segment_reduce", "pointer", any_sm, never_cub, by_balance},
    {"segment_reduce", "iterator", any_sm, never_cub, by_balance},
    {"segment_reduce", "arg", any_sm, never_cub, by_balance},
    {"segment_scan", "pointer", any_sm, never_cub, by_balance},
    {"segment_scan", "iterator", any_sm, never_cub, by_balance},
    {"segment_sort",  "any",               90, never_cub,                      on_h200},
    {"segment_sort",  "any",           any_sm, never_cub,                      by_balance},
};
// clang-format on

// The index of a line, or -1.
constexpr int find_line(std::string_view call, std::string_view call_class, int sm) {
  int index = 0;
  for (const route_line& line : route_table) {
    if (line.sm == sm && call == line.call && call_class == line.call_class) return index;
    ++index;
  }
  return -1;
}

// The code of a target that Hopper can run was timed there, and was ahead of CUB's.
ARCHPOLICY_HOST_DEVICE constexpr bool has_timed_code(target t) { return target{t.sm}.runs_on({90}); }

// Other code keeps our kernel only for what one block holds, which saves it a launch.
inline constexpr int one_block_kib = 16;

// The line of a target. If the table has none, this is the one rule that derives it.
constexpr route_line line_for(const char* call, const char* call_class, long long item_bytes, target t) {
  for (const int sm : {t.sm.number, any_sm}) {
    if (const int index = find_line(call, call_class, sm); index >= 0) return route_table[index];
  }
  const int hopper = find_line(call, call_class, 90);
  if (hopper < 0) return {call, call_class, t.sm.number, always_cub, "it has no line"};
  cub_lengths cub = route_table[hopper].cub;
  // A long radix sort keeps up only where an SM holds two of its large tiles, of 65 KiB each.
  if (call == std::string_view("sort") && t.limits().smem_per_sm < 130 * Ki) cub = cub.and_all_from(5 * Mi / 2);
  if (!has_timed_code(t)) cub = cub.and_all_from(one_block_kib * Ki / item_bytes);
  return {call, call_class, t.sm.number, cub, by_rule};
}

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
