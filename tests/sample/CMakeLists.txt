archpolicy_add_gpu_test(sample sample.cu)
archpolicy_run_on_parts(sample)

if(ARCHPOLICY_BUILD_EXAMPLES)
  archpolicy_run_example(sampling "path sample_rows.*sequence 7: drew( [0-9]+)+" sampling)
endif()
