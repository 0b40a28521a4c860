# Two files that differ in their targets and in --default-stream, linked in both orders, whole and under -rdc.
archpolicy_return_unless_gpu(dispatch_flags)
set(gpu ${ARCHPOLICY_TEST_GPU})
if(gpu LESS_EQUAL 75)
  archpolicy_add_skipped_test(dispatch_flags "it needs a card that runs two targets' code")
  return()
endif()

# nvcc 13 would otherwise give each file its own copy of a kernel template.
if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
  set(whole_flags -static-global-template-stub=false)
endif()
set(rdc_flags -rdc=true)
set(debug_flags ${whole_flags} -G)

add_library(flags_test OBJECT flags_test.cpp)
target_link_libraries(flags_test PUBLIC archpolicy_gpu_test_main)
foreach(way whole rdc debug)
  archpolicy_add_cuda_object(flags_${way}_legacy part.cu ${${way}_flags} -gencode=arch=compute_75,code=sm_${gpu})
  archpolicy_add_cuda_object(flags_${way}_per_thread part.cu ${${way}_flags} -gencode=arch=compute_${gpu},code=sm_${gpu}
                             --default-stream=per-thread)
  target_compile_definitions(flags_${way}_legacy PRIVATE TEST_PART=legacy_part)
  target_compile_definitions(flags_${way}_per_thread PRIVATE TEST_PART=per_thread_part)

  set(inputs flags_${way}_legacy flags_${way}_per_thread)
  foreach(order forward backward)
    set(name dispatch_flags_${way}_${order})
    add_executable(test_${name})
    target_link_libraries(test_${name} PRIVATE flags_test ${inputs})
    if(way STREQUAL rdc)
      list(TRANSFORM inputs REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
      add_custom_command(OUTPUT ${name}.o
        COMMAND ${archpolicy_nvcc} -dlink -gencode=arch=compute_${gpu},code=sm_${gpu} ${objects} -o ${name}.o
        DEPENDS ${inputs} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
      target_sources(test_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    endif()
    archpolicy_run_on_gpu(${name} test_${name})
    list(REVERSE inputs)
  endforeach()
endforeach()
