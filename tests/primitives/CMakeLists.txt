archpolicy_add_gpu_test(primitives collectives.cu copies.cu order.cu shapes.cu)
