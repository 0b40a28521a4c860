# archpolicy_adopt(TARGET [CONTAINERS]): the target's own cub:: and thrust:: calls take archpolicy's routes. See
# docs/adoption.md.
function(archpolicy_adopt target)
  cmake_parse_arguments(PARSE_ARGV 1 arg CONTAINERS "" "")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "archpolicy_adopt: '${arg_UNPARSED_ARGUMENTS}' is not an option. The only one is CONTAINERS")
  elseif(NOT TARGET "${target}")
    message(FATAL_ERROR "archpolicy_adopt: there is no target '${target}'")
  endif()
  get_property(original TARGET ${target} PROPERTY ALIASED_TARGET)
  if(original)
    set(target ${original})
  endif()
  get_target_property(type ${target} TYPE)
  get_target_property(is_imported ${target} IMPORTED)
  # The target may be a dependency's, in a folder that has enabled CUDA while this one has not.
  get_target_property(home ${target} BINARY_DIR)
  foreach(name IN ITEMS COMPILER_ID FLAGS TOOLKIT_INCLUDE_DIRECTORIES)
    get_directory_property(CMAKE_CUDA_${name} DIRECTORY ${home} DEFINITION CMAKE_CUDA_${name})
  endforeach()
  if(is_imported OR type MATCHES "INTERFACE|UTILITY")
    message(FATAL_ERROR "archpolicy_adopt: ${target} compiles nothing here. Adopt the targets that use it")
  elseif(NOT CMAKE_CUDA_COMPILER_ID)
    message(FATAL_ERROR "archpolicy_adopt: enable the language CUDA for ${target} first")
  elseif(NOT CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" OR CMAKE_HOST_WIN32)
    message(WARNING "archpolicy_adopt: ${target} stays stock, since adoption needs nvcc on Linux")
    return()
  endif()
  if(arg_CONTAINERS)
    set_property(TARGET ${target} PROPERTY ARCHPOLICY_CONTAINERS ON)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_FEATURES cxx_std_17)
  endif()
  if(TARGET ${target}_archpolicy_shadow)
    return()
  endif()

  # Only the build knows the target's whole include path, and so which CCCL it has.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}_archpolicy)
  set(flags $<TARGET_PROPERTY:INCLUDE_DIRECTORIES> $<TARGET_PROPERTY:COMPILE_OPTIONS> "SHELL:${CMAKE_CUDA_FLAGS}"
            ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  file(GENERATE OUTPUT ${folder}/$<CONFIG>/flags.$<COMPILE_LANGUAGE> CONTENT "${flags}" TARGET ${target})
  set(folder ${folder}/$<CONFIG>)
  # To link archpolicy::archpolicy would change the target's exports, and might change its CCCL.
  get_target_property(headers archpolicy::archpolicy INTERFACE_INCLUDE_DIRECTORIES)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/adopt/shadow.cmake)
  set(containers $<BOOL:$<TARGET_PROPERTY:${target},ARCHPOLICY_CONTAINERS>>)
  add_custom_command(OUTPUT ${folder}/written DEPENDS ${script} ${folder}/flags.CUDA VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder}/shadow -DFLAGS_FILE=${folder}/flags.CUDA "-DHEADERS=${headers}"
            -DCONTAINERS=${containers} -P ${script}
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}/written
    COMMENT "Writing archpolicy's shadow headers for ${target}")
  add_custom_target(${target}_archpolicy_shadow DEPENDS ${folder}/written)
  add_dependencies(${target} ${target}_archpolicy_shadow)

  # A C++ file must agree with the CUDA files on the type of a vector.
  set(is_adopted $<OR:$<COMPILE_LANGUAGE:CUDA>,$<AND:${containers},$<COMPILE_LANGUAGE:CXX>>>)
  target_include_directories(${target} BEFORE PRIVATE $<${is_adopted}:${folder}/shadow>)
  target_include_directories(${target} PRIVATE "$<${is_adopted}:${headers}>")
  set_property(TARGET ${target} APPEND PROPERTY COMPILE_FEATURES cuda_std_17)
endfunction()
