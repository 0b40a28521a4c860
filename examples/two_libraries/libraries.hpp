// What the two libraries export.
#pragma once

#include <archpolicy/status.hpp>

// Each adds 1 to `n` items, on the default stream.
archpolicy::status increment_portable(int* x, long n);
archpolicy::status increment_recent(int* x, long n);
