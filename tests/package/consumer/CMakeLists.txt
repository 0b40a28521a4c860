# A user's project. The variables choose how it gets archpolicy, and whether it enables CUDA.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)
enable_testing()

if(archpolicy_url)
  include(FetchContent)
  FetchContent_Declare(archpolicy GIT_REPOSITORY ${archpolicy_url} GIT_TAG main)
  FetchContent_MakeAvailable(archpolicy)
elseif(archpolicy_checkout)
  add_subdirectory(${archpolicy_checkout} archpolicy)
else()
  find_package(archpolicy ${wanted_version} CONFIG REQUIRED)
  message(STATUS "archpolicy ${archpolicy_VERSION} in ${archpolicy_DIR}")
endif()

if(CCCL_DIR)
  find_package(CCCL CONFIG REQUIRED)
endif()

add_executable(tables tables.cpp)
target_link_libraries(tables PRIVATE archpolicy::archpolicy)

if(with_cuda)
  enable_language(CUDA)
  add_executable(app app.cu)
  target_link_libraries(app PRIVATE archpolicy::kernels)
  archpolicy_target_architectures(app ARCHITECTURES "8.0+PTX")
  # The device's pass alone shows it.
  add_library(adopted OBJECT EXCLUDE_FROM_ALL adopted.cu)
  set_target_properties(adopted PROPERTIES CUDA_ARCHITECTURES 80-virtual CUDA_PTX_COMPILATION ON)
  archpolicy_adopt(adopted)
endif()
