// The adapter of the radix sort of an array.
#pragma once

#include <archpolicy/routes/native/sort_common.cuh>
#include <archpolicy/sort/chooser.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value>
struct native<sort_call<Key, Value>> : sort_adapter<Key, Value> {
  using base = sort_adapter<Key, Value>;
  static constexpr const char* name = "sort";
  static constexpr const char* call_class = std::is_same_v<Key, double> ? (base::has_values ? "f64 pairs" : "f64 keys")
                                            : !base::has_values         ? "keys"
                                            : sizeof(Key) == 8          ? "i64 pairs"
                                                                        : "pairs";

  template <class Lazy>
  using chooser = detail::one_row_chooser<
      detail::sort::chooser<std::enable_if_t<sizeof(Lazy) != 0, typename base::keys>, typename base::word>>;

  template <class Lazy>
  static std::size_t scratch_up_to(const sort_call<Key, Value>& call, target code, long long length) {
    // Without a device, the call itself fails before it needs any.
    device gpu;
    if (!archpolicy::current_device(gpu).ok()) return 0;
    return chooser<Lazy>::scratch_up_to(gpu, code, base::widest_problem(call, length)) + detail::scratch_alignment;
  }

  template <class Lazy>
  static status run(const sort_call<Key, Value>& call, void* temp, std::size_t& bytes) {
    if (status valid = detail::check_shape("sort", call.count); !valid.ok()) return valid;
    if (call.count == 0) return status::success("no items");
    // Where it may overwrite, each pass changes sides. So does the one launch that sorts a short array.
    const bool changes_sides = call.arrays.may_overwrite &&
                               (base::order(call).digits % 2 != 0 || call.count <= chooser<Lazy>::ranks::max_chunk);
    const auto job = base::job(call, changes_sides);
    detail::scratch memory(temp, bytes);
    const status outcome =
        detail::run_chosen<chooser<Lazy>>(detail::sort::problem_of(call.count, job, false), job, {memory, call.stream});
    if (outcome.ok() && changes_sides && !memory.is_query()) *call.ends_in_other = true;
    return outcome;
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
