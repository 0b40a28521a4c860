// CUB's segmented sorts as jobs of our kernels. own_kernels.cuh says what the struct has.
#pragma once

#include <archpolicy/cub/own_sort_call.cuh>
#include <archpolicy/sort/segments_path.cuh>

ARCHPOLICY_DETAIL_BEGIN_NAMESPACE
namespace cub_detail {
namespace {

template <class Key, class Value, class Begins, class Ends>
struct own_segmented_sort : own_sort_call<Key, Value> {
  using base = own_sort_call<Key, Value>;

  static constexpr const char* refusal =
      std::is_integral_v<detail::item_of<Begins>> && std::is_integral_v<detail::item_of<Ends>>
          ? base::refusal
          : "archpolicy's sort takes only integers as offsets";
  static constexpr route ahead{always_own};
  static constexpr bool fits_stock_scratch = true;

  segments<Begins, Ends> parts;

  own_segmented_sort(const sort_arguments<Key, Value>& arguments, long long count, Begins begins, Ends ends)
      : base(arguments), parts(count, begins, ends) {}

  // Any scratch that holds the spare array serves a shorter input too. If the query fails, so does the call.
  template <class Arch>
  std::size_t scratch_up_to(Arch, long long length) const {
    std::size_t bytes = 0;
    detail::scratch query(nullptr, bytes);
    static_cast<void>(detail::sort::run_sort(this->widest_problem(length), parts, this->job(false), query, nullptr));
    return bytes;
  }

  // A `DoubleBuffer` keeps its side, so the gaps between segments keep their items.
  template <class Arch>
  status run(Arch, void* temp, std::size_t& bytes) const {
    if (status valid = detail::check_shape("sort", this->call.count); !valid.ok()) return valid;
    if (this->call.count == 0 || parts.count == 0) return status::success("no items");
    const auto job = this->job(false);
    detail::scratch memory(temp, bytes);
    return detail::sort::run_sort(detail::sort::problem_of(this->call.count, job, false), parts, job, memory,
                                  this->call.stream);
  }
};

}  // namespace
}  // namespace cub_detail
ARCHPOLICY_DETAIL_END_NAMESPACE
