archpolicy_add_gpu_test(scan api.cu paths.cu)
archpolicy_run_on_parts(scan)
