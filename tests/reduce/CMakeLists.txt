archpolicy_add_gpu_test(reduce api.cu paths.cu)
