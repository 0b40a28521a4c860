# A user's project with clang as its CUDA compiler. test_clang.py builds it and reads the images back.
cmake_minimum_required(VERSION 3.25)
set(CMAKE_CUDA_ARCHITECTURES 89-real)
project(user LANGUAGES CXX CUDA)
add_subdirectory(../../.. archpolicy)
set(kernel ../project/kernel.cu)

add_library(listed OBJECT ${kernel})
archpolicy_target_architectures(listed ARCHITECTURES "8.0 9.0a 12.0" PTX newest COMPRESS size)

add_library(ptx_only OBJECT ${kernel})
archpolicy_target_architectures(ptx_only ARCHITECTURES "75-virtual 8.6(8.0) 9.0" DROP_UNSUPPORTED COMPRESS speed)

add_library(narrowed OBJECT ${kernel})
archpolicy_target_architectures(narrowed ARCHITECTURES "8.0+PTX 9.0a" COMPRESS none)
archpolicy_source_architectures(narrowed SOURCES ../project/hopper.cu FEATURE wgmma)

add_library(spare OBJECT EXCLUDE_FROM_ALL ${kernel})
cmake_language(EVAL CODE "${MISTAKE}")
