archpolicy_add_gpu_test(thrust_par par_test.cu routes_test.cu select_test.cu)

# Nothing in it depends on the target.
list(GET ARCHPOLICY_TEST_TARGETS -1 ARCHPOLICY_TEST_TARGETS)
archpolicy_add_gpu_test(thrust_memory memory_test.cu)
set(program test_thrust_memory_sm${ARCHPOLICY_TEST_TARGETS})
if(NOT TARGET ${program})
  return()
endif()
target_link_options(${program} PRIVATE LINKER:--wrap=cudaGetDriverEntryPointByVersion LINKER:-rpath,$ORIGIN)
target_link_libraries(${program} PRIVATE ${CMAKE_DL_LIBS})

archpolicy_add_cuda_object(scratch_library library.cu -arch=compute_75 -Xcompiler=-fPIC,-fvisibility=hidden)
foreach(copy 1 2 3)
  add_library(scratch_${copy} MODULE $<TARGET_OBJECTS:scratch_library>)
  target_link_libraries(scratch_${copy} PRIVATE CUDA::cudart_static)
  set_target_properties(scratch_${copy} PROPERTIES LINKER_LANGUAGE CXX)
  add_dependencies(${program} scratch_${copy})
endforeach()
