// What `retune` does with its samples and with an earlier header. None of it needs a GPU.
#include <doctest/doctest.h>

#include "../../tools/retune/stored_rows.hpp"
#include "../../tools/retune/sweep/report.hpp"

namespace {

using archpolicy::detail::header_text;
using archpolicy::detail::measured_row;

// Ten cases for each power of two up to 2^26, on which stock takes 100 us.
template <class Ours>
std::vector<sweep::sample> cases_with(Ours ours) {
  std::vector<sweep::sample> all;
  for (int step = 70; step < 260; ++step) {
    sweep::sample& s = all.emplace_back();
    s.call = "scan";
    s.call_class = "direct";
    s.items = std::llround(std::exp2(step / 10.0));
    s.stock = {100, 100, 100};
    s.ours = ours(s.items);
  }
  return all;
}

constexpr sweep::times ahead{70, 70, 70};
constexpr sweep::times behind_in_a_graph{50, 50, 120};

TEST_CASE("a route is CUB's unless ours is ahead in every mode") {
  CHECK(sweep::fit(cases_with([](long long) { return ahead; })).cub.is_none());
  CHECK(sweep::fit(cases_with([](long long) { return sweep::times{99, 100, 100}; })).cub.is_all());
  CHECK(sweep::fit(cases_with([](long long) { return behind_in_a_graph; })).cub.is_all());

  const auto line = sweep::fit(
      cases_with([](long long n) { return n < 1024 || (n >= 70'000 && n < 1 << 22) ? behind_in_a_graph : ahead; }));
  CHECK(line.cub.below == 1024);
  CHECK(line.cub.from == 1 << 16);
  CHECK(line.cub.to == 1 << 22);
  CHECK(line.gain == doctest::Approx(std::pow(100.0 / 70, 100.0 / 190)));
}

TEST_CASE("a narrow range is not ours, and a class that rounds has one route") {
  CHECK(sweep::fit(cases_with([](long long n) {
          return n >= 1024 && n < 4096 ? ahead : behind_in_a_graph;
        })).cub.is_all());

  auto cases = cases_with([](long long n) { return n < 1 << 20 ? behind_in_a_graph : ahead; });
  CHECK(sweep::fit(cases).cub.below == 1 << 20);
  for (sweep::sample& s : cases) s.call_class = "float iterator";
  CHECK(sweep::fit(cases).cub.is_all());
}

TEST_CASE("great gains excuse a loss only where no threshold can avoid it") {
  auto cases = cases_with([](long long) { return sweep::times{2, 2, 2}; });
  for (std::size_t i = 0; i < cases.size(); i += 5) cases[i].ours = behind_in_a_graph;
  CHECK(sweep::fit(cases).cub.is_all());
  for (sweep::sample& s : cases) s.call_class = "float";
  CHECK(sweep::fit(cases).cub.is_none());
}

TEST_CASE("the report has a point for each case, and a card's name stays text") {
  const std::string page = sweep::report_html("<b>&", cases_with([](long long) { return ahead; }));
  CHECK(page.find("<p>&lt;b>&amp;\n") != std::string::npos);
  CHECK(page.find("<th>scan (direct)<td>190<td>190<td>0<td>1.43") != std::string::npos);
  const std::regex circle("<circle");
  CHECK(std::distance(std::sregex_iterator(page.begin(), page.end(), circle), {}) == 190);
}

const std::vector<measured_row> rows{
    {"route", "a \"card\" // \\ \xc3\xa9", "driver 1", "nvcc", "sm_90", "scan (wide)", "any", "cub_below=0", 1.25},
    {"route", "a \"card\" // \\ \xc3\xa9", "driver 2", "nvcc", "sm_80", "", "large", "", 1},
    {"scan_grid", "T4", "driver 1", "nvcc", "sm_75", "f32", "any", "threads=128", 1.07}};

TEST_CASE("an earlier header is read whole, also after an editor has saved it") {
  const std::string text = header_text(rows);
  CHECK(text.find("driver 2") != std::string::npos);
  CHECK(header_text(tuning::read_rows(text)) == text);
  const std::string edited = "\xEF\xBB\xBF/* ours\n */" + std::regex_replace(text, std::regex("\n"), " \r\n\t");
  CHECK(header_text(tuning::read_rows(edited)) == text);
  CHECK(tuning::read_rows("").empty());
}

TEST_CASE("a second run for another group, type or target keeps the first run's rows") {
  const auto after_tuning = [](const char* name, const char* type_class, const char* target) {
    std::vector<measured_row> earlier = tuning::read_rows(header_text(rows));
    archpolicy::detail::forget_rows(earlier, name, type_class, target);
    return header_text(earlier);
  };
  CHECK(after_tuning("reduce_grid", "f32", "sm_75") == header_text(rows));
  CHECK(after_tuning("scan_grid", "f64", "sm_75") == header_text(rows));
  CHECK(after_tuning("scan_grid", "f32", "sm_90") == header_text(rows));
  CHECK(after_tuning("scan_grid", "f32", "sm_75") == header_text({rows[0], rows[1]}));
}

TEST_CASE("any other file is refused") {
  CHECK_THROWS_WITH(tuning::read_rows("#pragma once\nint main() {}\n"), "line 2 is no part of a tuning");
  const std::string text = header_text(rows);
  CHECK_THROWS_WITH(tuning::read_rows(text.substr(0, text.rfind(')'))), "its last tuning has no end");
}

}  // namespace
