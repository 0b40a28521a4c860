archpolicy_add_test(arch model_test.cpp occupancy_test.cpp)
target_link_libraries(test_arch PRIVATE CUDA::toolkit)

# A test for each row of the table, so that the SMs that this toolkit lacks show as skipped.
get_filename_component(nvcc_folder ${CMAKE_CUDA_COMPILER} DIRECTORY)
find_program(ARCHPOLICY_PTXAS ptxas HINTS ${nvcc_folder} ${CUDAToolkit_BIN_DIR} REQUIRED)
add_executable(test_arch_ptxas ptxas_test.cpp)
target_link_libraries(test_arch_ptxas PRIVATE archpolicy_test_main)

set(table ${PROJECT_SOURCE_DIR}/include/archpolicy/arch/table.hpp)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${table})
file(STRINGS ${table} rows REGEX "^ +{ ?[0-9]+, +[0-9]+, +{")
if(NOT rows)
  message(FATAL_ERROR "No rows found in ${table}")
endif()
include(${PROJECT_SOURCE_DIR}/cmake/architectures/table.cmake)
foreach(row IN LISTS rows)
  string(REGEX MATCH "[0-9]+" sm "${row}")
  add_test(NAME arch_ptxas_sm${sm} COMMAND test_arch_ptxas)
  set(tests arch_ptxas_sm${sm})
  if(${sm}a IN_LIST archpolicy_targets)
    add_test(NAME arch_ptxas_sm${sm}a COMMAND test_arch_ptxas --no-skip --test-case=*statically)
    list(APPEND tests arch_ptxas_sm${sm}a)
  endif()
  set_tests_properties(${tests} PROPERTIES
    ENVIRONMENT "TEST_SM=${sm};TEST_PTXAS=${ARCHPOLICY_PTXAS}" SKIP_REGULAR_EXPRESSION "skipped: this toolkit")
endforeach()

add_executable(print_tables print_tables.cpp)
target_link_libraries(print_tables PRIVATE archpolicy::archpolicy archpolicy_warnings)
set(check_docs -DPRINTER=$<TARGET_FILE:print_tables> -DPAGE=${PROJECT_SOURCE_DIR}/docs/tables.md
    -P ${CMAKE_CURRENT_SOURCE_DIR}/check_docs.cmake)
add_test(NAME arch_docs COMMAND ${CMAKE_COMMAND} ${check_docs})
add_custom_target(update_tables_doc COMMAND ${CMAKE_COMMAND} -DUPDATE=ON ${check_docs} DEPENDS print_tables VERBATIM)
