archpolicy_add_test(choosers described.cu valid_policies.cu)
set_target_properties(test_choosers PROPERTIES CUDA_ARCHITECTURES 90-virtual)
set_source_files_properties(valid_policies.cu PROPERTIES COMPILE_OPTIONS -Xcompiler=-O0)
set_tests_properties(choosers PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
