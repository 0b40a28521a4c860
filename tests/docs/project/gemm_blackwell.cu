__global__ void gemm_blackwell() {}
