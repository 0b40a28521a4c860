set(ARCHPOLICY_CCCL_DIR "" CACHE PATH "The include folder of the CCCL to benchmark against, if not the toolkit's")

# archpolicy_add_benchmark(NAME SOURCE...): the program bench_NAME.
function(archpolicy_add_benchmark name)
  add_executable(bench_${name} ${ARGN})
  target_include_directories(bench_${name} BEFORE PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR} ${ARCHPOLICY_CCCL_DIR})
  target_link_libraries(bench_${name} PRIVATE archpolicy::kernels archpolicy_warnings)
endfunction()
archpolicy_add_benchmark(dispatch dispatch.cu)
add_subdirectory(cub)
add_subdirectory(topk)
archpolicy_add_benchmark(reduce_scan reduce_scan.cu reduce_scan_peer.cu)
