# Every name that the manual shows, in a program that is compiled and linked.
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

# A list may be written as Python prints one.
add_library(own_kernel STATIC own_kernel.cu)
target_link_libraries(own_kernel PRIVATE archpolicy::archpolicy CUDA::toolkit)
archpolicy_target_architectures(own_kernel ARCHITECTURES "['compute_90']" DIALECT nvcc)

# These lists are read, and nothing is built for them.
foreach(list IN ITEMS Common Hopper+PTX Ada-real)
  add_library(named_${list} OBJECT EXCLUDE_FROM_ALL own_kernel.cu)
  archpolicy_target_architectures(named_${list} ARCHITECTURES ${list})
endforeach()

add_executable(linked main.cpp)
target_link_libraries(linked PRIVATE tables $<LINK_LIBRARY:WHOLE_ARCHIVE,surface,own_kernel> CUDA::cudart_static
                                     ${CMAKE_DL_LIBS})
