# Builds each release's folder as it is, and links all that it compiled into a program.
cmake_minimum_required(VERSION 3.25)
project(linked_surface LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_subdirectory(../0.1 0.1)
add_subdirectory(../0.2 0.2)
add_executable(linked main.cpp)
target_link_libraries(linked PRIVATE tables $<LINK_LIBRARY:WHOLE_ARCHIVE,surface,surface_0_2>
  CUDA::cudart_static ${CMAKE_DL_LIBS})
