#include <archpolicy/arch.hpp>

__global__ void threads_of_hopper(int* out) { *out = archpolicy::limits_of({90}).max_threads_per_sm; }
