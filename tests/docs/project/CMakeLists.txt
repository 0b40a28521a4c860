# The manual's code that is in no example.
cmake_minimum_required(VERSION 3.25)
project(manual LANGUAGES CXX CUDA)
add_subdirectory(${ARCHPOLICY_DIR} archpolicy)
find_package(CUDAToolkit REQUIRED)

add_library(pages OBJECT kernels.cu algorithms.cu launch.cu cub.cu host.cpp)
target_link_libraries(pages PRIVATE archpolicy::archpolicy CUDA::toolkit)
archpolicy_target_architectures(pages ARCHITECTURES 90-virtual)

add_library(my_lib STATIC)
archpolicy_target_architectures(my_lib ARCHITECTURES "8.0+PTX 8.6 9.0a 10.0 12.0+PTX" COMPRESS size MIN_DRIVER 580)
archpolicy_source_architectures(my_lib SOURCES gemm_hopper.cu FEATURE wgmma RESULT has_hopper_gemm)
archpolicy_source_architectures(my_lib SOURCES gemm_blackwell.cu FAMILY 12.x REQUIRED)

file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/archpolicy-config.cmake CONTENT "")
add_library(my_target OBJECT adoption.cu)
archpolicy_target_architectures(my_target ARCHITECTURES 90-virtual)
find_package(archpolicy CONFIG REQUIRED)
archpolicy_adopt(my_target)             # its CUDA files
archpolicy_adopt(my_target CONTAINERS)  # and its device_vectors take pooled memory
