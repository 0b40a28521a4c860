# Every public name that release 0.2 added. Later releases must build this folder as it is.
cmake_minimum_required(VERSION 3.25)
project(surface_0_2 LANGUAGES CXX CUDA)
if(NOT TARGET archpolicy::archpolicy)
  add_subdirectory(${ARCHPOLICY_DIR} archpolicy)
endif()
find_package(CUDAToolkit REQUIRED)

# `archpolicy::archpolicy` has the algorithms' headers too, and a list may be written as Python prints one.
add_library(surface_0_2 STATIC host.cpp dispatch.cu kernels.cu cub.cu)
target_link_libraries(surface_0_2 PRIVATE archpolicy::archpolicy CUDA::toolkit)
archpolicy_target_architectures(surface_0_2 ARCHITECTURES "['compute_90']" DIALECT nvcc)

# These lists are read, and nothing is built for them.
foreach(list IN ITEMS Common Hopper+PTX Ada-real)
  add_library(surface_0_2_${list} OBJECT EXCLUDE_FROM_ALL dispatch.cu)
  archpolicy_target_architectures(surface_0_2_${list} ARCHITECTURES ${list})
endforeach()
