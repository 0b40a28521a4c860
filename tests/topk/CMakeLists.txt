archpolicy_add_gpu_test(topk floats.cu)
archpolicy_add_gpu_test(topk_types types.cu)
foreach(code IN LISTS ARCHPOLICY_TEST_TARGETS)
  archpolicy_run_on_gpu(topk_first_call_sm${code} "test_topk_sm${code};--test-case=a captured first call*")
  archpolicy_run_on_gpu(topk_huge_row_sm${code} "test_topk_types_sm${code};--no-skip;--test-case=a row of more than*")
endforeach()

archpolicy_add_test(topk_keys keys.cu)
set_target_properties(test_topk_keys PROPERTIES CUDA_ARCHITECTURES 75-virtual)

if(ARCHPOLICY_BUILD_EXAMPLES)
  archpolicy_run_example(sampling "path topk_.*sequence 7: likeliest token [0-9]+, drew [0-9]+" sampling)
endif()
