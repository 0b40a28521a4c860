# Compiles kernels.cu with NVCC for CODE and each type, and checks what only the cubin shows:
#   - the spills. A kernel that spills more than a few words can lose a third of its speed.
#   - with RUNTIME, the launches. That library stands in for the card whose SM is CODE.
cmake_minimum_required(VERSION 3.25)

set(limit 32)
set(types char __nv_bfloat16 float long)
if(ALL_TYPES)
  list(APPEND types short __half int double)
endif()
set(output -cubin)
if(RUNTIME)
  # The real runtime gives the calls that the headers hold and the program never makes.
  set(output --no-compress --no-device-link ${RUNTIME} -cudart=shared -Xlinker=-rpath,${LIBRARIES})
endif()
foreach(type IN LISTS types)
  execute_process(COMMAND ${NVCC} -gencode=arch=compute_${CODE},code=sm_${CODE} -DITEM=${type} -Xptxas=-v -o sm${CODE}
                          ${CMAKE_CURRENT_LIST_DIR}/kernels.cu ${output} ERROR_VARIABLE log RESULT_VARIABLE failed)
  string(REGEX MATCHALL "properties for [^\n]*\n[^\n]* [0-9]+ bytes spill stores" kernels "${log}")
  if(failed OR NOT kernels MATCHES sort_radix OR NOT kernels MATCHES merge_selection)
    message(FATAL_ERROR "ptxas did not report on the kernels:\n${log}")
  endif()
  foreach(kernel IN LISTS kernels)
    string(REGEX MATCH " ([0-9]+) bytes spill stores" ignored "${kernel}")
    if(CMAKE_MATCH_1 GREATER limit)
      message(SEND_ERROR "${type} on sm_${CODE}: ${kernel}")
    endif()
  endforeach()
  if(RUNTIME)
    execute_process(COMMAND ./sm${CODE} COMMAND_ERROR_IS_FATAL ANY)
  endif()
endforeach()
