# With ARCHPOLICY_EMULATE, the GPU tests and the benchmarks are built as that card's code and run on Hopper under its
# limits. Sets archpolicy_emulated_sm, and provides the target archpolicy_emulation, which has the flags for that.

file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/cards.hpp card_lines REGEX "^ +{\"")
set(archpolicy_cards "")
foreach(line IN LISTS card_lines)
  string(REGEX MATCH "\"(.+)\", ([0-9]+)" ignored "${line}")
  list(APPEND archpolicy_cards ${CMAKE_MATCH_1})
  set(archpolicy_sm_of_${CMAKE_MATCH_1} ${CMAKE_MATCH_2})
endforeach()

set(ARCHPOLICY_EMULATE "" CACHE STRING "The card to emulate on Hopper: one of ${archpolicy_cards}")
if(NOT ARCHPOLICY_EMULATE)
  return()
endif()
string(TOUPPER "${ARCHPOLICY_EMULATE}" card)
string(REGEX REPLACE "[ _-]" "" card "${card}")
if(NOT card IN_LIST archpolicy_cards)
  list(JOIN archpolicy_cards ", " names)
  message(FATAL_ERROR "archpolicy: ARCHPOLICY_EMULATE is '${ARCHPOLICY_EMULATE}', and must be one of ${names}")
endif()
set(archpolicy_emulated_sm ${archpolicy_sm_of_${card}})

set(real 90)
if(archpolicy_emulated_sm GREATER 90)
  set(real ${archpolicy_emulated_sm})
  find_package(Python3 REQUIRED)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${Python3_EXECUTABLE} ${CMAKE_CURRENT_LIST_DIR}/nvcc_as.py ${real})
endif()

add_library(archpolicy_emulation STATIC ${CMAKE_CURRENT_LIST_DIR}/on_hopper.cpp)
target_compile_definitions(archpolicy_emulation PRIVATE EMULATED_CARD="${card}")
target_include_directories(archpolicy_emulation PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(archpolicy_emulation PRIVATE archpolicy::archpolicy archpolicy_warnings PUBLIC CUDA::cudart_static)
target_compile_options(archpolicy_emulation INTERFACE
  "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_${archpolicy_emulated_sm},code=sm_${real}>")
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/on_hopper.cpp wraps REGEX "^WRAP")
list(TRANSFORM wraps REPLACE "^WRAP\\(([_A-Za-z]+),.*" "LINKER:--wrap=\\1")
target_link_options(archpolicy_emulation INTERFACE ${wraps})
