# The work of gencode.cmake, which runs this with the options as arg_*.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/resolve.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/releases.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/table.cmake)

set(subject archpolicy)
_archpolicy_resolve()
_archpolicy_gencode_flags(flags "${images}")
execute_process(COMMAND ${CMAKE_COMMAND} -E echo ${flags} ${compression_flags} COMMAND_ERROR_IS_FATAL ANY)
