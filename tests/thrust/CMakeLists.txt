archpolicy_add_gpu_test(thrust_par par_test.cu routes_test.cu select_test.cu)

# Nothing in it depends on the target.
list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
archpolicy_add_gpu_test(thrust_memory memory_test.cu)
target_link_options(test_thrust_memory_sm${ARCHPOLICY_TEST_TARGETS} PRIVATE LINKER:--wrap=cudaGetDriverEntryPointByVersion)
