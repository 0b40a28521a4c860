cmake_minimum_required(VERSION 3.25)
project(archpolicy VERSION 0.1.0 LANGUAGES CXX)

option(ARCHPOLICY_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ARCHPOLICY_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(ARCHPOLICY_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ARCHPOLICY_BUILD_TOOLS "Build the archpolicy command" OFF)

add_library(archpolicy INTERFACE)
add_library(archpolicy::archpolicy ALIAS archpolicy)
target_include_directories(archpolicy INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
# A plain cuda_std_17 is an error for a C++ target whose folder has not enabled CUDA while another has.
target_compile_features(archpolicy INTERFACE cxx_std_17 $<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>)

add_library(archpolicy_kernels INTERFACE)
add_library(archpolicy::kernels ALIAS archpolicy_kernels)
target_include_directories(archpolicy_kernels INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels>)
target_link_libraries(archpolicy_kernels INTERFACE archpolicy)

include(cmake/architectures.cmake)

if(ARCHPOLICY_BUILD_TESTS OR ARCHPOLICY_BUILD_EXAMPLES OR ARCHPOLICY_BUILD_BENCHMARKS)
  include(cmake/development.cmake)
endif()
if(ARCHPOLICY_BUILD_TOOLS)
  add_subdirectory(tools)
endif()
if(ARCHPOLICY_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(ARCHPOLICY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
