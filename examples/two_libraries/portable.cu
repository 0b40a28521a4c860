#include "increment.cuh"

archpolicy::status increment_portable(int* x, std::int64_t n) { return launch_increment(x, n); }
