// What the two libraries export.
#pragma once

#include <archpolicy/status.hpp>

#include <cstdint>

// Each adds 1 to `n` items, on the default stream.
archpolicy::status increment_portable(int* x, std::int64_t n);
archpolicy::status increment_recent(int* x, std::int64_t n);
