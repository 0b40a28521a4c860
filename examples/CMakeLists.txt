add_compile_options("$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:${archpolicy_pytorch_flags}>")

add_executable(hello hello.cu)
target_link_libraries(hello PRIVATE archpolicy::archpolicy archpolicy_warnings)
include(jit.cmake)

add_library(lines_analyse STATIC lines/analyse.cu)
target_include_directories(lines_analyse PUBLIC lines)
target_link_libraries(lines_analyse PUBLIC archpolicy::archpolicy archpolicy_warnings)
# This spells the list out, `all` and `native` included, so that the program can describe its own fatbin.
archpolicy_target_architectures(lines_analyse ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} DIALECT cmake)
# This one file is nearly all of the program's build, so its targets are compiled side by side.
target_compile_options(lines_analyse PRIVATE $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:--threads=0>)

find_file(LINES_DEFAULT_FILE cuda_runtime_api.h HINTS ${CUDAToolkit_INCLUDE_DIRS} REQUIRED)
add_executable(lines lines/main.cpp lines/fatbin.cpp)
target_link_libraries(lines PRIVATE lines_analyse)
target_compile_definitions(lines PRIVATE LINES_DEFAULT_FILE="${LINES_DEFAULT_FILE}"
  LINES_ARCHITECTURES="$<JOIN:$<TARGET_PROPERTY:lines_analyse,_ARCHPOLICY_IMAGES>, >")
add_subdirectory(matvec)

add_executable(head_norm head_norm.cu)
target_link_libraries(head_norm PRIVATE archpolicy::archpolicy archpolicy_warnings)

add_executable(sampling sampling.cu)
target_link_libraries(sampling PRIVATE archpolicy::archpolicy archpolicy_warnings)
# One target is enough, since the tests compile the sampler for the others.
if(CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
  set_target_properties(sampling PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES_NATIVE}")
else()
  set_target_properties(sampling PROPERTIES CUDA_ARCHITECTURES 80-virtual)
endif()

# These are projects of their own, whose find_package(archpolicy) is to take the targets of this build.
file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/archpolicy-config.cmake CONTENT "")
link_libraries(archpolicy_warnings)
if(CMAKE_CUDA_COMPILER_ID STREQUAL "NVIDIA" AND NOT WIN32)
  add_subdirectory(neighbours)
endif()
add_subdirectory(softmax)
add_subdirectory(two_libraries)
