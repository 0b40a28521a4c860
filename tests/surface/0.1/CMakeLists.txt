# Every public name of release 0.1. Later releases must build this folder as it is.
cmake_minimum_required(VERSION 3.25)
project(surface LANGUAGES CXX CUDA)
set(ARCHPOLICY_BUILD_TESTS OFF)
set(ARCHPOLICY_BUILD_EXAMPLES OFF)
set(ARCHPOLICY_BUILD_BENCHMARKS OFF)
set(ARCHPOLICY_BUILD_TOOLS OFF)
set(ARCHPOLICY_INSTALL OFF)
add_subdirectory(${ARCHPOLICY_DIR} archpolicy)
find_package(CUDAToolkit REQUIRED)

add_library(tables OBJECT tables.cpp)
target_link_libraries(tables PRIVATE archpolicy::archpolicy)

add_library(surface STATIC jit.cpp dispatch.cu tune.cu cub.cu kernels.cu)
target_link_libraries(surface PRIVATE archpolicy::kernels CUDA::toolkit)
archpolicy_target_architectures(surface ARCHITECTURES compute_90 DIALECT pytorch PTX listed COMPRESS speed
  MIN_DRIVER 580 CUDA_VERSION ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR} DROP_UNSUPPORTED)
archpolicy_source_architectures(surface SOURCES primitives.cu FEATURE cp_async_bulk FAMILY Hopper RESULT found REQUIRED)
