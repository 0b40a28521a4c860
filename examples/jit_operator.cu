// The operator of jit.cpp. The build turns it into LTO-IR, as a plug-in's author would.
extern "C" __device__ float combine(float x, float y) { return 3 * x + y; }
