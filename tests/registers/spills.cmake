# Compiles kernels.cu with NVCC for CODE and each type. A kernel that spills more than a few words can lose a third of its
# speed, and nothing else without a GPU would show that.
cmake_minimum_required(VERSION 3.25)

set(limit 32)
set(types char __nv_bfloat16 float long)
if(ALL_TYPES)
  list(APPEND types short __half int double)
endif()
foreach(type IN LISTS types)
  execute_process(COMMAND ${NVCC} -arch=sm_${CODE} -DITEM=${type} -cubin -Xptxas=-v -o sm${CODE}.cubin
                          ${CMAKE_CURRENT_LIST_DIR}/kernels.cu ERROR_VARIABLE log COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "properties for [^\n]*\n[^\n]* [0-9]+ bytes spill stores" kernels "${log}")
  if(NOT kernels MATCHES sort_radix OR NOT kernels MATCHES merge_selection)
    message(FATAL_ERROR "ptxas did not report on the kernels:\n${log}")
  endif()
  foreach(kernel IN LISTS kernels)
    string(REGEX MATCH " ([0-9]+) bytes spill stores" ignored "${kernel}")
    if(CMAKE_MATCH_1 GREATER limit)
      message(SEND_ERROR "${type} on sm_${CODE}: ${kernel}")
    endif()
  endforeach()
endforeach()
