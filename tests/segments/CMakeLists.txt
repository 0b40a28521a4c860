archpolicy_add_gpu_test(segments reduce.cu scan.cu)
archpolicy_run_on_parts(segments)
