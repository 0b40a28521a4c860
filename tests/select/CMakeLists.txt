archpolicy_add_gpu_test(select select.cu by_key.cu)
archpolicy_run_on_parts(select)
