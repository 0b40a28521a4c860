option(ARCHPOLICY_TEST_ALL_SPILLS "Check the spills of all eight types, and not of one of each size" OFF)

if(NOT CUDAToolkit_VERSION MATCHES "^13\\.0\\.")
  archpolicy_add_skipped_test(spills "the policies' register counts are those of nvcc 13.0")
  return()
endif()

add_library(archpolicy_without_gpu STATIC ${PROJECT_SOURCE_DIR}/tools/emulate/without_gpu.cpp)
target_link_libraries(archpolicy_without_gpu PRIVATE archpolicy::archpolicy archpolicy_warnings CUDA::toolkit)

set(codes 90a)
if(ARCHPOLICY_TEST_ALL)
  set(codes ${archpolicy_default_cubins})
endif()
foreach(code IN LISTS codes)
  set(name spills_sm${code})
  set(runtime "")
  foreach(card IN LISTS archpolicy_cards)
    if(archpolicy_sm_of_${card} STREQUAL code)
      set(name spills_and_launches_${card})
      set(runtime $<TARGET_FILE:archpolicy_without_gpu>)
    endif()
  endforeach()
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" -DCODE=${code} -DRUNTIME=${runtime}
                                -DLIBRARIES=${CUDAToolkit_LIBRARY_DIR} -DALL_TYPES=${ARCHPOLICY_TEST_ALL_SPILLS}
                                -P ${CMAKE_CURRENT_SOURCE_DIR}/check.cmake)
endforeach()
