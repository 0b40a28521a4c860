#include "increment.cuh"

outcome increment_portable(int* x, long n) { return launch_increment(x, n); }
