#pragma once

#include <cstdint>

// Moves so many particles for so many steps, and returns a checksum of all that the steps found.
extern "C" [[gnu::visibility("default")]] std::uint64_t simulate(int particles, int steps);
