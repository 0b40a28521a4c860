option(ARCHPOLICY_TEST_ALL_SPILLS "Check the spills of all eight types, and not of one of each size" OFF)

set(codes 90a)
if(ARCHPOLICY_TEST_ALL)
  set(codes ${archpolicy_default_cubins})
endif()
foreach(code IN LISTS codes)
  if(CUDAToolkit_VERSION MATCHES "^13\\.0\\.")
    add_test(NAME spills_sm${code} COMMAND ${CMAKE_COMMAND} "-DNVCC=${archpolicy_nvcc}" -DCODE=${code}
                                           -DALL_TYPES=${ARCHPOLICY_TEST_ALL_SPILLS}
                                           -P ${CMAKE_CURRENT_SOURCE_DIR}/spills.cmake)
  else()
    archpolicy_add_skipped_test(spills_sm${code} "the policies' register counts are those of nvcc 13.0")
  endif()
endforeach()
