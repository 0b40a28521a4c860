// CUB's sum and argmax of the type TUNING_ITEM.
#include <archpolicy/cub/tune.cuh>

#include "jobs.cuh"

namespace {

using namespace archpolicy::tuned;
using item = TUNING_ITEM;

// What CUB sums in, where the output is of the input's type.
using accum = decltype(item{} + item{});

// Items in 64 bytes. For most types that is CUB's own, with 256 threads.
constexpr int base = 64 / sizeof(item);
constexpr reduce_policy sums[] = {{256, base / 2, 4}, {512, base / 2, 4}, {256, base, 4}, {512, base, 4}};
constexpr reduce_policy args[] = {{256, 4, 1}, {512, 8, 1}, {256, 16, 1}, {512, 16, 1}, {128, 32, 1}};

archpolicy::status tune_sum(archpolicy::tuner& to) {
  return tune_reduce<item, accum, sums>(to, tuning::sizes(sizeof(item)));
}

archpolicy::status tune_arg(archpolicy::tuner& to) {
  return tune_arg_reduce<item, args>(to, tuning::sizes(sizeof(item)));
}

const tuning::add_jobs jobs{tune_sum, tune_arg};

}  // namespace
