archpolicy_add_gpu_test(thrust_par par_test.cu)
