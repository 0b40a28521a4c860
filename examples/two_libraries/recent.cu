#include "increment.cuh"

outcome increment_recent(int* x, long n) { return launch_increment(x, n); }
