// Compiled once for each target and way of linking. Every copy defines the same family and the same inline function.
#include "link_part.hpp"
#include "witness.cuh"

// What the docs tell users to make static. The linker keeps one copy.
__attribute__((noinline)) inline archpolicy::plan<test::witness> merged_prepare() {
  return archpolicy::prepare<test::witness>();
}

test::link_part TEST_PART() {
  using plan = archpolicy::plan<test::witness>;
  static const plan own = archpolicy::prepare<test::witness>();
  return {TEST_TARGET, &own, [](const void* given) { return test::observe(*static_cast<const plan*>(given)); },
          [] { return test::observe(merged_prepare()); }};
}
