// Runs the variants that are linked in, on seeded problems.
#pragma once

#include <cstdint>
#include <functional>

#include "sample.hpp"

namespace sweep {

// Gives each variant `cases` problems, checks our result against stock's and times both. A wrong result ends the
// program.
void measure(std::uint64_t seed, int cases, const std::function<void(const sample&)>& take);

}  // namespace sweep
