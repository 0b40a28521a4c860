#include "increment.cuh"

archpolicy::status increment_portable(int* x, long n) { return launch_increment(x, n); }
