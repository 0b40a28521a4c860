add_test(NAME paths_in_ptx
  COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" -DSOURCE=${PROJECT_SOURCE_DIR}/examples/lines/analyse.cu
          -P ${CMAKE_CURRENT_SOURCE_DIR}/paths_in_ptx.cmake)

if(NOT ARCHPOLICY_BUILD_EXAMPLES)
  archpolicy_add_skipped_test(examples "ARCHPOLICY_BUILD_EXAMPLES is off")
  return()
endif()

add_executable(test_lines lines_test.cpp)
target_link_libraries(test_lines PRIVATE lines_analyse archpolicy_gpu_test_main)
archpolicy_run_on_gpu(lines test_lines)

archpolicy_add_gpu_test(matvec matvec_test.cu)
if(ARCHPOLICY_TEST_ALL)
  # Only tune_example builds the tuner. Its space has policies with an MMA that this target lacks.
  archpolicy_add_cuda_object(tune_matvec_sm75 ${PROJECT_SOURCE_DIR}/examples/matvec/tune.cu
                             -gencode=arch=compute_75,code=sm_75 ${archpolicy_pytorch_flags})
endif()

archpolicy_run_example(hello "image sm_.*success: 2 x 9999 = 19998" hello)
archpolicy_run_example(head_norm "bf16, head size 256: agrees with the CPU" head_norm)
archpolicy_run_example(matvec_example "all results are right" matvec)
archpolicy_run_example(jit_example . jit)
archpolicy_run_example(lines_of_a_file "202 lines\n.*longest .* image sm_" lines ${PROJECT_SOURCE_DIR}/LICENSE)

archpolicy_add_output_test(lines_without_a_gpu 0 "^no GPU[^\n]*\n\n.*path reduce_.*path scan_.*path topk_.*H100 " lines)
set_tests_properties(lines_without_a_gpu PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
if(CMAKE_CUDA_ARCHITECTURES MATCHES "^75-real;80-real;86-real;89-real;90a-real;100-real;120-real;80-virtual;120-virtual$")
  archpolicy_add_output_test(lines_default_fatbin 0
    "sm_75, path topk_grid.*sm_90a, path topk_cluster.*T4 +sm_75 cubin\n +A100 +sm_80 cubin\n +RTX 3090 +sm_86 cubin\n\
 +Jetson Orin +sm_80 PTX, by JIT\n +RTX 4090 +sm_89 cubin\n +H100 +sm_90a cubin\n +B200 +sm_100 cubin\n\
 +B300 +sm_100 cubin\n +RTX 5090 +sm_120 cubin" lines)
  set_tests_properties(lines_default_fatbin PROPERTIES ENVIRONMENT CUDA_VISIBLE_DEVICES=-1)
else()
  archpolicy_add_skipped_test(lines_default_fatbin "this build has another fatbin")
endif()
archpolicy_add_output_test(lines_of_no_file 1 "^lines: cannot read nothing.txt: No such file" lines nothing.txt)
archpolicy_add_output_test(lines_of_a_folder 1 "^lines: cannot read \\.: Is a directory" lines .)
archpolicy_add_output_test(lines_with_a_bad_k 1 "^lines: K must be .* not '5x'" lines ${PROJECT_SOURCE_DIR}/LICENSE 5x)
