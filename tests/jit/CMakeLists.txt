set(op ${CMAKE_CURRENT_SOURCE_DIR}/op.cu)
set(inputs op_80.ltoir op_90a.ltoir op_80_90a.fatbin)
add_custom_command(OUTPUT ${inputs} DEPENDS ${op} VERBATIM
  COMMAND ${archpolicy_nvcc} -ltoir -rdc=true -gencode=arch=compute_80,code=lto_80 ${op} -o op_80.ltoir
  COMMAND ${archpolicy_nvcc} -ltoir -rdc=true -gencode=arch=compute_90a,code=lto_90a ${op} -o op_90a.ltoir
  COMMAND ${archpolicy_nvcc} -fatbin -rdc=true -gencode=arch=compute_80,code=lto_80
          -gencode=arch=compute_90a,code=lto_90a ${op} -o op_80_90a.fatbin)
add_custom_target(jit_inputs DEPENDS ${inputs})

archpolicy_add_test(jit_link link_test.cpp)
add_executable(test_jit_program program_test.cpp)
target_link_libraries(test_jit_program PRIVATE archpolicy_gpu_test_main)
archpolicy_run_on_gpu(jit_program test_jit_program)

# CUDA 13 has libcu++ in a folder of its own.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE cccl)
set(folders ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${cccl} ${CUDAToolkit_INCLUDE_DIRS})
list(JOIN folders "\", \"-I" include_flags)
foreach(program test_jit_link test_jit_program)
  target_compile_definitions(${program} PRIVATE "NVRTC_INCLUDE_FLAGS=\"-I${include_flags}\"")
  add_dependencies(${program} jit_inputs)
  target_compile_options(${program} PRIVATE -O0)
  target_link_libraries(${program} PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
endforeach()

# An empty file of the library's name, first on the search path, would stop a program that was linked against it.
foreach(library libnvJitLink libnvrtc)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/without_${library})
  file(WRITE ${folder}/${library}.so.${CUDAToolkit_VERSION_MAJOR} "")
  add_test(NAME jit_without_${library} COMMAND test_jit_link --no-skip "--test-case=without ${library}")
  set_tests_properties(jit_without_${library} PROPERTIES
    ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_prepend:${folder} PASS_REGULAR_EXPRESSION " 1 passed . 0 failed")
endforeach()
set_property(TEST jit_link jit_program jit_without_libnvrtc APPEND PROPERTY
  ENVIRONMENT_MODIFICATION LD_LIBRARY_PATH=path_list_append:${CUDAToolkit_LIBRARY_DIR})
