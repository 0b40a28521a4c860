// CUB's prefix sum of the type TUNING_ITEM.
#include <archpolicy/cub/tune.cuh>

#include "jobs.cuh"

namespace {

using namespace archpolicy::tuned;
using item = TUNING_ITEM;

// The most items in `bytes` that make an odd number of words for each thread, which keeps the transposition free of
// bank conflicts.
constexpr int within(int bytes) { return (bytes - std::max<int>(4, sizeof(item))) / static_cast<int>(sizeof(item)); }

constexpr int largest = sizeof(item) == 1 ? 192 : sizeof(item) == 2 ? 256 : 384;
constexpr scan_policy space[] = {
    {256, within(48)},     {128, within(64)}, {128, within(128)}, {256, within(128)}, {128, within(largest / 4 * 3)},
    {128, within(largest)}};

template <class Accum>
archpolicy::status tune_in(archpolicy::tuner& to) {
  return tune_scan<item, Accum, space>(to, tuning::sizes(2 * sizeof(item)));
}

// CUB sums a narrow integer as an int, and Thrust as it is.
using promoted = decltype(item{} + item{});
archpolicy::status tune_both(archpolicy::tuner& to) {
  const archpolicy::status first = tune_in<item>(to);
  return first.ok() && !std::is_same_v<item, promoted> ? tune_in<promoted>(to) : first;
}

const tuning::add_jobs jobs{tune_both};

}  // namespace
