// One of the files of a program whose files have different targets.
#pragma once

#include "witness.hpp"

namespace test {

struct link_part {
  const char* target;
  const void* plan;
  witness_report (*launch)(const void* plan);
  witness_report (*launch_through_inline_function)();
};

}  // namespace test

test::link_part older_part();
test::link_part plain_part();
test::link_part specific_part();
