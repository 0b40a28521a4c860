// docs/routes.md shows the route table. With UPDATE_DOCS in the environment, this test rewrites that part.
#include <doctest/doctest.h>

#include <archpolicy/routes/table.hpp>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>

namespace {

using namespace archpolicy::cub_detail;

std::string count_text(long long count) {
  if (count % Mi == 0) return std::to_string(count / Mi) + " Mi";
  return count % Ki == 0 ? std::to_string(count / Ki) + " Ki" : std::to_string(count);
}

// The lengths that CUB does not get.
std::string own_lengths(const cub_lengths& cub) {
  if (cub.is_none()) return "all";
  if (cub.is_all()) return "none";
  std::string longest = cub.to < no_end ? "from " + count_text(cub.to) : "";
  if (cub.from <= cub.below) return longest;
  const std::string first = cub.from == no_end ? "from " + count_text(cub.below)
                            : cub.below > 0    ? count_text(cub.below) + " to " + count_text(cub.from)
                                               : "below " + count_text(cub.from);
  return longest.empty() ? first : first + ", " + longest;
}

std::string table_text() {
  constexpr int other_sm = 100;
  std::ostringstream text;
  text << "| Call | Class |";
  for (const int sm : timed_sms) text << " sm_" << sm << ", " << line_for("sort", "keys", 4, {{sm}}).origin << " |";
  text << " Others, derived |\n|---|---|---|---|---|---|---|---|\n";
  for (const route_line& line : route_table) {
    if (line.sm != timed_sms[0] && line.sm != any_sm) continue;
    const auto cell = [&](int sm) { return own_lengths(line_for(line.call, line.call_class, 4, {{sm}}).cub) + " |"; };
    text << "| " << line.call << " | " << line.call_class << " |";
    for (const int sm : timed_sms) text << ' ' << cell(sm);
    text << ' ' << cell(other_sm) << '\n';
  }
  return text.str();
}

TEST_CASE("the manual has the route table") {
  std::ostringstream file;
  file << std::ifstream(PAGE).rdbuf();
  std::string page = file.str();
  const std::string mark = "<!-- route_table -->\n";
  REQUIRE(page.find(mark) != std::string::npos);
  const std::size_t first = page.find(mark) + mark.size();
  const std::size_t size = page.find("<!-- end -->", first) - first;
  if (std::getenv("UPDATE_DOCS") != nullptr) {
    CHECK((std::ofstream(PAGE) << page.replace(first, size, table_text())).good());
  } else {
    CHECK_MESSAGE(page.substr(first, size) == table_text(), "run this test with UPDATE_DOCS=1");
  }
}

}  // namespace
