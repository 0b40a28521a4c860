archpolicy_add_test(stored_0_1 rows_0_1.cu)
set_target_properties(test_stored_0_1 PROPERTIES CUDA_ARCHITECTURES 90-virtual)
target_compile_definitions(test_stored_0_1 PRIVATE STORED_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/0.1")
