// One family in three files with different targets. The build links them in each of its ways and in both orders.
#include <doctest/doctest.h>

#include <string>

#include "link_part.hpp"

TEST_CASE("a plan runs its own file's code under its own policy, whichever file launches it") {
  const test::link_part parts[] = {older_part(), plain_part(), specific_part()};
  for (const test::link_part& owner : parts) {
    for (const test::link_part& launcher : parts) {
      const test::witness_report report = launcher.launch(owner.plan);
      INFO("launched from the file of ", std::string(launcher.target), ": ", std::string(report.line));
      CHECK(report.consistent());
      CHECK(std::string(report.seen.code.name().c_str()) == owner.target);
    }
  }
}

TEST_CASE("an inline function that the linker merged runs some file's kernel under that kernel's policy") {
  for (const test::link_part& part : {older_part(), plain_part(), specific_part()}) {
    const test::witness_report report = part.launch_through_inline_function();
    INFO(std::string(report.line));
    CHECK(report.consistent());
  }
}
