# Prints nvcc's flags for a list of architectures, and its report on standard error:
#   cmake -DARCHITECTURES="8.0+PTX 9.0a" -P gencode.cmake
# The options are those of archpolicy_target_architectures. See docs/architectures.md.
cmake_minimum_required(VERSION 3.25)

# CMake ends an error with its call stack, unless it is raised outside any function. So this file has none.
set(options ARCHITECTURES PTX COMPRESS MIN_DRIVER CUDA_VERSION DIALECT DROP_UNSUPPORTED FEATURE FAMILY
  CMAKE_CUDA_COMPILER)

# CMake itself would pass over a misspelt option, an unquoted list, and whatever follows the script's name.
set(past_script FALSE)
math(EXPR last "${CMAKE_ARGC} - 1")
foreach(index RANGE 1 ${last})
  set(word "${CMAKE_ARGV${index}}")
  if(previous STREQUAL "-P")
    set(past_script TRUE)
  elseif(past_script)
    message(FATAL_ERROR " archpolicy: '${word}' must come before -P")
  elseif(previous STREQUAL "-D" OR word MATCHES "^-D.")
    string(REGEX REPLACE "^-D|[:=].*" "" name "${word}")
    if(NOT name IN_LIST options)
      list(JOIN options ", " options)
      message(FATAL_ERROR " archpolicy: '${name}' is not an option. They are ${options}")
    endif()
  elseif(NOT word MATCHES "^-" OR word MATCHES "^--?(gen|arch|gpu)")
    message(FATAL_ERROR " archpolicy: '${word}' belongs to no option: put the whole list in quotes")
  endif()
  set(previous "${word}")
endforeach()

execute_process(
  COMMAND ${CMAKE_COMMAND} "-Darg_ARCHITECTURES=${ARCHITECTURES}" "-Darg_PTX=${PTX}" "-Darg_COMPRESS=${COMPRESS}"
    "-Darg_MIN_DRIVER=${MIN_DRIVER}" "-Darg_CUDA_VERSION=${CUDA_VERSION}" "-Darg_DIALECT=${DIALECT}"
    "-Darg_DROP_UNSUPPORTED=${DROP_UNSUPPORTED}" "-Darg_FEATURE=${FEATURE}" "-Darg_FAMILY=${FAMILY}"
    "-DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER}" -P "${CMAKE_CURRENT_LIST_DIR}/architectures/print_flags.cmake"
  ERROR_VARIABLE report ERROR_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed)

set(refusal "archpolicy: the flags could not be worked out")
if(report MATCHES "^(.*)CMake Error at [^\n]*\n +(archpolicy: [^\n]*)")
  set(refusal "${CMAKE_MATCH_2}")
  string(STRIP "${CMAKE_MATCH_1}" report)
endif()
if(NOT report STREQUAL "")
  message(NOTICE "${report}")
endif()
if(failed)
  message(FATAL_ERROR " ${refusal}")
endif()
