# One family in three files (sm_80 code, the card's plain code and its `a` code), linked in every way and both orders.

archpolicy_return_unless_gpu(dispatch_link)
set(gpu ${ARCHPOLICY_TEST_GPU})
if(NOT ${gpu}a IN_LIST archpolicy_toolkit_targets)
  archpolicy_add_skipped_test(dispatch_link "it needs a card with an `a` target")
  return()
endif()

set(ways optimised debug rdc)
if(EXISTS ${CUDAToolkit_LIBRARY_ROOT}/nvvm/lib64/libnvvm.so)
  list(APPEND ways dlto)
else()
  archpolicy_add_skipped_test(dispatch_link_dlto "this toolkit lacks nvvm/lib64/libnvvm.so, which -dlto links with")
endif()

set(parts older plain specific)
set(codes 80 ${gpu} ${gpu}a)
set(reals ${gpu} ${gpu} ${gpu}a)
foreach(part code real IN ZIP_LISTS parts codes reals)
  set(cubin -gencode=arch=compute_${code},code=sm_${real})
  set(optimised_flags ${cubin} -Xcompiler=-O2)
  set(debug_flags ${cubin} -G -Xcompiler=-O0,-fPIC)
  set(rdc_flags ${cubin} -rdc=true -Xcompiler=-O0)
  set(dlto_flags -gencode=arch=compute_${code},code=lto_${code} -rdc=true -Xcompiler=-O0)
  foreach(way IN LISTS ways)
    archpolicy_add_cuda_object(link_${way}_${part} link_part.cu ${${way}_flags})
    target_compile_definitions(link_${way}_${part} PRIVATE TEST_PART=${part}_part TEST_TARGET="sm_${code}")
  endforeach()

  # Unoptimised, so that every inline function is open to interposition, and each with a runtime of its own.
  add_library(link_shared_${part} SHARED $<TARGET_OBJECTS:link_debug_${part}>)
  target_link_libraries(link_shared_${part} PRIVATE CUDA::cudart_static)
  set_target_properties(link_shared_${part} PROPERTIES LINKER_LANGUAGE CXX BUILD_RPATH_USE_ORIGIN ON)
endforeach()

add_library(link_test OBJECT link_test.cpp)
target_link_libraries(link_test PUBLIC archpolicy_gpu_test_main)

foreach(way ${ways} shared)
  foreach(order forward backward)
    set(name dispatch_link_${way}_${order})
    list(TRANSFORM parts PREPEND link_${way}_ OUTPUT_VARIABLE inputs)
    if(order STREQUAL backward)
      list(REVERSE inputs)
    endif()

    add_executable(test_${name})
    target_link_libraries(test_${name} PRIVATE link_test ${inputs})
    set_target_properties(test_${name} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
    if(way MATCHES "rdc|dlto")
      list(TRANSFORM inputs REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
      add_custom_command(OUTPUT ${name}.o
        COMMAND ${archpolicy_nvcc} -dlink -gencode=arch=compute_${gpu}a,code=sm_${gpu}a $<$<STREQUAL:${way},dlto>:-dlto>
                ${objects} -o ${name}.o
        DEPENDS ${inputs} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
      target_sources(test_${name} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
    endif()
    archpolicy_run_on_gpu(${name} test_${name})
  endforeach()
endforeach()
