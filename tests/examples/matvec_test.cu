// Both paths of the mat-vec, on shapes that leave warps without work or with a ragged last round.
#include "../../examples/matvec/family.cuh"
#include "../../examples/matvec/workload.cuh"
#include "support/gpu.cuh"

namespace {

using archpolicy::forced;

TEST_CASE_TEMPLATE("the mat-vec is right, and its check sees an x that differs", Family, matvec,
                   forced<matvec, 64, 1, false>, forced<matvec, 1024, 2, false>) {
  const workload work;
  for (const shape s : {shape{16, 128}, shape{48, 384}, shape{32, 67 * 128}}) {
    for (const bool has_own_x : {true, false}) {
      work.reset(s);
      for (int i = 0; i < workload::layers_of(s); ++i) {
        operands on = work.layer(s, i);
        if (!has_own_x) on.x += 16;
        REQUIRE_OK(launch(Family{}, on, nullptr));
      }
      CHECK(work.check(s) == has_own_x);
    }
  }
}

}  // namespace
