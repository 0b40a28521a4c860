find_package(doctest REQUIRED)

set(ARCHPOLICY_TEST_TARGETS "75;90a" CACHE STRING "The targets whose code each GPU test is built for, a program each")
set(ARCHPOLICY_TEST_GPU 90 CACHE STRING "The SM of the card that runs the GPU tests")

add_library(archpolicy_test_main STATIC main.cpp)
add_library(archpolicy_gpu_test_main STATIC gpu_main.cpp)
target_link_libraries(archpolicy_gpu_test_main PUBLIC CUDA::cudart_static)
foreach(main archpolicy_test_main archpolicy_gpu_test_main)
  target_include_directories(${main} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${main} PUBLIC doctest::doctest archpolicy::kernels archpolicy_warnings)
  target_compile_definitions(${main} PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
endforeach()

# archpolicy_add_test(NAME SOURCE...): a doctest program that needs no GPU.
function(archpolicy_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE archpolicy_test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# archpolicy_add_gpu_test(NAME SOURCE...): one doctest program for each of ARCHPOLICY_TEST_TARGETS. Each holds that
# target's code alone, assembled for the card at hand, and ARCHPOLICY_TEST_TARGET names the target.
function(archpolicy_add_gpu_test name)
  foreach(code IN LISTS ARCHPOLICY_TEST_TARGETS)
    set(real ${ARCHPOLICY_TEST_GPU})
    if(code MATCHES "[af]$")
      set(real ${code})
    endif()
    set(program test_${name}_sm${code})
    add_executable(${program} ${ARGN})
    set_target_properties(${program} PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(${program} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_${code},code=sm_${real}>)
    target_compile_definitions(${program} PRIVATE ARCHPOLICY_TEST_TARGET="sm_${code}")
    target_link_libraries(${program} PRIVATE archpolicy_gpu_test_main)
    add_test(NAME ${name}_sm${code} COMMAND ${program})
    set_tests_properties(${name}_sm${code} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
  endforeach()
endfunction()
