# The library of the package archpolicy-torch. See docs/pytorch.md.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_torch LANGUAGES CXX CUDA)
add_subdirectory(../.. archpolicy)

# Not find_package(Torch), which adds its own -gencode flags to every target.
find_package(Python REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python_EXECUTABLE} -c "import importlib.util as u; print(u.find_spec('torch').origin)"
                OUTPUT_VARIABLE torch_init ERROR_QUIET)
cmake_path(GET torch_init PARENT_PATH torch)
set(roots "${torch}" "${torch}/../../../..")  # Conda keeps the headers and libraries at the top of the environment.
find_path(TORCH_INCLUDE torch/csrc/stable/macros.h HINTS ${roots} PATH_SUFFIXES include NO_DEFAULT_PATH)
find_library(TORCH_CPU torch_cpu HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
find_library(TORCH_CUDA torch_cuda HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
if(NOT (TORCH_INCLUDE AND TORCH_CPU AND TORCH_CUDA))
  message(FATAL_ERROR "${Python_EXECUTABLE} has no PyTorch 2.10 or later with CUDA")
endif()

set(architectures "$ENV{TORCH_CUDA_ARCH_LIST}")
if(NOT architectures)
  set(architectures native)
endif()

# Each of PyTorch's names, and its type in C++.
set(all_types float32 float64 float16 bfloat16 int64 int32 int16 int8 uint8)
set(items float double __half __nv_bfloat16 std::int64_t std::int32_t std::int16_t std::int8_t std::uint8_t)
string(TOLOWER "$ENV{ARCHPOLICY_TORCH_DTYPES}" types)
string(REPLACE "torch." "" types "${types}")
string(REGEX MATCHALL "[^ \t\r\n,;]+" types "${types}")
list(REMOVE_DUPLICATES types)
if(NOT types)
  set(types ${all_types})
endif()

# A file for each type, so that they are compiled side by side.
foreach(type IN LISTS types)
  list(FIND all_types ${type} nth)
  if(nth EQUAL -1)
    list(JOIN all_types " " known)
    message(FATAL_ERROR "ARCHPOLICY_TORCH_DTYPES has '${type}', which is none of: ${known}")
  endif()
  list(GET items ${nth} item)
  file(CONFIGURE OUTPUT ${type}.cu CONTENT [[
#include "kernels.cuh"
static const bool is_added = archpolicy_torch::add_kernels<@item@>("@type@");
]] @ONLY)
  list(APPEND sources ${PROJECT_BINARY_DIR}/${type}.cu)
endforeach()
file(CONFIGURE OUTPUT dtypes.txt CONTENT "@types@" @ONLY)

add_library(operators MODULE src/operators.cpp ${sources})
target_link_libraries(operators PRIVATE archpolicy::archpolicy ${TORCH_CPU} ${TORCH_CUDA})
archpolicy_target_architectures(operators ARCHITECTURES "${architectures}" DIALECT pytorch COMPRESS size)
target_include_directories(operators PRIVATE src)
target_include_directories(operators SYSTEM PRIVATE ${TORCH_INCLUDE})
target_compile_definitions(operators PRIVATE USE_CUDA TORCH_TARGET_VERSION=0x020a000000000000)
set_target_properties(operators PROPERTIES CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
install(TARGETS operators DESTINATION archpolicy_torch)
install(FILES ${PROJECT_BINARY_DIR}/dtypes.txt ../../LICENSE DESTINATION archpolicy_torch)
