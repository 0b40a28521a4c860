set(ARCHPOLICY_CCCL_DIR "" CACHE PATH "The include folder of the CCCL to benchmark against, if not the toolkit's")
set(ARCHPOLICY_BENCH_ARCHITECTURES "" CACHE STRING "A list for the benchmarks that CMAKE_CUDA_ARCHITECTURES cannot spell")

# archpolicy_add_benchmark(NAME SOURCE...): the program bench_NAME.
function(archpolicy_add_benchmark name)
  add_executable(bench_${name} ${ARGN})
  target_include_directories(bench_${name} BEFORE PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR} ${PROJECT_SOURCE_DIR}/tools/retune
                             ${ARCHPOLICY_CCCL_DIR})
  target_link_libraries(bench_${name} PRIVATE archpolicy::archpolicy archpolicy_warnings)
  if(ARCHPOLICY_BENCH_ARCHITECTURES)
    archpolicy_target_architectures(bench_${name} ARCHITECTURES "${ARCHPOLICY_BENCH_ARCHITECTURES}")
  endif()
endfunction()

archpolicy_add_benchmark(dispatch dispatch.cu)
archpolicy_add_benchmark(own_kernels own_kernels/main.cu)
add_subdirectory(cub)
archpolicy_add_benchmark(thrust thrust.cu)
add_subdirectory(topk)
add_subdirectory(sort)
archpolicy_add_benchmark(reduce_scan reduce_scan/main.cu reduce_scan/cub_peer.cu)
archpolicy_add_benchmark(paths paths/main.cu paths/reduce.cu paths/scan.cu paths/topk.cu)
archpolicy_add_benchmark(paths_report paths/report.cu)
