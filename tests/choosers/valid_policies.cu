// Every path's own policy, for every target in the table and every size of item. No kernel is compiled.
#include <doctest/doctest.h>

#include <archpolicy/algorithms.cuh>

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

template <class T>
void check_item() {
  algorithms::all::for_each<T>(
      [](auto entry) { check(sizeof(T), paths_of<typename decltype(entry)::template route<T>>{}); });
  // Keys as wide as the values leave a tile the least room.
  check(sizeof(T), paths_of<by_key::chooser<
                       by_key::keyed<const T*, const T*, by_key::to_items<T*>, is_equal, algorithms::op_for<T>, T>>>{});
  using offsets = algorithms::offsets;
  check(
      sizeof(T),
      path_list<
          segment_windows<detail::reduce::segment_reducer<const T*, T*, offsets, algorithms::op_for<T>, unchanged, T>>,
          segment_windows<scan::segment_scanner<const T*, T*, offsets, algorithms::op_for<T>, T>>>{});
}

template <int... Less>
void check_items(std::integer_sequence<int, Less...>) {
  (check_item<item<Less + 1>>(), ...);
}

TEST_CASE("every algorithm that takes any item, for items of 1 to 128 bytes") {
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

TEST_CASE_TEMPLATE("every algorithm, for every size of number", Key, std::int8_t, __half, float, std::int64_t) {
  check_sort<Key, no_value, std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>();
  check_item<Key>();
  check(sizeof(Key), typename detail::topk::chooser<Key, std::int64_t>::paths{});
}

}  // namespace valid_policies
