# A user's project. test_builds.py builds it and reads the images back.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 89-real)
project(user LANGUAGES CXX CUDA)
add_subdirectory(../../.. archpolicy)

add_library(untouched OBJECT kernel.cu)

add_library(listed OBJECT kernel.cu)
archpolicy_target_architectures(listed ARCHITECTURES "8.0 9.0a;10.0f" 12.0 PTX newest COMPRESS size MIN_DRIVER 580)

add_library(crossed OBJECT kernel.cu)
archpolicy_target_architectures(crossed ARCHITECTURES -gencode arch=compute_80,code=sm_90 COMPRESS speed)

add_library(with_lto OBJECT kernel.cu)
set_target_properties(with_lto PROPERTIES CUDA_SEPARABLE_COMPILATION ON INTERPROCEDURAL_OPTIMIZATION ON)
archpolicy_target_architectures(with_lto ARCHITECTURES "75-virtual 100f")

add_library(narrowed SHARED kernel.cu blackwell.cu host.cpp)
set_target_properties(narrowed PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
archpolicy_target_architectures(narrowed ARCHITECTURES "8.0+PTX 9.0a" COMPRESS none)
archpolicy_source_architectures(narrowed SOURCES hopper.cu FEATURE wgmma RESULT has_hopper)
archpolicy_source_architectures(narrowed SOURCES blackwell.cu FAMILY 100 RESULT has_blackwell)
message(STATUS "built: ${has_hopper} ${has_blackwell}")
file(WRITE ${PROJECT_BINARY_DIR}/late.cu "__global__ void late() {}")
target_sources(narrowed PRIVATE $<$<BOOL:1>:${PROJECT_BINARY_DIR}/late.cu>)

# A source that arrives through a link is out of the function's sight.
add_library(with_source INTERFACE)
target_sources(with_source INTERFACE kernel.cu)
add_library(unseen OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(unseen PRIVATE with_source)
archpolicy_target_architectures(unseen ARCHITECTURES 9.0a)
archpolicy_source_architectures(unseen SOURCES hopper.cu FEATURE wgmma)

cmake_language(EVAL CODE "${MISTAKE}")
