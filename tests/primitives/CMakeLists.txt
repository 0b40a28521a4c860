archpolicy_add_gpu_test(primitives collectives.cu copies.cu)
