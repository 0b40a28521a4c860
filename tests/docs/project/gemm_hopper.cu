__global__ void gemm_hopper() {}
