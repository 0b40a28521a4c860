# Compiles mistakes.cu with NVCC: each mistake gives its own message, and there is no other error.
cmake_minimum_required(VERSION 3.25)

set(source ${CMAKE_CURRENT_LIST_DIR}/mistakes.cu)
execute_process(COMMAND ${NVCC} -arch=compute_80 -ptx ${source} -o mistakes.ptx OUTPUT_VARIABLE log ERROR_VARIABLE log)

# nvcc quotes the source line under each error, so only the lines of the errors and their notes count.
string(REPLACE ";" "," log "${log}")
string(REGEX MATCHALL "\\): (error|note)[^\n]*" said "${log}")
file(STRINGS ${source} expected REGEX "^// error: ")
list(TRANSFORM expected REPLACE "^// error: " "")
foreach(message IN LISTS expected)
  string(FIND "${said}" "${message}" at)
  if(at EQUAL -1)
    message(SEND_ERROR "nvcc did not say: ${message}")
  endif()
endforeach()

list(LENGTH expected count)
if(NOT log MATCHES "\n${count} errors detected" OR log MATCHES "warning #2001")
  message(FATAL_ERROR "Expected ${count} errors, and no warning about a call:\n${log}")
endif()
