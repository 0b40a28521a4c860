set(archpolicy_holds_stock_kernels ON)
archpolicy_add_gpu_test(cub_drop_in drop_in_test.cu routes_test.cu)
archpolicy_add_gpu_test(cub_select select_test.cu segments_test.cu)
block()
  # The sort's own tests cover the other targets.
  list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
  set_source_files_properties(merge_sort_test.cu PROPERTIES COMPILE_OPTIONS $<$<CUDA_COMPILER_ID:NVIDIA>:--extended-lambda>)
  archpolicy_add_gpu_test(cub_merge_sort merge_sort_test.cu)
endblock()
archpolicy_add_test(cub_route_rule route_rule_test.cu)
set_target_properties(test_cub_route_rule PROPERTIES CUDA_ARCHITECTURES 90-virtual)

archpolicy_add_test(cub_route_page route_page.cpp)
target_compile_definitions(test_cub_route_page PRIVATE PAGE="${PROJECT_SOURCE_DIR}/docs/routes.md")

archpolicy_return_unless_all(cub_builds)

set(codes 80 90a 120)
set(block_sizes 224 352 160)
foreach(code threads IN ZIP_LISTS codes block_sizes)
  if(NOT code IN_LIST archpolicy_toolkit_targets)
    archpolicy_add_skipped_test(cub_ptx_${code} "this toolkit lacks the target")
    continue()
  endif()
  archpolicy_add_cuda_object(cub_ptx_${code} images.cu -arch=compute_${code})
  set_target_properties(cub_ptx_${code} PROPERTIES CUDA_PTX_COMPILATION ON)
  add_test(NAME cub_ptx_${code} COMMAND ${CMAKE_COMMAND} -DPTX=$<TARGET_OBJECTS:cub_ptx_${code}> -DTHREADS=${threads}
                                        -P ${CMAKE_CURRENT_SOURCE_DIR}/check_ptx.cmake)
endforeach()

# Nine compilations of CUB, which show nothing unless they run.
if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^90")
  add_test(NAME cub_links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.sh links ${archpolicy_nvcc})
  set_tests_properties(cub_links PROPERTIES LABELS gpu)
else()
  archpolicy_add_skipped_test(cub_links "it needs a Hopper card")
endif()

add_test(NAME cub_builds COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/builds.sh ${PROJECT_SOURCE_DIR} ${CMAKE_CUDA_COMPILER})
set_tests_properties(cub_builds PROPERTIES TIMEOUT 600)
