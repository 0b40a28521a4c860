#include "increment.cuh"

archpolicy::status increment_recent(int* x, long n) { return launch_increment(x, n); }
