# archpolicy's top-k as a PyTorch operator. See docs/pytorch.md.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_torch LANGUAGES CXX CUDA)
find_package(archpolicy CONFIG REQUIRED)

# Not find_package(Torch), which adds its own -gencode flags to every target.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
execute_process(COMMAND ${Python3_EXECUTABLE} -c "import importlib.util as u; print(u.find_spec('torch').origin)"
                OUTPUT_VARIABLE torch_init ERROR_QUIET)
cmake_path(GET torch_init PARENT_PATH torch)
set(roots "${torch}" "${torch}/../../../..")  # Conda keeps the headers and libraries at the top of the environment.
find_path(TORCH_INCLUDE torch/csrc/stable/macros.h HINTS ${roots} PATH_SUFFIXES include NO_DEFAULT_PATH)
find_library(TORCH_CPU torch_cpu HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
find_library(TORCH_CUDA torch_cuda HINTS ${roots} PATH_SUFFIXES lib NO_DEFAULT_PATH)
if(NOT (TORCH_INCLUDE AND TORCH_CPU AND TORCH_CUDA))
  message(FATAL_ERROR "${Python3_EXECUTABLE} has no PyTorch 2.10 or later with CUDA")
endif()

set(TORCH_CUDA_ARCH_LIST "$ENV{TORCH_CUDA_ARCH_LIST}" CACHE STRING "The architectures, as PyTorch writes them")
if(NOT TORCH_CUDA_ARCH_LIST)
  set(TORCH_CUDA_ARCH_LIST native)
endif()

add_library(operators MODULE operator.cpp topk.cu)
target_link_libraries(operators PRIVATE archpolicy::archpolicy ${TORCH_CPU} ${TORCH_CUDA})
archpolicy_target_architectures(operators ARCHITECTURES "${TORCH_CUDA_ARCH_LIST}" DIALECT pytorch COMPRESS size)
target_include_directories(operators SYSTEM PRIVATE ${TORCH_INCLUDE})
target_compile_definitions(operators PRIVATE USE_CUDA TORCH_TARGET_VERSION=0x020a000000000000)

# The build folder holds the Python package.
set_target_properties(operators PROPERTIES LIBRARY_OUTPUT_DIRECTORY archpolicy_torch)
configure_file(python/archpolicy_torch.py archpolicy_torch/__init__.py COPYONLY)
