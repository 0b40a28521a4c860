// The two headers that release 0.1 shipped stand here for a user's stored files: `retune` wrote both. They are never
// edited.
#include <doctest/doctest.h>

#include "0.1/cub_h200.cuh"
#include "0.1/kernels_h200.cuh"

// clang-format off
// Thresholds as release 0.2 wrote them, and in order.
ARCHPOLICY_TUNING_V1("reduce_paths", "a card", "a driver", "a compiler",
  {"sm_80", "f32", "any", "warp_bytes=1 warp_bytes_per_row=2 warp_max_bytes=3 cluster_min_bytes=4 cluster_max_bytes=5 cluster_rows_percent=6", 1.10},
  {"sm_86", "f32", "any", "1 2 3 4 5 6", 1.10})
// clang-format on

#include <archpolicy/cub.cuh>
#include <archpolicy/reduce.cuh>
#include <archpolicy/scan.cuh>
#include <archpolicy/topk.cuh>
#include <archpolicy/tune.cuh>

#include <fstream>
#include <map>
#include <regex>

namespace {

using namespace archpolicy;

// What the families of today's calls get from a user's row, under "name type_class size_class".
class applied_rows {
 public:
  applied_rows() {
    add_types<std::int8_t, std::int16_t, std::int32_t, std::int64_t, __half, __nv_bfloat16, float, double>();
  }

  std::string policy_of(const std::string& key) const {
    return policies_.count(key) != 0 ? policies_.at(key) : "no row applies";
  }

 private:
  template <class Family>
  void add(const std::string& size) {
    const auto plain = detail::choose<Family>(target{{90}});
    const auto specific = detail::choose<Family>(target{{90}, suffix::a});
    if (Family::type_class == nullptr || !plain.from.is_users_row || !specific.from.is_users_row) return;
    if (plain.from.measured_on == nullptr || plain.from.passed_over_row) return;
    policies_[std::string(Family::name) + " " + Family::type_class + " " + size] = detail::policy_text(specific.policy);
  }

  template <class... Families>
  void add_families(detail::path_list<Families...>) {
    (add<Families>("any"), ...);
    for (const size_class size : {size_class::small, size_class::medium, size_class::large}) {
      const auto add_sized = [&](auto family) {
        const detail::word name = detail::name_of_class(detail::size_class_names, static_cast<int>(size));
        return add<decltype(family)>({name.begin, name.end}), 0;
      };
      (with_size_class<Families>(least_of(size), add_sized), ...);
    }
  }

  template <class T>
  void add_type() {
    add_families(typename detail::reduce::chooser<const T*, T*>::paths{});
    add_families(typename detail::reduce::chooser<const T*, T*, detail::reduce::largest<>>::paths{});
    add_families(typename detail::reduce::chooser<const T*, T*, detail::reduce::reproducible>::paths{});
    add_families(typename detail::scan::chooser<const T*, T*>::paths{});
    add_families(typename detail::topk::chooser<T>::paths{});

    using namespace cub_detail;
    using promoted = decltype(T{} + T{});
    add_families(
        detail::path_list<reduce_family<no_policies, T, promoted, true>, arg_reduce_family<no_policies, T, true>,
                          scan_family<no_policies, T, T, true>, scan_family<no_policies, T, promoted, true>,
                          sort_family<no_policies, T, ::cub::NullType, true>,
                          sort_family<no_policies, T, int, true>>{});
  }

  template <class... Types>
  void add_types() {
    (add_type<Types>(), ...);
  }

  std::map<std::string, std::string> policies_;
};

TEST_CASE("every row of release 0.1 loads, and applies whole and as measured unless its path is gone") {
  const applied_rows applied;
  const std::regex head(R"re(^ARCHPOLICY_TUNING_V1\("(\w+)")re");
  const std::regex row(R"re(^  \{"sm_90", "([^"]*)", "(\w+)", "([^"]*)")re");
  int rows = 0;
  for (const char* file : {"/cub_h200.cuh", "/kernels_h200.cuh"}) {
    std::ifstream stored(std::string(STORED_FOLDER) + file);
    std::string name;
    for (std::string line; std::getline(stored, line);) {
      std::smatch found;
      if (std::regex_search(line, found, head)) name = found[1];
      if (!std::regex_search(line, found, row)) continue;
      const std::string key = name + " " + found.str(1) + " " + found.str(2);
      CAPTURE(key);
      const bool lacks_path = name == "reduce_cluster" || name == "scan_cluster";
      CHECK(applied.policy_of(key) == (lacks_path ? "no row applies" : found.str(3)));
      ++rows;
    }
  }
  CHECK(rows == 189);
}

TEST_CASE("a row of thresholds keeps those of the paths that remain") {
  for (const int sm : {80, 86}) {
    const auto chosen = detail::choose<detail::reduce::chooser<const float*, float*>>(target{{sm}});
    CHECK(detail::policy_text(chosen.policy) == "warp_bytes=1 warp_bytes_per_row=2 warp_max_bytes=3");
    CHECK(chosen.from.measured_on != nullptr);
  }
}

}  // namespace
