# Runs COMMAND, which must end with EXIT_CODE and print something that matches PATTERN.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${COMMAND} RESULT_VARIABLE code OUTPUT_VARIABLE output ERROR_VARIABLE output)
message("${output}")
if(NOT code STREQUAL EXIT_CODE)
  message(FATAL_ERROR "The exit code is ${code}, not ${EXIT_CODE}")
elseif(NOT output MATCHES "${PATTERN}")
  message(FATAL_ERROR "The output does not match ${PATTERN}")
endif()
