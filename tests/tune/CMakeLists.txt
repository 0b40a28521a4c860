archpolicy_add_test(tune_rows rows_test.cu)
set_target_properties(test_tune_rows PROPERTIES CUDA_ARCHITECTURES 90a-virtual)

archpolicy_add_test(tune_verdict verdict_test.cpp search_test.cpp)
target_compile_definitions(test_tune_verdict PRIVATE STORED_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/stored_v1.cuh")

archpolicy_add_gpu_test(tune_tuner tuner_test.cu)

# The script compiles the mistakes.cu beside it.
configure_file(../dispatch/compiler/mistakes.cmake . COPYONLY)
configure_file(mistakes.cu . COPYONLY)
add_test(NAME tune_mistakes COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" -P mistakes.cmake)
archpolicy_add_test(retune retune_test.cpp)
