// Every path's own policy, for every target in the table and every size of item. No kernel is compiled.
#include <doctest/doctest.h>

#include <archpolicy/by_key.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/select.cuh>
#include <archpolicy/sort.cuh>
#include <archpolicy/topk.cuh>

#include <string>
#include <utility>

namespace valid_policies {

using namespace archpolicy;
using namespace archpolicy::detail;

struct verdict {
  bool is_supported;
  bool is_accepted;
  launch_needs needs;
};

void check_on_every_target(const char* path, int item_bytes, verdict (*judge)(target)) {
  for (int nth = 0; nth < known_sm_count; ++nth) {
    const target t{known_sm(nth)};
    const verdict found = judge(t);
    if (!found.is_supported) continue;
    INFO(std::string(path), " for items of ", item_bytes, " bytes on sm_", t.sm.number);
    CHECK(found.is_accepted);
    CHECK(found.needs.threads % warp_size == 0);
    CHECK(misfit_of(found.needs, t) == misfit::none);
  }
}

template <class Path>
verdict judge(target t) {
  if (!Path::supports(t)) return {};
  const auto policy = Path::select(t);
  return {true, detail::accepts<Path>(policy, t), needs_of(policy, t)};
}

template <class... Paths>
void check(int item_bytes, path_list<Paths...>) {
  (check_on_every_target(Paths::name, item_bytes, judge<Paths>), ...);
}

template <int Bytes>
struct alignas(Bytes % 16 == 0  ? 16
               : Bytes % 4 == 0 ? 4
                                : 1) item {
  char bytes[Bytes];
};

struct keep_left {
  template <class T>
  __device__ T operator()(T left, T) const {
    return left;
  }
};

template <class Key, class T>
using keyed_job =
    by_key::keyed<const Key*, const T*, decltype(by_key::items_to(std::declval<T*>(), false)), is_equal, keep_left, T>;
template <class T>
using select_job = select::selector_for<select::kind::keep, const T*, const char*, T*, int*, select::is_set>;
template <class T>
using segment_reducer = detail::reduce::segment_reducer<const T*, T*, segments<const int*>, keep_left, unchanged, T>;
template <class T>
using segment_scanner = scan::segment_scanner<const T*, T*, segments<const int*>, keep_left, T>;

template <class T>
void check_item() {
  check(sizeof(T), typename detail::reduce::chooser<const T*, T*, keep_left>::paths{});
  check(sizeof(T), typename scan::chooser<const T*, T*, keep_left>::paths{});
  check(sizeof(T), typename select::chooser<select_job<T>>::paths{});
  check(sizeof(T), typename by_key::chooser<keyed_job<long long, T>>::paths{});
  check(sizeof(T), typename by_key::chooser<keyed_job<T, T>>::paths{});
  check(sizeof(T), path_list<detail::reduce::reduce_segments<segment_reducer<T>>, segment_pieces<segment_reducer<T>>,
                             scan::scan_segments<segment_scanner<T>>, segment_pieces<segment_scanner<T>>>{});
}

template <int... Less>
void check_items(std::integer_sequence<int, Less...>) {
  (check_item<item<Less + 1>>(), ...);
}

TEST_CASE("reduce, scan, select, the calls by key and segments, for items of 1 to 128 bytes") {
  check_items(std::make_integer_sequence<int, 128>());
}

// A value that is no machine word moves by its index.
template <class Key, class... Values>
void check_sort() {
  using keys = sort::keys_of<Key>;
  using spans = sort::segment_spans<const int*, const int*>;
  (check(sizeof(Key), typename sort::chooser<keys, Values>::paths{}), ...);
  (check(sizeof(Key), path_list<sort::sort_segments<keys, Values, spans>>{}), ...);
}

TEST_CASE_TEMPLATE("sort and top-k, for every size of key", Key, std::int8_t, __half, float, std::int64_t) {
  check_sort<Key, no_value, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>();
  check(sizeof(Key), typename detail::topk::chooser<Key>::paths{});
  check(sizeof(Key), typename detail::topk::chooser<Key, std::int64_t>::paths{});
}

}  // namespace valid_policies
