archpolicy_add_gpu_test(topk floats.cu)
archpolicy_add_gpu_test(topk_types types.cu)
foreach(code IN LISTS ARCHPOLICY_TEST_TARGETS)
  archpolicy_run_on_gpu(topk_first_call_sm${code} "test_topk_sm${code};--test-case=a captured first call*")
endforeach()

archpolicy_add_test(topk_window window.cu)
set_target_properties(test_topk_window PROPERTIES CUDA_ARCHITECTURES 75-virtual)

if(ARCHPOLICY_BUILD_EXAMPLES)
  add_test(NAME sampling COMMAND sampling)
  set_tests_properties(sampling PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no GPU"
    PASS_REGULAR_EXPRESSION "path topk_.*sequence 7: likeliest token [0-9]+, drew [0-9]+")
endif()
