#include "increment.cuh"

archpolicy::status increment_recent(int* x, std::int64_t n) { return launch_increment(x, n); }
