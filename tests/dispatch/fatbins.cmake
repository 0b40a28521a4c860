# One program with an object for each image list of fatbins.hpp that this toolkit can build.

archpolicy_return_unless_gpu(dispatch_fatbins)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS fatbins.hpp)
file(STRINGS fatbins.hpp lists REGEX "^ +{\"")
list(TRANSFORM lists REPLACE "^ +{\"([^\"]+)\".*" "\\1")
list(REMOVE_DUPLICATES lists)
if(NOT archpolicy_tests_all_fatbins AND NOT ARCHPOLICY_TEST_ALL_FATBINS)
  list(GET lists 0 lists)
  archpolicy_add_skipped_test(dispatch_other_fatbins "they need a card and ARCHPOLICY_TEST_ALL")
endif()

add_executable(test_dispatch_fatbins fatbin_test.cpp)
target_link_libraries(test_dispatch_fatbins PRIVATE archpolicy_gpu_test_main)
set_target_properties(test_dispatch_fatbins PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS OFF)

foreach(images IN LISTS lists)
  string(MAKE_C_IDENTIFIER "fatbin_${images}" part)
  string(REGEX MATCHALL "[0-9]+[af]?" missing "${images}")
  list(REMOVE_ITEM missing ${archpolicy_toolkit_targets})
  if(missing)
    archpolicy_add_skipped_test(dispatch_${part} "this toolkit lacks ${missing}")
    continue()
  endif()

  string(REPLACE " " ";" flags "${images}")
  list(TRANSFORM flags REPLACE "^([0-9]+[af]?)$" "\\1to\\1")
  list(TRANSFORM flags REPLACE "^(.+)to(.+)$" "-gencode=arch=compute_\\1,code=sm_\\2")
  list(TRANSFORM flags REPLACE "^ptx(.+)$" "-gencode=arch=compute_\\1,code=compute_\\1")
  archpolicy_add_cuda_object(${part} fatbin_part.cu ${flags} -Xcompiler=-O0)
  target_compile_definitions(${part} PRIVATE TEST_PART=${part} TEST_IMAGES="${images}")
  target_link_libraries(test_dispatch_fatbins PRIVATE ${part})
endforeach()

# Without the driver's cache, so that earlier runs cannot change what it does.
archpolicy_run_on_gpu(dispatch_fatbins test_dispatch_fatbins CUDA_CACHE_DISABLE=1)
archpolicy_run_on_gpu(dispatch_fatbins_jit_forced test_dispatch_fatbins CUDA_CACHE_DISABLE=1 CUDA_FORCE_PTX_JIT=1)
archpolicy_run_on_gpu(dispatch_fatbins_jit_disabled test_dispatch_fatbins CUDA_CACHE_DISABLE=1 CUDA_DISABLE_PTX_JIT=1)
