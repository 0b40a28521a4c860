# Provides doctest::doctest: the installed one, else its one header from GitHub, else Debian's package. Whatever is
# fetched goes into the build folder, so nothing needs root.

find_package(doctest QUIET)
if(doctest_FOUND)
  return()
endif()

set(ARCHPOLICY_DOCTEST_URL https://raw.githubusercontent.com/doctest/doctest/v2.4.11/doctest/doctest.h
    CACHE STRING "Where to download doctest.h 2.4.11 from")
set(expected_hash 44faa038e9c3f9728efbda143748d01124ea0a27f4bf78f35a15d8fab2e039fb)
set(root ${PROJECT_BINARY_DIR}/doctest)
set(header ${root}/usr/include/doctest/doctest.h)

if(NOT EXISTS ${header})
  message(STATUS "Downloading doctest from ${ARCHPOLICY_DOCTEST_URL}")
  file(DOWNLOAD ${ARCHPOLICY_DOCTEST_URL} ${header}.part TLS_VERIFY ON TIMEOUT 30 STATUS ignored)
  file(SHA256 ${header}.part hash)
  if(hash STREQUAL expected_hash)
    file(RENAME ${header}.part ${header})
  endif()
endif()

if(NOT EXISTS ${header})
  message(STATUS "That failed; downloading the package doctest-dev")
  # Package lists of its own: the system's may be missing or stale, and only root may refresh them.
  file(MAKE_DIRECTORY ${root}/lists/partial)
  set(apt apt-get -qq -o Dir::State::Lists=${root}/lists -o Dir::Cache=${root})
  execute_process(COMMAND ${apt} update ERROR_VARIABLE update_log)
  execute_process(COMMAND ${apt} download doctest-dev WORKING_DIRECTORY ${root} ERROR_VARIABLE download_log)
  file(GLOB package ${root}/doctest-dev_*.deb)
  if(NOT package)
    message(FATAL_ERROR "The tests need doctest, which is not installed and could not be downloaded. Install it, or "
                        "configure with -DARCHPOLICY_BUILD_TESTS=OFF.\n${update_log}${download_log}")
  endif()
  execute_process(COMMAND dpkg-deb --extract ${package} ${root} COMMAND_ERROR_IS_FATAL ANY)
endif()

add_library(doctest::doctest INTERFACE IMPORTED GLOBAL)
target_include_directories(doctest::doctest INTERFACE ${root}/usr/include)
