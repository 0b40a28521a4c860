archpolicy_add_gpu_test(scan api.cu paths.cu)
