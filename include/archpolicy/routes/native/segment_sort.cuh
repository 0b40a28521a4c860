// The adapter of the sorts of segments.
#pragma once

#include <archpolicy/routes/native/sort_common.cuh>
#include <archpolicy/sort/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value, class Begins, class Ends, bool ByRadix>
struct native<segment_sort_call<Key, Value, Begins, Ends, ByRadix>> : sort_adapter<Key, Value> {
  using base = sort_adapter<Key, Value>;
  using call_type = segment_sort_call<Key, Value, Begins, Ends, ByRadix>;
  static constexpr const char* refusal =
      std::is_integral_v<detail::item_of<Begins>> && std::is_integral_v<detail::item_of<Ends>>
          ? base::refusal
          : "archpolicy's sort takes only integers as offsets";
  static constexpr const char* name = "segment_sort";
  static constexpr const char* call_class = ByRadix ? "radix" : "plain";
  static constexpr bool fits_stock_scratch = true;

  // Any scratch that holds the spare array serves a shorter input too. If the query fails, so does the call.
  template <class Lazy>
  static std::size_t scratch_up_to(const call_type& call, target, long long length) {
    std::size_t bytes = 0;
    detail::scratch query(nullptr, bytes);
    const segments shape(call.segment_count, call.begins, call.ends);
    static_cast<void>(
        detail::sort::run_sort(base::widest_problem(call, length), shape, base::job(call, false), query, nullptr));
    return bytes;
  }

  // A `DoubleBuffer` keeps its side, so the gaps between segments keep their items.
  template <class Lazy>
  static status run(const call_type& call, void* temp, std::size_t& bytes) {
    if (status valid = detail::check_shape("sort", call.count); !valid.ok()) return valid;
    if (call.count == 0 || call.segment_count == 0) return status::success("no items");
    const auto job = base::job(call, false);
    const segments shape(call.segment_count, call.begins, call.ends);
    detail::scratch memory(temp, bytes);
    return detail::sort::run_sort(detail::sort::problem_of(call.count, job, false), shape, job, memory, call.stream);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
