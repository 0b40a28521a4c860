# Two shared libraries with one family and different architecture lists, in one program.
cmake_minimum_required(VERSION 3.25)
project(two_libraries LANGUAGES CXX CUDA)
find_package(archpolicy CONFIG REQUIRED)
find_package(CUDAToolkit REQUIRED)

add_library(portable SHARED portable.cu)
target_link_libraries(portable PRIVATE archpolicy::archpolicy)
archpolicy_target_architectures(portable ARCHITECTURES "7.5+PTX")

add_library(recent SHARED recent.cu)
target_link_libraries(recent PRIVATE archpolicy::archpolicy)
archpolicy_target_architectures(recent ARCHITECTURES "8.0+PTX 9.0a")

add_executable(two_libraries main.cpp)
target_link_libraries(two_libraries PRIVATE portable recent archpolicy::archpolicy CUDA::cudart_static)
