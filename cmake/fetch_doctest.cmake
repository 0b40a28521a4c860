# cmake -DURL=... -DROOT=FOLDER -P fetch_doctest.cmake: gets doctest.h from URL, or else from Debian's package.
cmake_minimum_required(VERSION 3.25)

set(expected_hash 44faa038e9c3f9728efbda143748d01124ea0a27f4bf78f35a15d8fab2e039fb)
set(header ${ROOT}/usr/include/doctest/doctest.h)

message(STATUS "Downloading doctest from ${URL}")
file(DOWNLOAD ${URL} ${header}.part TLS_VERIFY ON TIMEOUT 30 STATUS ignored)
file(SHA256 ${header}.part hash)
if(hash STREQUAL expected_hash)
  file(RENAME ${header}.part ${header})
endif()

if(NOT EXISTS ${header})
  message(STATUS "That failed; downloading the package doctest-dev")
  # Package lists of its own: the system's may be missing or stale, and only root may refresh them.
  file(MAKE_DIRECTORY ${ROOT}/lists/partial)
  set(apt apt-get -qq -o Dir::State::Lists=${ROOT}/lists -o Dir::Cache=${ROOT})
  execute_process(COMMAND ${apt} update ERROR_VARIABLE update_log)
  execute_process(COMMAND ${apt} download doctest-dev WORKING_DIRECTORY ${ROOT} ERROR_VARIABLE download_log)
  file(GLOB package ${ROOT}/doctest-dev_*.deb)
  if(NOT package)
    message(FATAL_ERROR "The tests need doctest, which is not installed and could not be downloaded. Install it, or "
                        "configure with -DARCHPOLICY_BUILD_TESTS=OFF.\n${update_log}${download_log}")
  endif()
  execute_process(COMMAND dpkg-deb --extract ${package} ${ROOT} COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${header})
endif()
