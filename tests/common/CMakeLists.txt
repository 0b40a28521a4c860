archpolicy_add_gpu_test(common ring.cu sort.cu)
