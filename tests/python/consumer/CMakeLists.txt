# A user's scikit-build-core project. Nothing tells it where archpolicy is.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)
find_package(archpolicy CONFIG REQUIRED)

add_library(kernel MODULE kernel.cu)
target_link_libraries(kernel PRIVATE archpolicy::archpolicy)
archpolicy_target_architectures(kernel ARCHITECTURES 9.0a)
install(TARGETS kernel DESTINATION consumer)
