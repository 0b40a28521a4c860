cmake_minimum_required(VERSION 3.25)
project(archpolicy VERSION 0.3.0 LANGUAGES CXX)

option(ARCHPOLICY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ARCHPOLICY_TEST_ALL "Add the tests that take long to compile" OFF)
option(ARCHPOLICY_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ARCHPOLICY_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ARCHPOLICY_BUILD_TOOLS "Build the archpolicy command" OFF)
option(ARCHPOLICY_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

add_library(archpolicy INTERFACE)
add_library(archpolicy::archpolicy ALIAS archpolicy)
target_include_directories(archpolicy INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${PROJECT_SOURCE_DIR}/kernels>")
# A plain cuda_std_17 is an error for a C++ target whose folder has not enabled CUDA while another has.
target_compile_features(archpolicy INTERFACE cxx_std_17 $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)
# The CCCL that the user's project has chosen, before or after archpolicy. Otherwise nvcc finds the toolkit's.
target_link_libraries(archpolicy INTERFACE $<TARGET_NAME_IF_EXISTS:CCCL::CCCL>)

# Another name for the same headers.
add_library(archpolicy_kernels INTERFACE)
add_library(archpolicy::kernels ALIAS archpolicy_kernels)
target_link_libraries(archpolicy_kernels INTERFACE archpolicy)

include(cmake/architectures.cmake)

if(ARCHPOLICY_BUILD_TESTS OR ARCHPOLICY_BUILD_EXAMPLES OR ARCHPOLICY_BUILD_BENCHMARKS)
  include(cmake/development.cmake)
endif()
if(ARCHPOLICY_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(ARCHPOLICY_INSTALL)
  include(cmake/install.cmake)
endif()
if(ARCHPOLICY_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ARCHPOLICY_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(ARCHPOLICY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
