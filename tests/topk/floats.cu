// The behaviour of top-k, on f32. It is one program in four parts, so that the kernels are compiled once.
#include "cases.cuh"
#include "interface.cuh"
#include "properties.cuh"
#include "streams.cuh"
