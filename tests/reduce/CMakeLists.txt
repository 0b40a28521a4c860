archpolicy_add_gpu_test(reduce api.cu paths.cu)
archpolicy_run_on_parts(reduce)
