# The operator becomes a fatbin of LTO-IR, and that a C array.
find_program(ARCHPOLICY_BIN2C bin2c HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
set(operator ${CMAKE_CURRENT_SOURCE_DIR}/jit_operator.cu)
add_custom_command(OUTPUT jit_operator.h DEPENDS ${operator} BYPRODUCTS jit_operator.fatbin VERBATIM
  COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} "$<$<BOOL:${CMAKE_CUDA_HOST_COMPILER}>:-ccbin=${CMAKE_CUDA_HOST_COMPILER}>"
          -fatbin -rdc=true -gencode=arch=compute_75,code=lto_75 ${operator} -o jit_operator.fatbin
  COMMAND ${ARCHPOLICY_BIN2C} --const --static --name operator_ir jit_operator.fatbin > jit_operator.h
  COMMAND_EXPAND_LISTS)

add_executable(jit jit.cpp jit_operator.h)
target_include_directories(jit PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(jit PRIVATE archpolicy::archpolicy archpolicy_warnings CUDA::cudart_static ${CMAKE_DL_LIBS})
