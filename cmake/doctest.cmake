# Provides doctest::doctest: the installed one, or else one that the first build of a test fetches into the build folder.

find_package(doctest QUIET)
if(doctest_FOUND)
  return()
endif()

set(ARCHPOLICY_DOCTEST_URL https://raw.githubusercontent.com/doctest/doctest/v2.4.11/doctest/doctest.h
    CACHE STRING "Where to download doctest.h 2.4.11 from")
set(root ${PROJECT_BINARY_DIR}/doctest)
set(header ${root}/usr/include/doctest/doctest.h)
file(MAKE_DIRECTORY ${root}/usr/include)
add_custom_command(OUTPUT ${header} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DURL=${ARCHPOLICY_DOCTEST_URL} -DROOT=${root} -P ${CMAKE_CURRENT_LIST_DIR}/fetch_doctest.cmake)
add_custom_target(fetch_doctest DEPENDS ${header})

add_library(doctest::doctest INTERFACE IMPORTED GLOBAL)
target_include_directories(doctest::doctest INTERFACE ${root}/usr/include)
add_dependencies(doctest::doctest fetch_doctest)
