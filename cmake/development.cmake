# Settings for the project's own programs. Nothing here reaches a user's targets.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# enable_language fills in nvcc's own default, after which a user's choice cannot be told from it.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(use_default_fatbin ON)
endif()
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)

# archpolicy_toolkit_targets: every target that this nvcc builds, such as 90a. Only its help text has the suffixes.
execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} --help OUTPUT_VARIABLE nvcc_help COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "'sm_[0-9]+[af]?'" archpolicy_toolkit_targets "${nvcc_help}")
list(TRANSFORM archpolicy_toolkit_targets REPLACE "^.*_(.*)'$" "\\1")
list(REMOVE_DUPLICATES archpolicy_toolkit_targets)
list(SORT archpolicy_toolkit_targets COMPARE NATURAL)

set(archpolicy_default_cubins 75 80 86 89 90a 100 120)
if(use_default_fatbin)
  set(fatbin "")
  foreach(code IN LISTS archpolicy_default_cubins)
    if(code IN_LIST archpolicy_toolkit_targets)
      list(APPEND fatbin ${code}-real)
      string(REGEX MATCH "[0-9]+" newest ${code})
    else()
      message(NOTICE "archpolicy: nvcc ${CMAKE_CUDA_COMPILER_VERSION} cannot build sm_${code}; such a GPU will run PTX")
    endif()
  endforeach()
  # The newest PTX is for later GPUs, and that of 80 for those between the cubins, such as 8.7 and 11.0.
  set(CMAKE_CUDA_ARCHITECTURES ${fatbin} 80-virtual ${newest}-virtual
      CACHE STRING "The fatbin of the examples and benchmarks" FORCE)
endif()

add_library(archpolicy_warnings INTERFACE)
target_compile_options(archpolicy_warnings INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,Clang>:-Wall;-Wextra>"
  "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=-Wall,-Wextra>")

# PyTorch takes the operators and conversions of 16-bit floats from an extension. The examples are built so,
# since users copy them.
set(archpolicy_pytorch_flags -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__
                             -D__CUDA_NO_BFLOAT16_CONVERSIONS__)

include(${PROJECT_SOURCE_DIR}/tools/emulate/emulate.cmake)
