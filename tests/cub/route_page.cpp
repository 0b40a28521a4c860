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

std::string lengths_text(const cub_lengths& cub) {
  if (cub.is_none()) return "none";
  if (cub.is_all()) return "all";
  const std::string shortest = cub.below > 0 ? "up to " + count_text(cub.below - 1) + ", and " : "";
  return shortest + "from " + count_text(cub.from) + (cub.to < no_end ? " to below " + count_text(cub.to) : "");
}

std::string table_text() {
  std::ostringstream text;
  text << "| Call | Class | Target | Lengths that are CUB's | Origin |\n|---|---|---|---|---|\n";
  for (const route_line& line : route_table) {
    text << "| " << line.call << " | " << line.call_class << " | "
         << (line.sm == any_sm ? "any" : "sm_" + std::to_string(line.sm)) << " | " << lengths_text(line.cub) << " | "
         << line.origin << " |\n";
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
