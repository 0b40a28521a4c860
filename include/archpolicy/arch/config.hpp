#pragma once

/// `__host__ __device__` under a CUDA compiler, and nothing under any other.
#if defined(__CUDACC__)
#define ARCHPOLICY_HOST_DEVICE __host__ __device__
#else
#define ARCHPOLICY_HOST_DEVICE
#endif
