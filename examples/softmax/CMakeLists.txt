# A row softmax before and after its move to archpolicy. See docs/migration.md.
cmake_minimum_required(VERSION 3.25)
project(softmax LANGUAGES CXX CUDA)
find_package(archpolicy CONFIG REQUIRED)
find_package(CUDAToolkit REQUIRED)
set(SOFTMAX_ARCHITECTURES "7.5 8.0+PTX" CACHE STRING "The architectures of both programs")

add_library(softmax_check OBJECT check.cpp)
target_link_libraries(softmax_check PRIVATE CUDA::toolkit)

add_executable(softmax_before before.cu)
target_link_libraries(softmax_before PRIVATE softmax_check)
archpolicy_target_architectures(softmax_before ARCHITECTURES "${SOFTMAX_ARCHITECTURES}")

add_executable(softmax_after after.cu)
target_link_libraries(softmax_after PRIVATE softmax_check archpolicy::archpolicy)
archpolicy_target_architectures(softmax_after ARCHITECTURES "${SOFTMAX_ARCHITECTURES}")
