// A C++ file of a target with CONTAINERS may destroy a vector that a CUDA file has made, so it must agree on its type.
#include <thrust/device_vector.h>

static_assert(std::is_same_v<thrust::device_vector<int>::allocator_type, archpolicy::pooled_allocator<int>>);
