# Prints nvcc's flags for a list of architectures, and its report on standard error:
#   cmake -DARCHITECTURES="8.0 8.6 9.0a 12.0+PTX" -P gencode.cmake
# The options are those of archpolicy_target_architectures. See docs/architectures.md.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/architectures/resolve.cmake)

function(print_flags)
  set(subject archpolicy)
  _archpolicy_load_tables()

  # CMake itself would pass over a misspelt option, an unquoted list, and whatever follows the script's name.
  set(options ${switches} ${values} ${lists} CMAKE_CUDA_COMPILER)
  set(past_script FALSE)
  math(EXPR last "${CMAKE_ARGC} - 1")
  foreach(index RANGE 1 ${last})
    set(word "${CMAKE_ARGV${index}}")
    if(previous STREQUAL "-P")
      set(past_script TRUE)
    elseif(past_script)
      _archpolicy_fail("'${word}' must come before -P")
    elseif(previous STREQUAL "-D" OR word MATCHES "^-D.")
      string(REGEX REPLACE "^-D|[:=].*" "" name "${word}")
      if(NOT name IN_LIST options)
        list(JOIN options ", " options)
        _archpolicy_fail("'${name}' is not an option. They are ${options}")
      endif()
      set(arg_${name} "${${name}}")
    elseif(NOT word MATCHES "^-" OR word MATCHES "^--?(gen|arch|gpu)")
      _archpolicy_fail("'${word}' belongs to no option: put the whole list in quotes")
    endif()
    set(previous "${word}")
  endforeach()

  _archpolicy_resolve()
  _archpolicy_gencode_flags(flags "${images}")
  execute_process(COMMAND ${CMAKE_COMMAND} -E echo ${flags} ${compression_flags} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

print_flags()
