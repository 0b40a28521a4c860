include(${PROJECT_SOURCE_DIR}/cmake/doctest.cmake)

# The GPU tests are built for the card's own target. ARCHPOLICY_TEST_ALL adds every older one that it can execute or,
# without a card, compiles them for one target. They then skip.
set(has_card OFF)
if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^([0-9]+)")
  set(ARCHPOLICY_TEST_GPU ${CMAKE_MATCH_1} CACHE STRING "The SM of the card that runs the GPU tests")
  set(has_card ON)
else()
  set(ARCHPOLICY_TEST_GPU 90 CACHE STRING "The SM of the card that runs the GPU tests")
endif()
set(executable "")
foreach(code 75 80 86 89 90 100 120 ${ARCHPOLICY_TEST_GPU} ${ARCHPOLICY_TEST_GPU}f ${ARCHPOLICY_TEST_GPU}a)
  string(REGEX MATCH "[0-9]+" number ${code})
  if(number LESS_EQUAL ARCHPOLICY_TEST_GPU AND code IN_LIST archpolicy_toolkit_targets)
    list(APPEND executable ${code})
  endif()
endforeach()
list(REMOVE_DUPLICATES executable)

if(ARCHPOLICY_EMULATE)
  set(ARCHPOLICY_TEST_TARGETS ${archpolicy_emulated_sm})
  set(ARCHPOLICY_TEST_TARGETS ${archpolicy_emulated_sm} PARENT_SCOPE)
endif()

set(archpolicy_builds_gpu_tests OFF)
if(has_card OR ARCHPOLICY_TEST_ALL OR ARCHPOLICY_TEST_TARGETS)
  set(archpolicy_builds_gpu_tests ON)
endif()
set(archpolicy_tests_all_fatbins OFF)
if(has_card AND ARCHPOLICY_TEST_ALL)
  set(archpolicy_tests_all_fatbins ON)
else()
  list(GET executable -1 executable)
endif()
if(NOT has_card AND NOT ARCHPOLICY_TEST_TARGETS AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 13.0)
  set(archpolicy_only_compiles_gpu_tests ON PARENT_SCOPE)
endif()
if(NOT ARCHPOLICY_TEST_TARGETS)
  set(ARCHPOLICY_TEST_TARGETS ${executable} PARENT_SCOPE)
endif()
set(archpolicy_builds_gpu_tests ${archpolicy_builds_gpu_tests} PARENT_SCOPE)
set(archpolicy_tests_all_fatbins ${archpolicy_tests_all_fatbins} PARENT_SCOPE)
option(ARCHPOLICY_TEST_REQUIRE_GPU "A test that finds no GPU fails, and is not skipped" OFF)

add_library(archpolicy_test_main STATIC main.cpp)
add_library(archpolicy_gpu_test_main STATIC gpu_main.cpp)
target_link_libraries(archpolicy_gpu_test_main PUBLIC CUDA::cudart_static)
foreach(main archpolicy_test_main archpolicy_gpu_test_main)
  target_include_directories(${main} PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${main} PUBLIC doctest::doctest archpolicy::archpolicy archpolicy_warnings)
  target_compile_definitions(${main} PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
  # Optimising doctest's runner would more than double its compile time.
  target_compile_options(${main} PRIVATE -O0)
endforeach()

# nvcc with the project's headers, for tests that call the compiler themselves.
set(archpolicy_nvcc ${CMAKE_CUDA_COMPILER} -std=c++17 -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/kernels)
if(CMAKE_CUDA_HOST_COMPILER)
  list(APPEND archpolicy_nvcc -ccbin=${CMAKE_CUDA_HOST_COMPILER})
endif()
set(archpolicy_nvcc ${archpolicy_nvcc} PARENT_SCOPE)

# archpolicy_add_test(NAME SOURCE...): a doctest program that needs no GPU.
function(archpolicy_add_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE archpolicy_test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# archpolicy_add_skipped_test(NAME REASON): stands in the report for a test that cannot be built here.
function(archpolicy_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "skipped: ")
endfunction()

# archpolicy_return_unless_all(NAME): leaves the rest of a folder's tests to ARCHPOLICY_TEST_ALL.
macro(archpolicy_return_unless_all name)
  if(NOT ARCHPOLICY_TEST_ALL)
    archpolicy_add_skipped_test(${name} "ARCHPOLICY_TEST_ALL is off")
    return()
  endif()
endmacro()

# archpolicy_return_unless_gpu(NAME): the same for tests that are built only with a card, or with that option.
macro(archpolicy_return_unless_gpu name)
  if(NOT archpolicy_builds_gpu_tests)
    archpolicy_add_skipped_test(${name} "no GPU")
    return()
  endif()
endmacro()

# archpolicy_add_build_test(NAME FOLDER): a user's project that must build. It gets this checkout as ARCHPOLICY_DIR.
function(archpolicy_add_build_test name folder)
  if(NOT 120 IN_LIST archpolicy_toolkit_targets)
    archpolicy_add_skipped_test(${name} "it needs CUDA 12.8")
    return()
  endif()
  add_test(NAME ${name} COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${name}
    --build-generator ${CMAKE_GENERATOR} --build-noclean --build-options -DARCHPOLICY_DIR=${PROJECT_SOURCE_DIR}
    -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_HOST_COMPILER=${CMAKE_CUDA_HOST_COMPILER})
endfunction()

# archpolicy_run_on_gpu(NAME PROGRAM [VARIABLE=VALUE...]): a test that shows as skipped where there is no GPU.
# They run one at a time: some take gigabytes, and some hold most SMs.
function(archpolicy_run_on_gpu name program)
  list(GET program 0 target)
  if(NOT TARGET ${target})
    archpolicy_return_unless_gpu(${name})
  endif()
  add_test(NAME ${name} COMMAND ${program})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu RESOURCE_LOCK gpu TIMEOUT 900
    ENVIRONMENT "ARCHPOLICY_TEST_REQUIRE_GPU=$<BOOL:${ARCHPOLICY_TEST_REQUIRE_GPU}>;${ARGN}")
endfunction()

# archpolicy_add_output_test(NAME EXIT_CODE PATTERN PROGRAM [ARGUMENT...]): both the exit code and the output must be right.
# CTest's own test of the output would ignore the exit code.
function(archpolicy_add_output_test name exit_code pattern program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DEXIT_CODE=${exit_code} "-DPATTERN=${pattern}"
                                "-DCOMMAND=${program};${ARGN}" -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/expect.cmake)
endfunction()

# archpolicy_run_example(NAME PATTERN PROGRAM [ARGUMENT...]): the same for an example that says "no GPU" if it finds none.
function(archpolicy_run_example name pattern)
  archpolicy_add_output_test(${name} 0 "${pattern}" ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS gpu RESOURCE_LOCK gpu)
  if(ARCHPOLICY_TEST_REQUIRE_GPU)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "^no GPU")
  else()
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^no GPU")
  endif()
endfunction()

# archpolicy_add_cuda_object(NAME SOURCE FLAG...): an object library whose images come from the flags alone.
function(archpolicy_add_cuda_object name source)
  add_library(${name} OBJECT ${source})
  set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES OFF)
  target_compile_options(${name} PRIVATE ${ARGN})
  target_link_libraries(${name} PRIVATE archpolicy::archpolicy archpolicy_warnings)
endfunction()

add_custom_target(gpu_tests)

# archpolicy_add_gpu_test(NAME SOURCE...): one doctest program for each of ARCHPOLICY_TEST_TARGETS. Each holds that
# target's code alone, assembled for the card at hand, and ARCHPOLICY_TEST_TARGET names the target. The target
# gpu_tests builds them all, and their label is one_target.
# A folder whose programs are mostly CUB's kernels sets archpolicy_holds_stock_kernels. Where they will not run, their
# device code then ends as PTX that is not optimised, which nearly halves their build.
function(archpolicy_add_gpu_test name)
  foreach(code IN LISTS ARCHPOLICY_TEST_TARGETS)
    archpolicy_return_unless_gpu(${name}_sm${code})
    set(real ${ARCHPOLICY_TEST_GPU})
    if(code MATCHES "[af]$")
      set(real ${code})
    endif()
    set(program test_${name}_sm${code})
    add_executable(${program} ${ARGN})
    set_target_properties(${program} PROPERTIES CUDA_ARCHITECTURES OFF)
    set(flags -gencode=arch=compute_${code},code=sm_${real})
    if(archpolicy_holds_stock_kernels AND archpolicy_only_compiles_gpu_tests)
      set(flags -arch=compute_${code} --Ofast-compile=max)
    endif()
    if(ARCHPOLICY_EMULATE)
      target_link_libraries(${program} PRIVATE archpolicy_emulation)
    else()
      target_compile_options(${program} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
    endif()
    target_compile_definitions(${program} PRIVATE ARCHPOLICY_TEST_TARGET="sm_${code}")
    target_link_libraries(${program} PRIVATE archpolicy_gpu_test_main)
    add_dependencies(gpu_tests ${program})
    archpolicy_run_on_gpu(${name}_sm${code} ${program})
    set_property(TEST ${name}_sm${code} APPEND PROPERTY LABELS one_target)
  endforeach()
endfunction()

# archpolicy_run_on_parts(NAME): runs that GPU test again in green contexts of 8 and of 64 SMs, as the newest target's code.
function(archpolicy_run_on_parts name)
  list(GET ARCHPOLICY_TEST_TARGETS -1 code)
  foreach(sms 8 64)
    archpolicy_run_on_gpu(${name}_on_${sms}_sms test_${name}_sm${code} ARCHPOLICY_TEST_SMS=${sms})
  endforeach()
endfunction()
