archpolicy_add_gpu_test(segments reduce.cu scan.cu order.cu)
archpolicy_run_on_parts(segments)
