# The program that measures every row that the library ships. `retune` builds and runs it, from a checkout or from the
# installed package.
cmake_minimum_required(VERSION 3.25)
project(archpolicy_retune LANGUAGES CXX CUDA)
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../archpolicy-config.cmake)
  include(../archpolicy-config.cmake)
else()
  add_subdirectory(../.. archpolicy)
endif()

# The sorts take longest to compile, and go first.
file(STRINGS groups.txt all_groups)
list(JOIN all_groups " " group_names)
set(GROUPS ${all_groups} CACHE STRING "The algorithms to tune")
set(all_classes i8 i16 i32 i64 f16 bf16 f32 f64)
set(types std::int8_t std::int16_t std::int32_t std::int64_t __half __nv_bfloat16 float double)
set(CLASSES ${all_classes} CACHE STRING "The type classes to tune")

add_executable(retune main.cu)
target_link_libraries(retune PRIVATE archpolicy::archpolicy)

# Each source and type is an object of its own, so that they compile side by side. The threshold search is host code.
add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-O2>)
set(groups ${GROUPS})
list(REMOVE_ITEM groups routes)
foreach(group IN LISTS groups)
  set(source kernels.cu)
  if(group MATCHES "^cub_")
    set(source ${group}.cu)
  endif()
  foreach(class type IN ZIP_LISTS all_classes types)
    if(class IN_LIST CLASSES)
      add_library(${group}_${class} OBJECT ${source})
      target_compile_definitions(${group}_${class} PRIVATE TUNING_ITEM=${type} TUNING_GROUP="${group}"
                                 "TUNING_GROUPS=\"${group_names}\"")
      target_include_directories(${group}_${class} PRIVATE .)
      target_link_libraries(${group}_${class} PRIVATE archpolicy::archpolicy)
      target_link_libraries(retune PRIVATE ${group}_${class})
    endif()
  endforeach()
endforeach()

# A program of its own, so that it is built after the other has run, and times our kernels under the rows of HEADER.
if(routes IN_LIST GROUPS)
  file(GLOB sweep CONFIGURE_DEPENDS sweep/*.cu)
  add_executable(retune_routes main.cu routes.cu ${sweep})
  target_compile_definitions(retune_routes PRIVATE SWEEP_OWN_KERNELS)
  target_link_libraries(retune_routes PRIVATE archpolicy::archpolicy)
  if(EXISTS "${HEADER}")
    configure_file("${HEADER}" earlier_rows.cuh COPYONLY)
    target_compile_definitions(retune_routes PRIVATE SWEEP_HAS_ROWS)
    target_include_directories(retune_routes PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endif()
endif()
