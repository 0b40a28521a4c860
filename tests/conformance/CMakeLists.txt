set(archpolicy_holds_stock_kernels ON)

# The slow part is stock's kernels, which no target changes.
list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
archpolicy_add_gpu_test(conformance settings.cu cub_calls.cu thrust_calls.cu corners.cu)
