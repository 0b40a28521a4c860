// Who wins, on timings that are made up, and how the rows are written.
#include <doctest/doctest.h>

#include <archpolicy/tune/header.hpp>
#include <archpolicy/tune/verdict.hpp>

#include <fstream>
#include <sstream>

namespace {

using archpolicy::detail::timings;

// One size in each class. Gives "class:policy" for each row.
std::string rows_for(const std::vector<std::vector<double>>& medians, double error = 0,
                     double least_gain = archpolicy::detail::worth_a_kernel) {
  std::vector<timings> policies;
  for (const auto& policy : medians) {
    policies.emplace_back();
    for (const double median : policy) policies.back().push_back({median, error});
  }
  std::string rows;
  for (const auto& each : archpolicy::detail::decide(policies, {{0, 1, 2}, {0}, {1}, {2}}, least_gain)) {
    rows += std::to_string(each.size_class) + ":" + std::to_string(each.policy) + " ";
  }
  return rows;
}

TEST_CASE("the default stays unless a gain is past both 3% and the noise") {
  CHECK(rows_for({{100, 100, 100}, {98, 98, 98}}) == "0:0 ");
  CHECK(rows_for({{100, 100, 100}, {90, 90, 90}}) == "0:1 ");
  CHECK(rows_for({{100, 100, 100}, {90, 90, 90}}, 0.05) == "0:0 ");
}

TEST_CASE("a microsecond is noise, however steady") {
  using archpolicy::detail::with_drift;
  const auto wins = [](double ours, double theirs) {
    return archpolicy::detail::compare({with_drift({ours, 0})}, {with_drift({theirs, 0})}, {0}).wins();
  };
  CHECK(!wins(0.0060, 0.0070));
  CHECK(wins(0.0045, 0.0064));
  CHECK(wins(0.0590, 0.0640));
}

TEST_CASE("a policy that loses at one size wins only the other classes") {
  CHECK(rows_for({{100, 100, 100}, {105, 100, 50}}) == "0:0 3:1 ");
}

TEST_CASE("a class gets a kernel of its own only for a clear gain") {
  CHECK(rows_for({{100, 100, 100}, {80, 80, 80}, {76, 90, 90}}) == "0:1 ");
  CHECK(rows_for({{100, 100, 100}, {80, 80, 80}, {60, 120, 120}}) == "0:1 1:2 ");
  CHECK(rows_for({{100, 100, 100}, {120, 80, 50}, {120, 79, 90}}) == "0:0 2:1 3:1 ");
  CHECK(rows_for({{100, 100, 100}, {120, 80, 50}, {120, 60, 90}}) == "0:0 2:2 3:1 ");
}

TEST_CASE("a class that the family names gets a row whenever a policy wins there") {
  const std::vector<std::vector<double>> medians{{100, 100, 100}, {95, 120, 98}, {120, 81, 120}};
  CHECK(rows_for(medians) == "0:0 2:2 ");
  CHECK(rows_for(medians, 0, 1) == "0:0 1:1 2:2 ");
}

TEST_CASE("an outlier moves neither the median nor the noise") {
  const auto timing = archpolicy::detail::summarise({10, 10, 500, 10, 10, 10, 10});
  CHECK(timing.median == 10);
  CHECK(timing.error == 0);
}

TEST_CASE("text stays text") {
  CHECK(archpolicy::detail::literal("a\"b\\\n1\xc3\xa9?") == R"("a\042b\134\0121\303\251\077")");
}

TEST_CASE("the writer writes the stored format") {
  const auto row = [](const char* name, const char* target, const char* type, const char* size, const char* policy,
                      double gain) {
    return archpolicy::detail::measured_row{
        name, "NVIDIA H200", "driver for CUDA 13.0", "nvcc 13.0.88", target, type, size, policy, gain};
  };
  const std::string written = archpolicy::detail::header_text({
      row("stored", "sm_90a", "f32", "any", "threads=512 items=2", 1.1),
      row("unnamed fields", "sm_80", "", "any", "96 -3 1", 1.1),
      row("stored", "sm_90a", "f32", "medium", "threads=1024 items=4", 1.2),
      row("stored", "sm_90a", "f32", "large", "threads=1024 items=4", 1.249),
      row("stored", "sm_90a", "f64", "any", "threads=64 items=1", 1.05),
  });
  std::ostringstream stored;
  stored << std::ifstream(STORED_HEADER).rdbuf();
  const auto body = [](const std::string& text) { return text.substr(text.find("#pragma")); };
  CHECK(body(written) == body(stored.str()));
}

}  // namespace
