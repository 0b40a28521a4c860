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

  constexpr cub_lengths without_those_below(long long count) const {
    if (below > count) return {count, from < to ? to : below};
    return {detail::max_of(from, count), to};
  }

  // The lengths of both, and those between their two ranges.
  constexpr cub_lengths widened_by(const cub_lengths& other) const {
    const long long end = from >= to ? other.to : other.from >= other.to ? to : detail::max_of(to, other.to);
    return {detail::min_of(from, other.from), end, detail::max_of(below, other.below)};
  }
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
inline constexpr const char* as_t4 = "emulated as a T4";
inline constexpr const char* as_a100 = "emulated as an A100";
inline constexpr const char* as_a10 = "emulated as an A10";
inline constexpr const char* as_rtx4090 = "emulated as an RTX 4090";
inline constexpr const char* for_results = "needed for stock's results";

// `bench_sweep_routes` prints the lines that have no comment. Some give CUB more than it printed, where another seed
// lost. Those of top-k are set by hand. A class that a timed target lacks here is CUB's.
inline constexpr route_line route_table[] = {
    // A program may specialise the functor, as CuPy does so that a NaN wins. Our kernel does not call it.
    {"arg_reduce", "by functor", any_sm, always_cub, for_results},

    // Where a Thrust call returns a count or an index, our kernel also saves the host a copy and a wait, or 15 us. At
    // the lengths that are ours here, the worst such kernel was about that far behind. They outrank the call's own
    // line.
    {"fetch", "any", 90, {2 * Mi}, on_h200},
    {"fetch", "any", 75, always_cub, as_t4},
    {"fetch", "any", 80, {1 * Mi}, as_a100},
    {"fetch", "any", 86, {512 * Ki}, as_a10},
    {"fetch", "any", 89, {512 * Ki}, as_rtx4090},

    {"reduce", "computed", 90, {2 * Mi, 8 * Mi, 512}, on_h200},
    {"reduce", "pointer", 90, {no_end, no_end, 1 * Ki}, on_h200},
    {"reduce", "wide computed", 90, {4 * Mi, no_end, 512}, on_h200},
    {"row_reduce", "any", 90, {no_end, no_end, 32}, on_h200},
    {"arg_reduce", "any", 90, {no_end, no_end, 512}, on_h200},
    {"scan", "direct", 90, {8 * Ki, 32 * Ki}, on_h200},
    {"scan", "iterator", 90, {4 * Ki, 16 * Mi}, on_h200},
    {"scan", "large direct", 90, never_cub, on_h200},
    {"scan", "narrow direct", 90, {16 * Ki, 512 * Ki, 128}, on_h200},
    {"scan", "pointer", 90, {4 * Ki, 8 * Mi}, on_h200},
    {"scan", "wide", 90, {2 * Ki, 2 * Mi}, on_h200},
    {"scan", "wide direct", 90, {1 * Mi, 4 * Mi}, on_h200},
    {"select", "by predicate", 90, {no_end, no_end, 4 * Mi}, on_h200},
    {"select", "iterator by flags", 90, {8 * Ki}, on_h200},
    {"select", "plain", 90, {16 * Ki, 2 * Mi}, on_h200},
    {"encode", "iterator", 90, {8 * Ki}, on_h200},
    {"encode", "pointer", 90, {8 * Ki, 4 * Mi}, on_h200},
    {"reduce_by_key", "narrow", 90, {8 * Ki}, on_h200},
    {"reduce_by_key", "wide", 90, {128 * Ki}, on_h200},
    {"scan_by_key", "narrow", 90, {4 * Ki}, on_h200},
    {"scan_by_key", "narrow iterator", 90, {2 * Ki}, on_h200},
    {"scan_by_key", "wide", 90, {1 * Ki}, on_h200},
    // The ends of this line and of that for pairs are from `bench_sort`, which has more types and longer arrays.
    {"sort", "f64 keys", 90, never_cub, on_h200},
    {"sort", "f64 pairs", 90, {5 * Mi / 2, 3 * Mi}, on_h200},
    {"sort", "i64 pairs", 90, never_cub, on_h200},
    {"sort", "keys", 90, never_cub, on_h200},
    {"sort", "pairs", 90, {5 * Mi / 2}, on_h200},
    {"merge_sort", "compared", 90, {no_end, no_end, 4 * Mi}, on_h200},
    {"merge_sort", "integers", 90, {no_end, no_end, 4 * Mi}, on_h200},
    {"merge_sort", "large values", 90, {no_end, no_end, 512 * Ki}, on_h200},
    {"merge_sort", "narrow", 90, always_cub, on_h200},
    {"merge_sort", "with a pointer", 90, always_cub, on_h200},
    {"zipped_sort", "any", 90, never_cub, on_h200},
    {"segment_reduce", "arg", 90, {no_end, no_end, 32 * Ki}, on_h200},
    {"segment_reduce", "float", 90, never_cub, on_h200},
    {"segment_reduce", "float iterator", 90, always_cub, on_h200},
    {"segment_reduce", "int", 90, {no_end, no_end, 16 * Ki}, on_h200},
    {"segment_reduce", "int iterator", 90, {no_end, no_end, 64 * Ki}, on_h200},
    {"segment_scan", "float", 90, never_cub, on_h200},
    {"segment_scan", "int", 90, {16, 8 * Ki}, on_h200},
    {"segment_scan", "int iterator", 90, {no_end, no_end, 8 * Ki}, on_h200},
    {"segment_sort", "plain", 90, {8 * Ki, 256 * Ki, 256}, on_h200},
    {"segment_sort", "radix", 90, never_cub, on_h200},
    {"topk", "4 bytes", 90, {8 * Ki, 256 * Ki}, on_h200},

    {"reduce", "computed", 75, {no_end, no_end, 4 * Ki}, as_t4},
    {"reduce", "pointer", 75, {no_end, no_end, 512}, as_t4},
    {"reduce", "wide computed", 75, {4 * Mi, no_end, 256}, as_t4},
    {"row_reduce", "any", 75, {no_end, no_end, 32}, as_t4},
    {"arg_reduce", "any", 75, {8 * Ki, no_end, 1 * Ki}, as_t4},
    {"scan", "direct", 75, {256 * Ki}, as_t4},
    {"scan", "iterator", 75, {2 * Ki}, as_t4},
    {"scan", "large direct", 75, {512}, as_t4},
    {"scan", "narrow direct", 75, {8 * Ki, 32 * Ki}, as_t4},
    {"scan", "pointer", 75, {2 * Ki}, as_t4},
    {"scan", "wide", 75, {1 * Ki}, as_t4},
    {"scan", "wide direct", 75, {2 * Ki}, as_t4},
    {"select", "by predicate", 75, always_cub, as_t4},
    {"select", "iterator by flags", 75, {128 * Ki}, as_t4},
    {"select", "plain", 75, {8 * Ki}, as_t4},
    {"encode", "iterator", 75, {64 * Ki}, as_t4},
    {"encode", "pointer", 75, {8 * Ki}, as_t4},
    {"reduce_by_key", "narrow", 75, {4 * Ki}, as_t4},
    {"reduce_by_key", "wide", 75, {2 * Ki}, as_t4},
    {"scan_by_key", "narrow", 75, {32 * Ki}, as_t4},
    {"scan_by_key", "narrow iterator", 75, {32 * Ki}, as_t4},
    {"scan_by_key", "wide", 75, {1 * Ki}, as_t4},
    {"sort", "f64 keys", 75, never_cub, as_t4},
    {"sort", "f64 pairs", 75, {2 * Ki, 4 * Ki}, as_t4},
    {"sort", "i64 pairs", 75, never_cub, as_t4},
    {"sort", "keys", 75, {2 * Ki, 8 * Ki}, as_t4},
    {"sort", "pairs", 75, {2 * Ki, 4 * Ki}, as_t4},
    {"merge_sort", "large values", 75, {no_end, no_end, 512 * Ki}, as_t4},
    {"zipped_sort", "any", 75, never_cub, as_t4},
    {"segment_reduce", "arg", 75, {no_end, no_end, 4 * Ki}, as_t4},
    {"segment_reduce", "float", 75, never_cub, as_t4},
    {"segment_reduce", "float iterator", 75, always_cub, as_t4},
    {"segment_reduce", "int", 75, {no_end, no_end, 4 * Ki}, as_t4},
    {"segment_reduce", "int iterator", 75, {no_end, no_end, 4 * Ki}, as_t4},
    {"segment_scan", "float", 75, always_cub, as_t4},
    {"segment_scan", "float iterator", 75, always_cub, as_t4},
    {"segment_scan", "int", 75, {64, 8 * Ki}, as_t4},
    {"segment_scan", "int iterator", 75, {no_end, no_end, 16 * Ki}, as_t4},
    {"segment_sort", "plain", 75, {no_end, no_end, 512 * Ki}, as_t4},
    {"segment_sort", "radix", 75, never_cub, as_t4},
    {"topk", "4 bytes", 75, {8 * Ki, 256 * Ki}, as_t4},

    {"reduce", "computed", 80, {1 * Mi, no_end, 512}, as_a100},
    {"reduce", "pointer", 80, {64 * Ki, 32 * Mi, 512}, as_a100},
    {"reduce", "wide computed", 80, {256 * Ki, no_end, 512}, as_a100},
    {"row_reduce", "any", 80, {128 * Ki, 256 * Ki, 32}, as_a100},
    {"arg_reduce", "any", 80, {8 * Ki, no_end, 1 * Ki}, as_a100},
    {"scan", "direct", 80, never_cub, as_a100},
    {"scan", "iterator", 80, {4 * Ki}, as_a100},
    {"scan", "large direct", 80, never_cub, as_a100},
    {"scan", "narrow direct", 80, {32 * Ki, 64 * Ki}, as_a100},
    {"scan", "pointer", 80, {4 * Ki, 128 * Ki}, as_a100},
    {"scan", "wide", 80, {2 * Ki, 512 * Ki}, as_a100},
    {"scan", "wide direct", 80, {256 * Ki, 8 * Mi}, as_a100},
    {"select", "by predicate", 80, {no_end, no_end, 8 * Mi}, as_a100},
    {"select", "iterator by flags", 80, never_cub, as_a100},
    {"select", "plain", 80, never_cub, as_a100},
    {"encode", "iterator", 80, {32 * Ki}, as_a100},
    {"encode", "pointer", 80, {16 * Ki, 8 * Mi}, as_a100},
    {"reduce_by_key", "narrow", 80, {64 * Ki}, as_a100},
    {"reduce_by_key", "wide", 80, {1 * Ki}, as_a100},
    {"scan_by_key", "narrow", 80, {256 * Ki}, as_a100},
    {"scan_by_key", "narrow iterator", 80, {256 * Ki}, as_a100},
    {"scan_by_key", "wide", 80, {64 * Ki}, as_a100},
    {"sort", "f64 keys", 80, never_cub, as_a100},
    {"sort", "f64 pairs", 80, {2 * Ki, 8 * Ki}, as_a100},
    {"sort", "i64 pairs", 80, never_cub, as_a100},
    {"sort", "keys", 80, {2 * Ki, 5 * Ki}, as_a100},
    {"sort", "pairs", 80, {2 * Ki, 8 * Ki}, as_a100},
    {"merge_sort", "compared", 80, {no_end, no_end, 4 * Mi}, as_a100},
    {"merge_sort", "integers", 80, {no_end, no_end, 4 * Mi}, as_a100},
    {"merge_sort", "large values", 80, {no_end, no_end, 512 * Ki}, as_a100},
    // Here and on the A10, positions do not pay at the short lengths where the pairs are CUB's.
    {"zipped_sort", "any", 80, {2 * Ki, 8 * Ki}, as_a100},
    {"segment_reduce", "arg", 80, {no_end, no_end, 4 * Ki}, as_a100},
    {"segment_reduce", "float", 80, never_cub, as_a100},
    {"segment_reduce", "float iterator", 80, always_cub, as_a100},
    {"segment_reduce", "int", 80, {no_end, no_end, 4 * Ki}, as_a100},
    {"segment_reduce", "int iterator", 80, {no_end, no_end, 64 * Ki}, as_a100},
    {"segment_scan", "float", 80, never_cub, as_a100},
    {"segment_scan", "float iterator", 80, always_cub, as_a100},
    {"segment_scan", "int", 80, {64, 4 * Ki}, as_a100},
    {"segment_scan", "int iterator", 80, {no_end, no_end, 8 * Ki}, as_a100},
    {"segment_sort", "plain", 80, {8 * Ki, 128 * Ki, 256}, as_a100},
    {"segment_sort", "radix", 80, never_cub, as_a100},
    {"topk", "4 bytes", 80, {8 * Ki, 256 * Ki}, as_a100},

    {"reduce", "computed", 86, {1 * Mi, 16 * Mi, 512}, as_a10},
    {"reduce", "pointer", 86, {64 * Ki, 256 * Ki, 512}, as_a10},
    {"reduce", "wide computed", 86, {512 * Ki, no_end, 512}, as_a10},
    {"row_reduce", "any", 86, {no_end, no_end, 32}, as_a10},
    {"arg_reduce", "any", 86, {8 * Ki, no_end, 512}, as_a10},
    {"scan", "direct", 86, {256 * Ki, 16 * Mi}, as_a10},
    {"scan", "iterator", 86, {4 * Ki}, as_a10},
    {"scan", "large direct", 86, {8 * Mi}, as_a10},
    {"scan", "narrow direct", 86, never_cub, as_a10},
    {"scan", "pointer", 86, {4 * Ki}, as_a10},
    {"scan", "wide", 86, {2 * Ki, 4 * Mi}, as_a10},
    {"scan", "wide direct", 86, {8 * Ki}, as_a10},
    {"select", "by predicate", 86, always_cub, as_a10},
    {"select", "iterator by flags", 86, {512 * Ki}, as_a10},
    {"select", "plain", 86, {8 * Ki, 32 * Mi}, as_a10},
    {"encode", "iterator", 86, {16 * Ki}, as_a10},
    {"encode", "pointer", 86, {16 * Ki}, as_a10},
    {"reduce_by_key", "narrow", 86, {4 * Ki}, as_a10},
    {"reduce_by_key", "wide", 86, {2 * Ki}, as_a10},
    {"scan_by_key", "narrow", 86, {128 * Ki}, as_a10},
    {"scan_by_key", "narrow iterator", 86, {16 * Ki}, as_a10},
    {"scan_by_key", "wide", 86, {16 * Ki}, as_a10},
    {"sort", "f64 keys", 86, {8 * Mi}, as_a10},
    {"sort", "f64 pairs", 86, {8 * Mi, no_end, 8 * Ki}, as_a10},
    {"sort", "i64 pairs", 86, never_cub, as_a10},
    {"sort", "keys", 86, {2 * Ki, 5 * Ki}, as_a10},
    {"sort", "pairs", 86, {8 * Mi, no_end, 8 * Ki}, as_a10},
    {"merge_sort", "compared", 86, {no_end, no_end, 16 * Mi}, as_a10},
    {"merge_sort", "integers", 86, {no_end, no_end, 4 * Mi}, as_a10},
    {"merge_sort", "large values", 86, {no_end, no_end, 512 * Ki}, as_a10},
    {"zipped_sort", "any", 86, {no_end, no_end, 8 * Ki}, as_a10},
    {"segment_reduce", "arg", 86, {no_end, no_end, 4 * Ki}, as_a10},
    {"segment_reduce", "float", 86, never_cub, as_a10},
    {"segment_reduce", "float iterator", 86, always_cub, as_a10},
    {"segment_reduce", "int", 86, {no_end, no_end, 4 * Ki}, as_a10},
    {"segment_reduce", "int iterator", 86, {32 * Ki, 64 * Ki, 4 * Ki}, as_a10},
    {"segment_scan", "float", 86, never_cub, as_a10},
    {"segment_scan", "float iterator", 86, always_cub, as_a10},
    {"segment_scan", "int", 86, {2 * Ki, 4 * Ki}, as_a10},
    {"segment_scan", "int iterator", 86, {no_end, no_end, 8 * Ki}, as_a10},
    {"segment_sort", "plain", 86, {4 * Ki, 128 * Ki, 256}, as_a10},
    {"segment_sort", "radix", 86, never_cub, as_a10},
    {"topk", "4 bytes", 86, {8 * Ki, 256 * Ki}, as_a10},

    {"reduce", "computed", 89, {4 * Mi, no_end, 512}, as_rtx4090},
    {"reduce", "pointer", 89, {64 * Ki, 256 * Ki, 512}, as_rtx4090},
    {"reduce", "wide computed", 89, {256 * Ki, no_end, 512}, as_rtx4090},
    {"row_reduce", "any", 89, {no_end, no_end, 32}, as_rtx4090},
    {"arg_reduce", "any", 89, {32 * Ki, 2 * Mi, 1 * Ki}, as_rtx4090},
    {"scan", "direct", 89, {256 * Ki, 8 * Mi}, as_rtx4090},
    {"scan", "iterator", 89, {4 * Ki}, as_rtx4090},
    {"scan", "large direct", 89, never_cub, as_rtx4090},
    {"scan", "narrow direct", 89, never_cub, as_rtx4090},
    {"scan", "pointer", 89, {4 * Ki}, as_rtx4090},
    {"scan", "wide", 89, {2 * Ki, 4 * Mi}, as_rtx4090},
    {"scan", "wide direct", 89, {256 * Ki}, as_rtx4090},
    {"select", "by predicate", 89, always_cub, as_rtx4090},
    {"select", "iterator by flags", 89, {512 * Ki}, as_rtx4090},
    {"select", "plain", 89, {8 * Ki, 4 * Mi}, as_rtx4090},
    {"encode", "iterator", 89, {512 * Ki}, as_rtx4090},
    {"encode", "pointer", 89, {16 * Ki, 4 * Mi}, as_rtx4090},
    {"reduce_by_key", "narrow", 89, {4 * Ki}, as_rtx4090},
    {"reduce_by_key", "wide", 89, {2 * Ki}, as_rtx4090},
    {"scan_by_key", "narrow", 89, {256 * Ki}, as_rtx4090},
    {"scan_by_key", "narrow iterator", 89, {4 * Ki}, as_rtx4090},
    {"scan_by_key", "wide", 89, {64 * Ki}, as_rtx4090},
    {"sort", "f64 keys", 89, never_cub, as_rtx4090},
    {"sort", "f64 pairs", 89, never_cub, as_rtx4090},
    {"sort", "i64 pairs", 89, never_cub, as_rtx4090},
    {"sort", "keys", 89, never_cub, as_rtx4090},
    {"sort", "pairs", 89, never_cub, as_rtx4090},
    {"merge_sort", "compared", 89, {no_end, no_end, 16 * Mi}, as_rtx4090},
    {"merge_sort", "integers", 89, {no_end, no_end, 4 * Mi}, as_rtx4090},
    {"merge_sort", "large values", 89, {no_end, no_end, 512 * Ki}, as_rtx4090},
    {"zipped_sort", "any", 89, never_cub, as_rtx4090},
    {"segment_reduce", "arg", 89, {no_end, no_end, 4 * Ki}, as_rtx4090},
    {"segment_reduce", "float", 89, never_cub, as_rtx4090},
    {"segment_reduce", "float iterator", 89, always_cub, as_rtx4090},
    {"segment_reduce", "int", 89, {no_end, no_end, 4 * Ki}, as_rtx4090},
    {"segment_reduce", "int iterator", 89, {32 * Ki, 64 * Ki, 4 * Ki}, as_rtx4090},
    {"segment_scan", "float", 89, never_cub, as_rtx4090},
    {"segment_scan", "float iterator", 89, always_cub, as_rtx4090},
    {"segment_scan", "int", 89, {8, 4 * Ki}, as_rtx4090},
    {"segment_scan", "int iterator", 89, {no_end, no_end, 16 * Ki}, as_rtx4090},
    {"segment_sort", "plain", 89, {4 * Ki, 128 * Ki, 128}, as_rtx4090},
    {"segment_sort", "radix", 89, never_cub, as_rtx4090},
    {"topk", "4 bytes", 89, {8 * Ki, 256 * Ki}, as_rtx4090},
};

// The index of a line, or -1.
constexpr int find_line(std::string_view call, std::string_view call_class, int sm) {
  int index = 0;
  for (const route_line& line : route_table) {
    if (line.sm == sm && call == line.call && call_class == line.call_class) return index;
    ++index;
  }
  return -1;
}

inline constexpr int timed_sms[] = {90, 75, 80, 86, 89};
inline constexpr int one_block_kib = 16;

// The line of a target. One that has none takes our kernel only where all the timed targets do, and where the gain has
// a cause that holds on any GPU: one block saves a launch, and segments are better balanced.
constexpr route_line line_for(const char* call, const char* call_class, long long item_bytes, target t) {
  for (const int sm : {t.sm.number, any_sm}) {
    if (const int index = find_line(call, call_class, sm); index >= 0) return route_table[index];
  }
  const bool has_segments = std::string_view(call).substr(0, 8) == "segment_";
  cub_lengths cub = has_segments ? never_cub : cub_lengths{one_block_kib * Ki / item_bytes};
  for (const int sm : timed_sms) {
    const int index = find_line(call, call_class, sm);
    cub = cub.widened_by(index >= 0 ? route_table[index].cub : always_cub);
  }
  return {call, call_class, t.sm.number, cub, "derived from the timed targets"};
}

}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
