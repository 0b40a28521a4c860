# Older targets have no clusters, which are all that a part of the card changes.
list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
archpolicy_add_gpu_test(green streams.cu)
archpolicy_run_on_gpu(green_first_call "test_green_sm${ARCHPOLICY_TEST_TARGETS};--test-case=the first call in a part*")
